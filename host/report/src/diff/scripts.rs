//! Compares the scripts of every project and member.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Found, Kind, Side, aligned};

type Scripts = BTreeMap<String, String>;

/// With `pre` or `post` too, these run as part of installing, packing or publishing.
const EVENTS: [&str; 7] = ["dependencies", "install", "pack", "prepare", "publish", "uninstall", "version"];
const OTHER_HOOKS: [&str; 2] = ["pnpm:devPreinstall", "prepublishOnly"];
const RUNNERS: [&str; 9] = ["--run", "bun", "concurrently", "npm", "npm-run-all", "pnpm", "run-p", "run-s", "yarn"];

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let none = Scripts::new();
    for (folder, old, new) in aligned(&by_folder(base), &by_folder(head)) {
        let (old, new) = (old.copied().unwrap_or(&none), new.copied().unwrap_or(&none));
        let reached = run_by_lifecycle(new);
        for (name, before, after) in aligned(old, new).filter(|(_, before, after)| before != after) {
            let kind = if is_lifecycle(name) || reached.contains(name.as_str()) {
                Kind::ScriptLifecycleChanged
            } else {
                Kind::ScriptChanged
            };
            found.changes.push(Change::new(
                kind,
                codegenie_sdk::path::join(folder, "package.json"),
                name,
                before.cloned(),
                after.cloned(),
            ));
        }
    }
}

fn by_folder<'a>(side: &'a Side<'_>) -> BTreeMap<&'a str, &'a Scripts> {
    let importers =
        side.projects.iter().flat_map(|project| &project.importers).filter(|importer| !importer.scripts.is_empty());
    importers.map(|importer| (importer.path.as_str(), &importer.scripts)).collect()
}

fn is_lifecycle(name: &str) -> bool {
    let events = ["", "pre", "post"].into_iter().filter_map(|prefix| name.strip_prefix(prefix));
    OTHER_HOOKS.contains(&name) || events.into_iter().any(|event| EVENTS.contains(&event))
}

/// The lifecycle scripts, and those that they name to a script runner: editing `setup` is as good
/// as editing a `postinstall` of `npm run setup`.
fn run_by_lifecycle(scripts: &Scripts) -> BTreeSet<&str> {
    let mut pending: Vec<&str> = scripts.keys().map(String::as_str).filter(|name| is_lifecycle(name)).collect();
    let (mut reached, mut looked_up): (BTreeSet<&str>, _) = (pending.iter().copied().collect(), BTreeSet::new());
    while let Some(name) = pending.pop() {
        for command in scripts[name].split([';', '&', '|', '\n']) {
            let words = command.split(|c: char| c.is_whitespace() || "\"'()".contains(c));
            let arguments =
                words.skip_while(|word| !RUNNERS.contains(word)).map(|word| word.trim_start_matches("npm:"));
            for word in arguments.filter(|word| looked_up.insert(*word)) {
                let start = word.split_once('*').map(|(start, _)| start);
                let matching = start.into_iter().flat_map(|start| {
                    scripts.range(start.to_owned()..).take_while(move |(name, _)| name.starts_with(start))
                });
                let named = ["", "pre", "post"]
                    .into_iter()
                    .filter_map(|prefix| scripts.get_key_value(&format!("{prefix}{word}")));
                pending
                    .extend(named.chain(matching).map(|(name, _)| name.as_str()).filter(|name| reached.insert(name)));
            }
        }
    }
    reached
}
