//! Compares the scripts of every project and member.

use std::collections::{BTreeMap, BTreeSet};

use crate::change::{Change, Found};
use crate::pairs::aligned;
use crate::rules::{LIFECYCLE_CHANGED, LIFECYCLE_GONE, PUBLISH_SCRIPT_CHANGED, SCRIPT_CHANGED};
use crate::side::Side;

type Scripts = BTreeMap<String, String>;

/// Running a script runs those with these before its name.
const PREFIXES: [&str; 3] = ["", "pre", "post"];
/// With `pre` or `post` too, these run as part of installing.
const INSTALL_EVENTS: [&str; 4] = ["dependencies", "install", "prepare", "uninstall"];
/// npm runs `prepublish` on a plain install too.
const OTHER_INSTALL_HOOKS: [&str; 2] = ["pnpm:devPreinstall", "prepublish"];
/// Likewise for packing and publishing.
const PUBLISH_EVENTS: [&str; 5] = ["-archive-cmd", "pack", "publish", "publishOnly", "version"];
/// A manager may be named by a variable, as in `$npm_execpath run build`, so `run` alone counts too.
const RUNNERS: &str = "$npm_execpath ${npm_execpath} %npm_execpath% --run @composer bun composer concurrently lerna npm \
    npm-run-all nx pnpm run run-p run-s run-script turbo yarn";
/// Words with which a runner goes to other packages.
const ELSEWHERE: &str = "--cwd --dir --filter --prefix --recursive --workspace --workspaces -C -F -r -w -ws cd lerna nx turbo workspace workspaces";

/// Whether a script of this name runs by itself, given its ecosystem's hooks.
type IsHook = fn(&str, &[String]) -> bool;

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let none = Scripts::new();
    let old = by_manifest(base);
    let new = by_manifest(head);
    let stages = [runs_on_install as IsHook, runs_on_publish].map(|is_hook| {
        let asked = new
            .values()
            .flat_map(|(scripts, hooks)| Lifecycle::of(scripts, hooks, is_hook, &Asked::default()).asks_of_others);
        (is_hook, Asked::new(asked.collect()))
    });
    let gone = old.iter().filter(|(manifest, _)| !new.contains_key(*manifest) && head.has(manifest) != Some(true));
    let moved: BTreeSet<(&String, &String)> = gone.flat_map(|(_, (scripts, _))| *scripts).collect();
    for (manifest, old, new) in aligned(&old, &new).filter(|(_, old, new)| old != new) {
        let hooks = old.or(new).map_or(&[][..], |(_, hooks)| hooks);
        let is_new_file = old.is_none() && base.has(manifest) != Some(true);
        let [old, new] = [old, new].map(|side| side.map_or(&none, |(scripts, _)| scripts));
        let [on_install, on_publish] =
            stages.each_ref().map(|(is_hook, asked)| Lifecycle::of(new, hooks, *is_hook, asked).reached);
        for (name, before, after) in aligned(old, new).filter(|(_, before, after)| before != after) {
            let kind = match after {
                None if runs_on_install(name, hooks) || runs_on_publish(name, hooks) => LIFECYCLE_GONE,
                Some(text) if on_install.contains(name.as_str()) && is_new_file && moved.contains(&(name, text)) => {
                    LIFECYCLE_GONE
                }
                Some(_) if on_install.contains(name.as_str()) => LIFECYCLE_CHANGED,
                Some(_) if on_publish.contains(name.as_str()) => PUBLISH_SCRIPT_CHANGED,
                _ => SCRIPT_CHANGED,
            };
            let change = Change::new(kind, manifest, name, before.cloned(), after.cloned());
            let clues = [format!("\"{name}\"")].into_iter().chain(change.clues.iter().cloned()).collect();
            found.changes.push(Change { clues, ..change });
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

fn runs_on_install(name: &str, hooks: &[String]) -> bool {
    let fits = |hook: &String| hook.strip_suffix('*').map_or(name == hook, |start| name.starts_with(start));
    OTHER_INSTALL_HOOKS.contains(&name)
        || is_for(&INSTALL_EVENTS, name)
        || (hooks.iter().any(fits) && !runs_on_publish(name, hooks))
}

fn runs_on_publish(name: &str, _hooks: &[String]) -> bool {
    is_for(&PUBLISH_EVENTS, name)
}

fn is_for(events: &[&str], name: &str) -> bool {
    PREFIXES.into_iter().filter_map(|prefix| name.strip_prefix(prefix)).any(|event| events.contains(&event))
}

/// The words with which any package's lifecycle scripts may name another's.
#[derive(Default)]
struct Asked<'a> {
    words: BTreeSet<&'a str>,
    /// What stands before a `*`. None starts with another, so only the nearest can fit a name.
    starts: BTreeSet<&'a str>,
}

impl<'a> Asked<'a> {
    fn new(words: BTreeSet<&'a str>) -> Self {
        let all: BTreeSet<&str> = words.iter().filter_map(|word| pattern_start(word)).collect();
        let mut starts = BTreeSet::new();
        for start in all {
            if !starts.last().is_some_and(|shorter| start.starts_with(shorter)) {
                starts.insert(start);
            }
        }
        Self { words, starts }
    }

    fn names(&self, script: &str) -> bool {
        let nearest = self.starts.range::<&str, _>(..=script).next_back();
        nearest.is_some_and(|start| script.starts_with(start))
            || PREFIXES.iter().filter_map(|prefix| script.strip_prefix(prefix)).any(|word| self.words.contains(word))
    }
}

/// Of a pattern such as `build:*`.
fn pattern_start(word: &str) -> Option<&str> {
    word.split_once('*').map(|(start, _)| start).filter(|start| !start.is_empty())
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
    fn of(scripts: &'a Scripts, hooks: &[String], is_hook: IsHook, asked_by_others: &Asked<'_>) -> Self {
        let names = scripts.keys().map(String::as_str);
        let mut pending: Vec<&str> = names.filter(|name| is_hook(name, hooks) || asked_by_others.names(name)).collect();
        let mut lifecycle = Self::default();
        let mut looked_up = BTreeSet::new();
        while let Some(word) = pending.pop() {
            let start = pattern_start(word).filter(|start| looked_up.insert(*start));
            pending.extend(start.into_iter().flat_map(|start| starting_with(start, scripts)));
            let called = PREFIXES.into_iter().filter_map(|prefix| scripts.get_key_value(&format!("{prefix}{word}")));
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
        }
        lifecycle
    }
}

fn starting_with<'a>(start: &'a str, scripts: &'a Scripts) -> impl Iterator<Item = &'a str> {
    scripts.range(start.to_owned()..).map(|(name, _)| name.as_str()).take_while(move |name| name.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_packages_word_reaches_a_script_by_name_or_pattern_with_its_pre_and_post() {
        let names = ["build:js", "prebuild:js", "bump", "gen", "postgen", "test"];
        let scripts: Scripts = names.into_iter().map(|name| (name.to_owned(), String::new())).collect();
        let asked = Asked::new(["build:*", "build:a*", "gen", "*"].into());
        let reached = Lifecycle::of(&scripts, &[], runs_on_install, &asked).reached;
        assert_eq!(Vec::from_iter(reached), ["build:js", "gen", "postgen", "prebuild:js"]);
    }
}
