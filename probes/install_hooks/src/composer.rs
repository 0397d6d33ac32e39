//! What Composer runs and patches on install. Composer's own probe reports a broken manifest.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::address::without_secrets;
use codegenie_probe_common::shell::{Launch, launches};
use codegenie_sdk::findings::Finding;
use codegenie_sdk::{Node, Repo, Report, caps, json, path};

use crate::findings::Findings;
use crate::node::watch_program;
use crate::tree::Tree;
use crate::{patches, rules};

/// The events of `install` and `update` that have a `pre-` and a `post-`.
const PAIRED_EVENTS: [&str; 7] = [
    "install-cmd",
    "update-cmd",
    "autoload-dump",
    "package-install",
    "package-update",
    "package-uninstall",
    "file-download",
];
const OTHER_EVENTS: [&str; 5] = ["init", "command", "pre-command-run", "pre-operations-exec", "pre-pool-create"];

pub(crate) fn find(repo: &impl Repo, tree: &Tree, found: &mut Findings, report: &mut Report) {
    // Each class that a script calls, by the name of its file, with the script.
    let mut classes = BTreeMap::new();
    let mut lists = BTreeMap::new();
    for file in tree.own_named("composer.json") {
        let text = repo.read_text(file, caps::MANIFEST).unwrap_or_default();
        let manifest = json::parse(&text).unwrap_or_default();
        let folder = path::parent(file);
        for (command, event) in install_commands(&manifest["scripts"]) {
            let origin = format!("`{event}` in {file}");
            if let Some((class, _)) = command.split_once("::").filter(|_| !command.contains(' ')) {
                classes.entry(format!("{}.php", class.rsplit('\\').next().unwrap_or(class))).or_insert(origin);
                continue;
            }
            for launch in launches(folder, command.trim_start_matches('@')) {
                if let Launch::File(module) = launch {
                    watch_program(tree, &module, &origin, found);
                }
            }
        }
        let extra = &manifest["extra"];
        take_patches(tree, folder, file, &extra["patches"], found);
        let named =
            [extra["patches-file"].as_str(), extra["composer-patches"]["patches-file"].as_str(), Some("patches.json")];
        lists.extend(named.into_iter().flatten().filter_map(|list| Some((tree.resolve(folder, list)?, folder))));
    }
    for (list, folder) in lists {
        patches::watch(found, &list);
        let Some(text) = report.accept("composer_patches", &list, repo.read_text(&list, caps::MANIFEST)) else {
            continue;
        };
        if let Some(root) = report.accept("composer_patches", &list, json::parse(&text)) {
            take_patches(tree, folder, &list, &root["patches"], found);
        }
    }
    // PSR-0, PSR-4 and most class maps agree on the file's name, if not on its folder.
    for file in tree.own().filter(|_| !classes.is_empty()) {
        if let Some(origin) = classes.get(path::file_name(file)) {
            watch_program(tree, file, origin, found);
        }
    }
}

/// The commands that an install leads to, each with its event.
fn install_commands<'a>(scripts: &'a Node<'a>) -> Vec<(String, &'a str)> {
    let is_event = |name: &str| {
        let paired = name.strip_prefix("pre-").or_else(|| name.strip_prefix("post-"));
        OTHER_EVENTS.contains(&name) || paired.is_some_and(|event| PAIRED_EVENTS.contains(&event))
    };
    let by_name: BTreeMap<&str, &Node<'_>> = scripts.entries().collect();
    let mut seen: BTreeSet<&str> = by_name.keys().copied().filter(|name| is_event(name)).collect();
    let mut pending: Vec<(&str, &str)> = seen.iter().map(|&event| (event, event)).collect();
    let mut commands = Vec::new();
    while let Some((name, event)) = pending.pop() {
        let Some(script) = by_name.get(name) else { continue };
        // Symfony Flex keeps a map from each command to its type.
        for (command, kind) in script.entries() {
            match kind.as_str() {
                Some("symfony-cmd") => commands.push(("php bin/console".to_owned(), event)),
                Some("php-script") => commands.push((format!("php {command}"), event)),
                Some("script") => commands.push((command.to_owned(), event)),
                other => commands.extend(other.map(|command| (command.to_owned(), event))),
            }
        }
        for command in script.one_or_many().iter().filter_map(Node::as_str) {
            pending.extend(called_script(command).filter(|called| seen.insert(called)).map(|called| (called, event)));
            commands.push((command.to_owned(), event));
        }
    }
    commands
}

/// The name in `@name`, `composer name` or `@composer run-script name`.
fn called_script(command: &str) -> Option<&str> {
    let mut words = command.split_whitespace().filter(|word| !word.starts_with('-'));
    match words.next()? {
        "composer" | "@composer" => words.find(|word| !matches!(*word, "run" | "run-script")),
        first => first.strip_prefix('@'),
    }
}

/// Takes a map from each package to its patches: paths or addresses, alone or as the `url` of an object.
fn take_patches(tree: &Tree, folder: &str, file: &str, by_package: &Node<'_>, found: &mut Findings) {
    for (package, listed) in by_package.entries() {
        for patch in listed.entries().map(|(_, patch)| patch).chain(listed.items()) {
            let patch = patch.get("url").unwrap_or(patch);
            let Some(place) = patch.as_str() else { continue };
            if place.contains("://") {
                let address = without_secrets(place);
                let message = format!("`{package}` is patched on install with whatever `{address}` holds");
                found.add(Finding::new(rules::PATCH, file, address, message).at_line(patch.line()));
            } else if let Some(patch_file) = tree.resolve(folder, place) {
                patches::watch(found, &patch_file);
            }
        }
    }
}
