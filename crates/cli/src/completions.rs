//! `dihedra completions`

use clap::{Args, Command};
use clap_complete::Shell;
use dihedra_core::error::Result;

use super::console::print;

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Examples:\n  source <(dihedra completions bash)\n  \
                        dihedra completions fish > ~/.config/fish/completions/dihedra.fish")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut command_line: Command) -> Result<()> {
        // Written straight to a closed pipe, the generator would panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command_line, "dihedra", &mut script);
        print(String::from_utf8_lossy(&script).trim_end())
    }
}
