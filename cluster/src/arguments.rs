//! The command line. These doc comments are its `--help`.

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use codegenie::{COMPILE, Compile, Global, Members, Place, Questions, Work};
use jiff::SignedDuration;

const STORE_HELP: &str =
    "The fleet's database: a postgres:// URL, or a file if not ~/.local/share/codegenie/fleet.sqlite";
const MIRRORS_HELP: &str = "Keep the mirrors here, not beside the store's file or in ~/.local/share/codegenie";

const EXAMPLES: &str = "\
Examples:
  codegenie-fleet add --from repos.txt --store postgres://db.example.test/fleet
  codegenie-fleet worker --temporal localhost:7233 --store postgres://db.example.test/fleet
  codegenie-fleet sync --temporal localhost:7233 --every 15m
  codegenie-fleet find 'lodash@<4.17.21' --store postgres://db.example.test/fleet";

const SYNC_EXAMPLES: &str = "\
Examples:
  codegenie-fleet sync --temporal localhost:7233   # on the workers, and wait for them
  codegenie-fleet sync --temporal localhost:7233 --every 15m
  codegenie-fleet sync                             # in this process, if no address is set";

const WORKER_EXAMPLES: &str = "\
Examples:
  codegenie-fleet worker --temporal localhost:7233 --store postgres://db.example.test/fleet
  codegenie-fleet worker --fetches 32 --probe ~/owners.wasm   # with TEMPORAL_ADDRESS and CODEGENIE_STORE";

/// Keeps many repositories gathered from many machines, and says which of them ship a package.
#[derive(Parser)]
#[command(name = "codegenie-fleet", version, max_term_width = 100, after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) place: Place,
    #[command(flatten)]
    pub(crate) global: Global,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Members(Members),
    /// Fetch the repositories whose head has moved, and gather them: now, or on a schedule
    #[command(after_help = SYNC_EXAMPLES)]
    Sync(Sync),
    /// Do the work of syncs, until stopped
    #[command(after_help = WORKER_EXAMPLES)]
    Worker(Worker),
    #[command(flatten)]
    Questions(Questions),
    #[command(name = COMPILE, hide = true)]
    Compile(Compile),
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Sync {
    #[command(flatten)]
    pub(crate) server: Server,
    /// Have Temporal sync now and then this often, as in 15m or 1h, in place of any earlier schedule
    #[arg(long, value_name = "INTERVAL", value_parser = codegenie::duration, conflicts_with_all = ["repos", "format"])]
    pub(crate) every: Option<SignedDuration>,
    /// Delete that schedule
    #[arg(long, conflicts_with_all = ["every", "repos", "format"])]
    pub(crate) unschedule: bool,
    #[command(flatten)]
    pub(crate) local: codegenie::Sync,
    /// A flag on the command line that only the process which gathers can follow.
    #[arg(skip)]
    pub(crate) workers_flag: Option<String>,
}

#[derive(Args)]
pub(crate) struct Worker {
    #[command(flatten)]
    pub(crate) server: Server,
    /// Past this, delete the mirrors that were fetched longest ago
    #[arg(long, value_name = "MEGABYTES", default_value = "20000")]
    pub(crate) mirror_limit: u64,
    #[command(flatten)]
    pub(crate) work: Work,
}

/// Where Temporal is.
#[derive(Args)]
pub(crate) struct Server {
    /// Temporal's HOST:PORT, if not that of TEMPORAL_ADDRESS or temporal.toml
    #[arg(long, value_name = "ADDRESS")]
    pub(crate) temporal: Option<String>,
    /// Its namespace, if not that of TEMPORAL_NAMESPACE or temporal.toml
    #[arg(long, value_name = "NAME")]
    pub(crate) namespace: Option<String>,
    /// Each fleet in a namespace needs its own
    #[arg(long, value_name = "NAME", default_value = "codegenie-fleet", env = "CODEGENIE_TASK_QUEUE")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(crate) task_queue: String,
}

impl Arguments {
    /// Exits if they are wrong, or ask for help.
    pub(crate) fn read() -> Self {
        let matches = command().get_matches();
        let mut arguments = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let (Command::Sync(sync), Some((_, matches))) = (&mut arguments.command, matches.subcommand()) {
            sync.workers_flag = workers_flag(matches);
        }
        arguments
    }
}

/// The help that is shared with `codegenie fleet`, reworded for this binary.
fn command() -> clap::Command {
    Arguments::command()
        .mut_arg("store", |store| store.value_name("URL|FILE").help(STORE_HELP))
        .mut_arg("mirrors", |mirrors| mirrors.help(MIRRORS_HELP))
        .mut_subcommands(|command| match command.get_after_help().map(ToString::to_string) {
            Some(examples) => command.after_help(examples.replace("codegenie fleet", "codegenie-fleet")),
            None => command,
        })
}

fn workers_flag(matches: &ArgMatches) -> Option<String> {
    let work = Work::augment_args(clap::Command::new("work"));
    let mut flags = work.get_arguments().map(|flag| flag.get_id().as_str()).chain(["config", "mirrors"]);
    let given = flags.find(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
    given.map(|id| format!("--{}", id.replace('_', "-")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_it_accepts() {
        let whole = command();
        for one in whole.get_subcommands().filter(|one| !one.is_hide_set()).chain([&whole]) {
            let help = one.get_after_help().unwrap_or_else(|| panic!("`{one}` has no examples")).to_string();
            for example in help.lines().skip(1) {
                let words: Vec<&str> =
                    example.split_whitespace().take_while(|word| !["#", ">"].contains(word)).collect();
                assert_eq!(words[0], "codegenie-fleet");
                assert!(command().try_get_matches_from(words).is_ok(), "{example}");
            }
        }
    }
}
