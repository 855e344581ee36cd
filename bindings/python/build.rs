fn main() {
    // maturin gives macOS's linker these itself, but the tests are built without it.
    pyo3_build_config::add_extension_module_link_args();
}
