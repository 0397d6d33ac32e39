//! Compares the scripts of every project and member.

use std::collections::{BTreeMap, BTreeSet};

use crate::change::{Change, Found};
use crate::kind::Kind;
use crate::pairs::aligned;
use crate::side::Side;

type Scripts = BTreeMap<String, String>;

/// With `pre` or `post` too, these run as part of installing, packing or publishing.
const EVENTS: [&str; 7] = ["dependencies", "install", "pack", "prepare", "publish", "uninstall", "version"];
const OTHER_HOOKS: [&str; 2] = ["pnpm:devPreinstall", "prepublishOnly"];
const RUNNERS: &str = "--run @composer bun composer concurrently lerna npm npm-run-all nx pnpm run-p run-s turbo yarn";
/// Words with which a runner goes to other packages.
const ELSEWHERE: &str = "--cwd --dir --filter --prefix --recursive --workspace --workspaces -C -F -r -w -ws cd lerna nx turbo workspace workspaces";

pub(crate) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let none = Scripts::new();
    let old = by_manifest(base);
    let new = by_manifest(head);
    let from_others: BTreeSet<&str> = new
        .values()
        .flat_map(|(scripts, hooks)| Lifecycle::of(scripts, hooks, &BTreeSet::new()).asks_of_others)
        .collect();
    for (manifest, old, new) in aligned(&old, &new).filter(|(_, old, new)| old != new) {
        let hooks = old.or(new).map_or(&[][..], |(_, hooks)| hooks);
        let [old, new] = [old, new].map(|side| side.map_or(&none, |(scripts, _)| scripts));
        let reached = Lifecycle::of(new, hooks, &from_others).reached;
        for (name, before, after) in aligned(old, new).filter(|(_, before, after)| before != after) {
            let kind = if is_lifecycle(name, hooks) || reached.contains(name.as_str()) {
                Kind::LIFECYCLE_CHANGED
            } else {
                Kind::SCRIPT_CHANGED
            };
            found.changes.push(Change::new(kind, manifest.clone(), name, before.cloned(), after.cloned()));
        }
    }
}

/// Each with its ecosystem's hooks.
fn by_manifest<'a>(side: &'a Side<'_>) -> BTreeMap<String, (&'a Scripts, &'a [String])> {
    let importers =
        side.projects.iter().flat_map(|project| project.importers.iter().map(move |importer| (project, importer)));
    let with_scripts = importers.filter(|(_, importer)| !importer.scripts.is_empty());
    with_scripts
        .map(|(project, importer)| {
            (project.manifest_in(&importer.path), (&importer.scripts, &project.ecosystem.hooks[..]))
        })
        .collect()
}

fn is_lifecycle(name: &str, hooks: &[String]) -> bool {
    let fits = |hook: &String| hook.strip_suffix('*').map_or(name == hook, |start| name.starts_with(start));
    let events = ["", "pre", "post"].into_iter().filter_map(|prefix| name.strip_prefix(prefix));
    hooks.iter().any(fits) || OTHER_HOOKS.contains(&name) || events.into_iter().any(|event| EVENTS.contains(&event))
}

/// What a package's lifecycle scripts lead to: editing `setup` is as good as editing a `postinstall`
/// of `npm run setup`.
#[derive(Default)]
struct Lifecycle<'a> {
    reached: BTreeSet<&'a str>,
    /// The words that may name a script of any other package.
    asks_of_others: BTreeSet<&'a str>,
}

impl<'a> Lifecycle<'a> {
    fn of(scripts: &'a Scripts, hooks: &[String], asked_by_others: &BTreeSet<&'a str>) -> Self {
        let own = scripts.keys().map(String::as_str).filter(|name| is_lifecycle(name, hooks));
        let mut lifecycle = Self::default();
        let mut looked_up = BTreeSet::new();
        let mut pending: Vec<&str> = own.chain(asked_by_others.iter().copied()).collect();
        while let Some(word) = pending.pop() {
            let called = named_by(word, scripts).take_while(|_| !looked_up.contains(word));
            for (_, script) in called.filter(|(name, _)| lifecycle.reached.insert(name)) {
                let words = |text: &'a str| text.split(|c: char| c.is_whitespace() || "\"'()=,".contains(c));
                let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
                let commands = script
                    .split([';', '&', '|', '\n'])
                    .flat_map(|command| words(command).skip_while(|word| !is_in(RUNNERS, word)));
                let arguments: Vec<&str> = commands.map(|word| word.trim_start_matches("npm:")).collect();
                if words(script).any(|word| is_in(ELSEWHERE, word)) {
                    lifecycle.asks_of_others.extend(&arguments);
                }
                pending.extend(arguments);
                // `@build` runs the script of that name.
                pending.extend(words(script).filter_map(|word| word.strip_prefix('@')));
            }
            looked_up.insert(word);
        }
        lifecycle
    }
}

/// The script of that name with its `pre` and `post`, or those that a pattern such as `build:*` fits.
fn named_by<'a>(word: &'a str, scripts: &'a Scripts) -> impl Iterator<Item = (&'a String, &'a String)> {
    let starts = word.split_once('*').map(|(start, _)| start).filter(|start| !start.is_empty());
    let matching = starts
        .into_iter()
        .flat_map(|start| scripts.range(start.to_owned()..).take_while(move |(name, _)| name.starts_with(start)));
    ["", "pre", "post"]
        .into_iter()
        .filter_map(move |prefix| scripts.get_key_value(&format!("{prefix}{word}")))
        .chain(matching)
}
