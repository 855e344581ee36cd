//! `dihedra-bind FOLDER FILE.wasm...` does what wasm-bindgen's own program does. Being in the workspace, it always has
//! the version that the files were built with.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1);
    let folder = paths.next().ok_or("usage: dihedra-bind FOLDER FILE.wasm...")?;
    for file in paths {
        Bindgen::new()
            .input_path(file)
            .web(true)?
            .typescript(true)
            .remove_name_section(true)
            .omit_default_module_path(false)
            .generate(&folder)?;
    }
    Ok(())
}
