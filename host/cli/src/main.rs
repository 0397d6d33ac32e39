//! The `codegenie` binary: arguments, terminal output and exit codes. The work is in the other crates.

mod arguments;
mod commands;
mod exit;
mod list_file;
mod logging;
mod setup;
mod summary;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use codegenie_config::CompileLimits;
use codegenie_loader::compile_stdin;

use arguments::{Arguments, Command};
use exit::Exit;

fn main() -> ExitCode {
    let Arguments { command, global } = Arguments::parse();
    logging::start(&global);
    let ended = match command {
        Command::Gather(arguments) => commands::gather::run(&global, &arguments),
        Command::Diff(arguments) => commands::diff::run(&global, &arguments),
        Command::Why(arguments) => commands::why::run(&global, &arguments),
        Command::Fleet(arguments) => commands::fleet::run(&global, arguments),
        Command::Mcp(arguments) => commands::mcp::run(&global, arguments),
        #[cfg(feature = "research")]
        Command::Research(arguments) => commands::research::run(&global, &arguments),
        #[cfg(feature = "implement")]
        Command::Implement(arguments) => commands::implement::run(&global, &arguments),
        #[cfg(feature = "implement")]
        Command::Forward { socket, port, locals, command } => {
            match codegenie_implement::forward(&socket, port, &locals, &command) {
                Ok(code) => return ExitCode::from(code),
                Err(error) => Err(error),
            }
        }
        Command::Completions { shell } => commands::reference::completions(shell),
        Command::Manual { dir } => commands::reference::manual(&dir),
        Command::Probe(command) => commands::probe::run(&global, command),
        Command::Compile { memory_bytes, timeout_seconds } => {
            compile_stdin(CompileLimits { memory_bytes, timeout_seconds }).map(|()| Exit::Done)
        }
        Command::Audit(command) => commands::audit::run(&command),
        Command::Cache(arguments) => commands::cache::run(&global, arguments),
        Command::Schema => commands::reference::schema(),
    };
    let exit = ended.unwrap_or_else(|error| {
        terminal::report_error(&error);
        error.kind.into()
    });
    #[cfg(feature = "implement")]
    if let Some(signal) = codegenie_implement::signal() {
        // As a shell reports a process that the signal ended.
        return ExitCode::from(128 + signal);
    }
    ExitCode::from(exit as u8)
}
