//! Arguments in, commands out. Results go to standard output, and everything else to standard error.

#![forbid(unsafe_code)]

mod bench;
mod boards;
mod catalogue;
mod checkpoint;
mod completions;
mod console;
mod files;
mod flags;
mod frames;
mod hints;
mod identify;
mod interruption;
mod lists;
mod look;
mod output;
mod ring;
mod rule_flags;
mod run;
mod search;
#[cfg(feature = "server")]
mod serve;
mod summary;
mod sweep;
mod verify;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use dihedra::render::is_handled_poll_panic;
use dihedra_core::error::{ErrorKind, Result};
use dihedra_window::app::is_reported_missing_library;

/// A fast, exact cellular-automaton simulator on the GPU. With no command, it opens the window.
#[derive(Parser)]
#[command(
    name = "dihedra",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 110
)]
#[command(
    after_help = "Examples:\n  dihedra\n  dihedra --rule D3 --size 4096\n  dihedra --pattern glider-gun --paused"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Window,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Ring(ring::Ring),
    Identify(identify::Identify),
    Search(search::Search),
    #[command(visible_alias = "catalog")]
    Catalogue(catalogue::CatalogueCommand),
    #[cfg(feature = "server")]
    Serve(serve::Serve),
    Verify(verify::Verify),
    Bench(bench::Bench),
    Adapters(lists::Adapters),
    Rules(lists::Rules),
    Patterns(lists::Patterns),
    Completions(completions::Completions),
}

fn dispatch(arguments: Arguments) -> Result<()> {
    match arguments.command {
        None => arguments.window.execute(),
        Some(Command::Run(command)) => command.execute(),
        Some(Command::Ring(command)) => command.execute(),
        Some(Command::Identify(command)) => command.execute(),
        Some(Command::Catalogue(command)) => command.execute(),
        #[cfg(feature = "server")]
        Some(Command::Serve(command)) => command.execute(),
        Some(Command::Verify(command)) => command.execute(),
        Some(Command::Bench(command)) => command.execute(),
        Some(Command::Search(command)) => command.execute(),
        Some(Command::Adapters(command)) => command.execute(),
        Some(Command::Rules(command)) => command.execute(),
        Some(Command::Patterns(command)) => command.execute(),
        Some(Command::Completions(command)) => command.execute(Arguments::command()),
    }
}

/// Runs the `dihedra` command on this process's arguments.
///
/// The exit status is 0 when done, 1 when the work failed or a check differed, and 2 when the call or its
/// input is wrong.
pub fn main() -> ExitCode {
    // This fails only if a program that calls us has a logger already, and then that one gets the messages.
    let _ = env_logger::try_init_from_env(env_logger::Env::new().default_filter_or("off"));
    interruption::survive_file_size_limit();
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !is_handled_poll_panic(panic) && !is_reported_missing_library(panic) {
            report_panic(panic);
        }
    }));
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // clap would print a wrong argument as it was typed.
        Err(wrong) if wrong.use_stderr() => {
            console::say(wrong.render().to_string().trim_end());
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let Err(error) = dispatch(arguments) else {
        return ExitCode::SUCCESS;
    };
    console::say(format_args!("error: {}", hints::explained(&error)));
    ExitCode::from(if error.kind() == ErrorKind::Input { 2 } else { 1 })
}
