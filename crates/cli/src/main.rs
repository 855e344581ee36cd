fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    turn_off_device_selection();
    dihedra_cli::main()
}

/// Without `XDG_RUNTIME_DIR`, Mesa's device-selection layer prints an error that looks like one of ours. The only safe
/// way to set its switch is to start the program again, which adds a third to a short run.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn turn_off_device_selection() {
    const SWITCH: &str = "NODEVICE_SELECT";
    if [SWITCH, "XDG_RUNTIME_DIR"]
        .into_iter()
        .all(|name| std::env::var_os(name).is_none())
    {
        // SAFETY: this is the first thing that the program does, so no other thread can be reading the environment.
        unsafe { std::env::set_var(SWITCH, "1") };
    }
}
