//! `codegenie fleet`

mod answers;
mod members;
mod place;
mod scanner;
mod status;
mod sync;
mod table;

use codegenie_base::Result;

use crate::arguments::Global;
use crate::arguments::fleet::{Action, Fleet};
use crate::exit::Exit;

pub(crate) fn run(global: &Global, Fleet { action, place }: Fleet) -> Result<Exit> {
    match action {
        Action::Add(addresses) => members::add(global, &place, &addresses),
        Action::Remove(addresses) => members::remove(global, &place, &addresses),
        Action::List(output) => status::list(&place, output.format),
        Action::Sync(arguments) => sync::run(global, &place, arguments),
        Action::Find(arguments) => answers::find(global, &place, &arguments),
        Action::Findings(arguments) => answers::findings(&place, arguments),
        Action::Status(report) => status::status(&place, &report),
    }
}
