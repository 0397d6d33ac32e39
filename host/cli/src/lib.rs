//! Arguments, terminal output and exit codes. The work is in the other crates.
//!
//! What is public beside [`main`] is what `codegenie-fleet` shares with `codegenie fleet`.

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
use codegenie_base::Result;

pub use arguments::fleet::{Connect, Format, Members, Place, Questions, Sync, Work, duration};
use arguments::{Arguments, Command};
pub use arguments::{COMPILE, Compile, Global};
pub use commands::fleet::{Progress, Tally};
pub use exit::Exit;
pub use logging::start as start_logging;
pub use terminal::{note, print, warn};

/// The whole of `codegenie`.
pub fn main() -> ExitCode {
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
        Command::Compile(arguments) => arguments.run(),
        Command::Audit(command) => commands::audit::run(&command),
        Command::Cache(arguments) => commands::cache::run(&global, arguments),
        Command::Schema => commands::reference::schema(),
    };
    let code = finish(ended);
    #[cfg(feature = "implement")]
    if let Some(signal) = codegenie_implement::signal() {
        // As a shell reports a process that the signal ended.
        return ExitCode::from(128 + signal);
    }
    code
}

/// Reports the error, if there is one.
pub fn finish(ended: Result<Exit>) -> ExitCode {
    let exit = ended.unwrap_or_else(|error| {
        terminal::report_error(&error);
        error.kind.into()
    });
    ExitCode::from(exit as u8)
}
