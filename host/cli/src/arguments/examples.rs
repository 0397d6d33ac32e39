//! The examples that end each command's `--help`.

pub(super) const CODEGENIE: &str = "\
Examples:
  codegenie gather                        # how to install, build and test
  codegenie gather --format markdown      # the same, for a coding agent
  codegenie diff main... --fail-on high   # gate a branch
  codegenie why lodash                    # who brings a package in";

pub(super) const GATHER: &str = "\
Examples:
  codegenie gather                       # a summary of this repository
  codegenie gather ../app --out facts    # write nothing into ../app
  codegenie gather --format markdown     # a brief for a coding agent
  codegenie gather --rev v2.0 --format cyclonedx > bom.json
  codegenie gather --from repos.txt --out facts > results.jsonl";

pub(super) const MCP: &str = "\
Examples:
  codegenie mcp                    # serve the current folder
  codegenie mcp ~/src/shop ~/osv   # a repository, and advisories for it
  codegenie mcp --fleet            # also `find`, over your fleet";

pub(super) const DIFF: &str = "\
Examples:
  codegenie diff HEAD                     # what is not yet committed
  codegenie diff main... --fail-on high   # gate a branch
  codegenie diff v1.0 v2.0 --format markdown
  codegenie diff context:facts dir:../app";

pub(super) const WHY: &str = "\
Examples:
  codegenie why lodash                    # every version of it
  codegenie why 'lodash@<4.17.21' --fail-if-found
  codegenie why CVE-2021-23337 --advisories osv/
  codegenie why openssl --sbom app.json --base-sbom base.json";

pub(super) const FLEET: &str = "\
Examples:
  codegenie fleet add --from repos.txt     # one URL or path a line
  codegenie fleet sync                     # fetch, and gather what moved
  codegenie fleet find 'lodash@<4.17.21'   # who ships it, and through what";

pub(super) const FLEET_ADD: &str = "\
Examples:
  codegenie fleet add git@git.example.test:acme/shop.git ~/src/billing
  codegenie fleet add --from repos.txt";

pub(super) const FLEET_REMOVE: &str = "\
Examples:
  codegenie fleet remove ~/src/billing";

pub(super) const FLEET_LIST: &str = "\
Examples:
  codegenie fleet list > repos.txt";

pub(super) const FLEET_SYNC: &str = "\
Examples:
  codegenie fleet sync                    # all of them
  codegenie fleet sync ~/src/billing      # one
  codegenie fleet sync --fetches 32 --probe ~/owners.wasm";

pub(super) const FLEET_FIND: &str = "\
Examples:
  codegenie fleet find 'lodash@<4.17.21' --fail-if-found
  codegenie fleet find '@ctrl/*' --ever   # also what is gone by now
  codegenie fleet find actions/cache      # or an image, as in node:18
  codegenie fleet find --advisories osv.zip --format csv";

pub(super) const FLEET_FINDINGS: &str = "\
Examples:
  codegenie fleet findings --severity high
  codegenie fleet findings --kind 'ci.*' --format csv";

pub(super) const FLEET_STATUS: &str = "\
Examples:
  codegenie fleet status                  # those that are not fresh
  codegenie fleet status --max-age 1d --format json";

#[cfg(feature = "research")]
pub(super) const RESEARCH: &str = "\
Examples:
  codegenie research             # what is behind, licences, deprecations
  codegenie research --offline   # from stored replies alone
  codegenie research --context facts --out knowledge.json";

#[cfg(feature = "implement")]
pub(super) const IMPLEMENT: &str = "\
Examples:
  codegenie implement --dry-run           # what it would do for docs/specs
  codegenie implement spec.md             # commit to a branch, push nothing
  codegenie implement spec.md --push-pr   # and open a pull request";

pub(super) const PROBE: &str = "\
Examples:
  codegenie probe list
  codegenie probe inspect licenses.wasm   # before you trust it
  codegenie probe new acme.todos          # start one of your own";

pub(super) const PROBE_INSPECT: &str = "\
Examples:
  codegenie probe inspect licenses.wasm
  codegenie probe inspect licenses.wasm --json | jq .digest";

pub(super) const PROBE_ADD: &str = "\
Examples:
  codegenie probe add licenses.wasm";

pub(super) const PROBE_LIST: &str = "\
Examples:
  codegenie probe list
  codegenie probe list --config ci.yaml   # as that configuration has them";

pub(super) const PROBE_REMOVE: &str = "\
Examples:
  codegenie probe remove example.licenses";

pub(super) const PROBE_NEW: &str = "\
Examples:
  codegenie probe new acme.todos   # in Rust
  codegenie probe new acme.todos --lang python";

pub(super) const PROBE_TEST: &str = "\
Examples:
  codegenie probe test probe.wasm            # on each folder in fixtures
  codegenie probe test probe.wasm --update   # accept what it gives now";

pub(super) const AUDIT: &str = "\
Examples:
  codegenie audit verify         # this repository's .codegenie/context
  codegenie audit verify facts   # what `gather --out facts` wrote";

pub(super) const CACHE: &str = "\
Examples:
  codegenie cache info
  codegenie cache gc";

pub(super) const CACHE_INFO: &str = "\
Examples:
  codegenie cache info
  codegenie cache info --cache-dir /var/cache/codegenie";

pub(super) const CACHE_GC: &str = "\
Examples:
  codegenie cache gc   # after an upgrade";

pub(super) const CACHE_CLEAR: &str = "\
Examples:
  codegenie cache clear   # the next gather runs every probe afresh";

pub(super) const SCHEMA: &str = "\
Examples:
  codegenie schema > repo-context.schema.json";

pub(super) const COMPLETIONS: &str = "\
Examples:
  codegenie completions zsh > ~/.zfunc/_codegenie
  codegenie completions fish > ~/.config/fish/completions/codegenie.fish";

#[cfg(test)]
mod tests {
    use clap::{Command, CommandFactory};

    use crate::arguments::Arguments;

    fn check(command: &Command, name: &str) {
        let help = command.get_after_help().unwrap_or_else(|| panic!("`{name}` has no examples")).to_string();
        let examples: Vec<&str> = help.lines().map(str::trim).filter(|line| line.starts_with(name)).collect();
        assert!(!examples.is_empty(), "no example runs `{name}`");
        for example in examples {
            let words = example.split_whitespace().take_while(|word| !["#", ">", "|"].contains(word));
            let parsed = Arguments::command().try_get_matches_from(words.map(|word| word.trim_matches('\'')));
            assert!(parsed.is_ok(), "{example}: {parsed:?}");
        }
        for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
            check(subcommand, &format!("{name} {}", subcommand.get_name()));
        }
    }

    #[test]
    fn every_command_has_examples_that_it_accepts() {
        check(&Arguments::command(), "codegenie");
    }
}
