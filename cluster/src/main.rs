//! The `codegenie-fleet` binary: the commands of `codegenie fleet`, with PostgreSQL as a store and Temporal to
//! spread a sync over machines. The syncing itself is `codegenie_fleet_core`'s.

mod activities;
mod arguments;
mod outage;
mod postgresql;
mod sync;
mod temporal;
mod worker;
mod workflow;

use std::process::ExitCode;

use arguments::{Arguments, Command};

fn main() -> ExitCode {
    let Arguments { command, mut place, global } = Arguments::read();
    codegenie::start_logging(&global);
    place.connect = Some(postgresql::connect);
    codegenie::finish(match command {
        Command::Members(command) => command.run(&global, &place),
        Command::Sync(arguments) => sync::run(&global, &place, arguments),
        Command::Worker(arguments) => worker::run(&global, &place, arguments),
        Command::Questions(command) => command.run(&global, &place),
        Command::Compile(command) => command.run(),
    })
}
