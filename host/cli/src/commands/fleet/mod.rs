//! `codegenie fleet`

mod answers;
mod members;
mod place;
mod progress;
mod scanner;
mod status;
mod sync;
mod table;
mod tally;

use codegenie_base::Result;
pub use progress::Progress;
pub use tally::Tally;

use crate::arguments::Global;
use crate::arguments::fleet::{Action, Fleet, Members, Place, Questions};
use crate::exit::Exit;

pub(crate) fn run(global: &Global, Fleet { action, place }: Fleet) -> Result<Exit> {
    match action {
        Action::Members(command) => command.run(global, &place),
        Action::Sync(command) => command.run(global, &place),
        Action::Questions(command) => command.run(global, &place),
    }
}

impl Members {
    /// Runs it, and prints what it has to say.
    pub fn run(self, global: &Global, place: &Place) -> Result<Exit> {
        match self {
            Self::Add(addresses) => members::add(global, place, &addresses),
            Self::Remove(addresses) => members::remove(global, place, &addresses),
            Self::List(output) => status::list(place, output.format),
        }
    }
}

impl Questions {
    /// Runs it, and prints the answer.
    pub fn run(self, global: &Global, place: &Place) -> Result<Exit> {
        match self {
            Self::Find(arguments) => answers::find(global, place, &arguments),
            Self::Findings(arguments) => answers::findings(place, arguments),
            Self::Status(report) => status::status(place, &report),
        }
    }
}
