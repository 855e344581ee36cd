fn main() {
    // `include_dir!` cannot tell Cargo which files it has read.
    println!("cargo::rerun-if-changed=shaders");
}
