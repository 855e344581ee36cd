//! The structs and constants that the host and the shaders share. Each is written once, inside [`shared!`], and a
//! shader gets its WGSL with a line such as `#declare board Job Work CLASSES`.
//!
//! A field's type is spelled as in WGSL, and the aliases below make that Rust too. WGSL aligns vectors and Rust does
//! not, so padding is written out. A test holds every offset to naga's.

#![expect(non_camel_case_types)]

type vec2<T> = [T; 2];
type vec3<T> = [T; 3];
type vec4<T> = [T; 4];
type atomic<T> = T;
type array<T, const LENGTH: usize> = [T; LENGTH];

/// Defines public items, and the file's `DECLARATIONS` of them.
///
/// | item | in WGSL |
/// | --- | --- |
/// | `const NAME: type = value;` | a constant: see [`Literal`] |
/// | `enum Name { Variant = 0, }` | a `u32` constant `Name_Variant` for each variant |
/// | `struct Name { field: type, }` | the same struct |
/// | `struct Name { field: type, .."lines" }` | with more fields, such as an endless array. The lines are a template |
macro_rules! shared {
    (@[$($done:expr,)*]) => {
        pub(super) const DECLARATIONS: &[super::Declaration] = &[$($done,)*];
    };
    (@[$($done:expr,)*] $(#[$about:meta])* const $name:ident: $type:ty = $value:expr; $($rest:tt)*) => {
        $(#[$about])*
        pub const $name: $type = $value;
        shared!(@[$($done,)* super::Declaration {
            name: stringify!($name),
            item: super::Item::Constant(&$name),
        },] $($rest)*);
    };
    (@[$($done:expr,)*] $(#[$about:meta])* enum $name:ident {
        $($(#[$about_variant:meta])* $variant:ident = $value:expr,)*
    } $($rest:tt)*) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$about_variant])* $variant = $value,)*
        }
        shared!(@[$($done,)* super::Declaration {
            name: stringify!($name),
            item: super::Item::Enum(&[$((stringify!($variant), $name::$variant as u32),)*]),
        },] $($rest)*);
    };
    (@[$($done:expr,)*] $(#[$about:meta])* struct $name:ident {
        $($(#[$about_field:meta])* $field:ident: $type:ty,)*
        $(..$tail:literal)?
    } $($rest:tt)*) => {
        $(#[$about])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name {
            $($(#[$about_field])* pub $field: $type,)*
        }
        shared!(@[$($done,)* super::Declaration {
            name: stringify!($name),
            item: super::Item::Struct {
                fields: &[$((stringify!($field), stringify!($type)),)*],
                tail: concat!($($tail)?),
                #[cfg(test)]
                offsets: &[$(std::mem::offset_of!($name, $field),)* size_of::<$name>()],
            },
        },] $($rest)*);
    };
    ($($items:tt)*) => {
        shared!(@[] $($items)*);
    };
}

pub mod batch;
pub mod board;
pub mod common;
pub mod render;
pub mod ring;
pub mod soups;
pub mod step;

const FILES: &[(&str, &[Declaration])] = &[
    ("batch", batch::DECLARATIONS),
    ("board", board::DECLARATIONS),
    ("common", common::DECLARATIONS),
    ("render", render::DECLARATIONS),
    ("ring", ring::DECLARATIONS),
    ("soups", soups::DECLARATIONS),
    ("step", step::DECLARATIONS),
];

/// A constant's value in WGSL.
trait Literal {
    fn wgsl(&self) -> String;
}

/// It has no suffix, so a shader can use it as any kind of number.
impl Literal for i32 {
    fn wgsl(&self) -> String {
        self.to_string()
    }
}

impl Literal for u32 {
    fn wgsl(&self) -> String {
        format!("{self}u")
    }
}

impl Literal for usize {
    fn wgsl(&self) -> String {
        format!("{self}u")
    }
}

impl<T: Literal, const LENGTH: usize> Literal for [T; LENGTH] {
    fn wgsl(&self) -> String {
        format!("array({})", self.each_ref().map(T::wgsl).join(", "))
    }
}

enum Item {
    Constant(&'static dyn Literal),
    Enum(&'static [(&'static str, u32)]),
    Struct {
        /// Each name and type.
        fields: &'static [(&'static str, &'static str)],
        tail: &'static str,
        /// Where Rust puts each field, and then where the last ends.
        #[cfg(test)]
        offsets: &'static [usize],
    },
}

struct Declaration {
    name: &'static str,
    item: Item,
}

impl Declaration {
    fn wgsl(&self) -> String {
        let name = self.name;
        match self.item {
            Item::Constant(value) => format!("const {name} = {};", value.wgsl()),
            Item::Enum(variants) => (variants.iter())
                .map(|(variant, value)| format!("const {name}_{variant} = {value}u;\n"))
                .collect(),
            Item::Struct { fields, tail, .. } => {
                // Rust wants braces around a length that is a sum.
                let line =
                    |(field, kind): &(&str, &str)| format!("{field}: {},\n", kind.replace(['{', '}'], ""));
                format!(
                    "struct {name} {{\n{}{tail}\n}}",
                    fields.iter().map(line).collect::<String>()
                )
            }
        }
    }
}

/// The template that declares an item of one of this folder's files.
pub fn declaration(file: &str, name: &str) -> Option<String> {
    let (_, declarations) = FILES.iter().find(|(known, _)| *known == file)?;
    let found = declarations.iter().find(|declaration| declaration.name == name);
    found.map(Declaration::wgsl)
}

#[cfg(test)]
mod tests {
    use naga::TypeInner;

    use super::*;
    use crate::gpu::shader::Shader;

    #[test]
    fn every_field_lies_where_wgsl_puts_it() {
        for (file, declarations) in FILES {
            let template: Vec<_> = declarations.iter().map(Declaration::wgsl).collect();
            let template = template.join("\n") + "alias Link = u32; alias Length = u32;";
            let source = Shader::new(file)
                .with("COUNTS", 1)
                .with("DIRECTORY_SIDE", 8)
                .expanded(&template);
            let module = naga::front::wgsl::parse_str(&source).unwrap();
            for Declaration { name, item } in *declarations {
                let Item::Struct { offsets, .. } = item else {
                    continue;
                };
                let parsed = module
                    .types
                    .iter()
                    .find(|(_, kind)| kind.name.as_deref() == Some(name));
                let TypeInner::Struct { members, span } = &parsed.unwrap().1.inner else {
                    panic!("{name} is no struct");
                };
                let found = members.iter().map(|member| member.offset).chain([*span]);
                let found: Vec<_> = found.take(offsets.len()).map(|offset| offset as usize).collect();
                assert_eq!(found, *offsets, "{file}::{name}");
            }
        }
    }
}
