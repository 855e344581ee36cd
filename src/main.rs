fn main() -> std::process::ExitCode {
    dihedra::main()
}
