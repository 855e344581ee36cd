//! Every wgpu resource has a label, so that an error from wgpu or the driver says which one it is about.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::repository::files_under;

/// The calls that make something which can have a label.
const CONSTRUCTORS: &[&str] = &[
    "begin_compute_pass",
    "begin_render_pass",
    "create_bind_group",
    "create_bind_group_layout",
    "create_buffer",
    "create_buffer_init",
    "create_command_encoder",
    "create_compute_pipeline",
    "create_pipeline_layout",
    "create_query_set",
    "create_render_pipeline",
    "create_sampler",
    "create_shader_module",
    "create_texture",
    "create_texture_with_data",
    "create_view",
    "request_device",
];

fn tokens_of(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name == word)
}

fn is_descriptor(token: &TokenTree) -> bool {
    // An instance has no label, and egui's description of the screen is no resource.
    let name = token.to_string();
    matches!(token, TokenTree::Ident(_))
        && name.ends_with("Descriptor")
        && !["InstanceDescriptor", "ScreenDescriptor"].contains(&&*name)
}

fn has_label(fields: &[TokenTree]) -> bool {
    let is_label = |field: &[TokenTree]| is_word(&field[0], "label") && is_word(&field[2], "Some");
    fields.windows(3).any(is_label)
}

/// The descriptors that set no label, and the constructors that are given a default descriptor.
fn unlabelled(tokens: &[TokenTree]) -> Vec<String> {
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            found.extend(unlabelled(&tokens_of(group.stream())));
        }
        let is_constructor = CONSTRUCTORS.iter().any(|name| is_word(token, name));
        let is_unlabelled = match tokens.get(index + 1) {
            Some(TokenTree::Group(group)) if is_constructor => tokens_of(group.stream())
                .iter()
                .any(|token| is_word(token, "Default")),
            Some(TokenTree::Group(group)) if is_descriptor(token) => {
                group.delimiter() == Delimiter::Brace && !has_label(&tokens_of(group.stream()))
            }
            Some(next) => is_descriptor(token) && is_mark(next, ':'),
            None => false,
        };
        if is_unlabelled {
            found.push(token.to_string());
        }
    }
    found
}

fn unlabelled_in(source: &str) -> Vec<String> {
    unlabelled(&tokens_of(source.parse().unwrap()))
}

#[test]
fn every_wgpu_resource_has_a_label() {
    for file in files_under(&["src", "crates/window", "crates/cli"], "rs") {
        let found = unlabelled_in(&std::fs::read_to_string(&file).unwrap());
        assert!(found.is_empty(), "{file:?} gives no label to {found:?}");
    }
}

#[test]
fn a_resource_without_a_label_is_noticed() {
    for (source, expected) in [
        ("texture.create_view(&Default::default())", "create_view"),
        (
            "encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default())",
            "ComputePassDescriptor",
        ),
        (
            "{ let d = wgpu::BufferDescriptor { label: None, size }; }",
            "BufferDescriptor",
        ),
        (
            "device.create_sampler(&SamplerDescriptor { ..Default::default() })",
            "SamplerDescriptor",
        ),
    ] {
        assert_eq!(unlabelled_in(source), [expected], "{source}");
    }
    let labelled =
        r#"texture.create_view(&TextureViewDescriptor { label: Some("a"), ..Default::default() })"#;
    assert!(unlabelled_in(labelled).is_empty());
}
