//! `--help` and the completions.

use super::*;

/// The commands that a help text lists.
fn commands_in(help: &str) -> Vec<&str> {
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    names.filter(|&name| name != "help").collect()
}

#[test]
fn every_command_has_help_with_an_example() {
    let (folder, mut waiting, mut seen) = (Folder::new(), vec![String::new()], 0);
    while let Some(command) = waiting.pop() {
        let help = folder.output(&format!("{command} --help"));
        let examples = help
            .split_once("\nExample")
            .unwrap_or_else(|| panic!("{command} has no example"))
            .1;
        assert!(examples.contains(&format!("dihedra{command}")), "{help}");
        waiting.extend(
            commands_in(&help)
                .into_iter()
                .map(|name| format!("{command} {name}")),
        );
        seen += 1;
    }
    assert!(seen >= 18, "{seen}");
}

#[test]
fn hashlife_is_offered_only_by_the_commands_that_take_it() {
    let folder = Folder::new();
    for (command, takes_it) in [
        ("", true),
        ("run", true),
        ("ring", false),
        ("bench", false),
        ("search", false),
    ] {
        let help = folder.output(&format!("{command} --help"));
        assert!(help.contains("--engine"), "{help}");
        assert_eq!(help.contains("hashlife"), takes_it, "{help}");
    }
    folder.refuses("ring --rule W30 --engine hashlife", &["only `dihedra run`"]);
}

#[test]
fn bash_completes_commands_and_flags() {
    let folder = Folder::new();
    folder.write("completions", folder.output("completions bash"));
    for (line, expected) in [("dihedra ver", "verify"), ("dihedra run --edg", "--edges")] {
        let script = format!(
            "source completions; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _dihedra dihedra ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[*]}}"
        );
        Command::new("bash")
            .args(["-c", &script])
            .current_dir(&folder.0)
            .assert()
            .stdout(format!("{expected}\n"));
    }
}
