//! The `codegenie` binary: arguments, terminal output and exit codes. The work is in the other crates.

mod arguments;
mod commands;
mod logging;
mod setup;
mod summary;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use codegenie_gather::ErrorKind;
use codegenie_gather::outside::{CompileLimits, compile_stdin};

use arguments::{Arguments, Command};

/// How the process ends. Scripts rely on the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    SchemaViolation = 3,
    AuditMismatch = 4,
    OutputRefused = 5,
    GateFailed = 7,
}

impl From<ErrorKind> for Exit {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Failed => Self::Failed,
            ErrorKind::Usage => Self::Usage,
            ErrorKind::OutputRefused => Self::OutputRefused,
        }
    }
}

fn main() -> ExitCode {
    let Arguments { command, global } = Arguments::parse();
    logging::start(&global);
    let ended = match command {
        Command::Gather(arguments) => commands::gather::run(&global, &arguments),
        Command::Diff(arguments) => commands::diff::run(&global, &arguments),
        Command::Why(arguments) => commands::why::run(&global, &arguments),
        #[cfg(feature = "research")]
        Command::Research(arguments) => commands::research::run(&global, &arguments),
        #[cfg(feature = "implement")]
        Command::Implement(arguments) => commands::implement::run(&global, &arguments),
        Command::Completions { shell } => commands::completions(shell),
        Command::Manual { dir } => commands::manual(&dir),
        Command::Probe(command) => commands::probe::run(&global, command),
        Command::Compile { memory_bytes, timeout_seconds } => {
            compile_stdin(CompileLimits { memory_bytes, timeout_seconds }).map(|()| Exit::Done)
        }
        Command::Audit(command) => commands::audit::run(&command),
        Command::Cache(arguments) => commands::cache::run(&global, arguments),
        Command::Schema => commands::schema(),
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
