//! What Node's package managers run on install. Node's own probe reports a broken manifest.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use codegenie_probe_common::shell::{Launch, launches};
use codegenie_sdk::{Confidence, Node, Repo, Report, caps, json, path, yaml};

use crate::findings::Findings;
use crate::tree::Tree;
use crate::{patches, rules};

const HOOK_FILES: [&str; 6] =
    [".npm-extension.cjs", ".npm-extension.mjs", ".pnpmfile.cjs", ".pnpmfile.mjs", ".pnpmfile.js", "pnpmfile.js"];
/// The scripts that an install runs, each with its `pre` and its `post`.
const HOOKS: [&str; 5] = ["install", "prepare", "prepublish", "dependencies", "pnpm:devPreinstall"];

pub(crate) fn find(repo: &impl Repo, tree: &Tree, found: &mut Findings) {
    for file in tree.own().filter(|file| HOOK_FILES.contains(&path::file_name(file))) {
        watch_hook_file(found, file);
    }
    for file in tree.own_named("pnpm-workspace.yaml") {
        let text = repo.read_text(file, caps::FILE).unwrap_or_default();
        let settings = yaml::parse(&text).unwrap_or_default();
        let named = ["pnpmfile", "globalPnpmfile"].iter().flat_map(|key| settings[key].one_or_many());
        for hook_file in named.filter_map(|name| tree.resolve(path::parent(file), name.as_str()?)) {
            watch_hook_file(found, &hook_file);
        }
        patches::listed(tree, path::parent(file), &settings, found);
    }

    let mut scripts = Scripts::default();
    let mut patch_folders = BTreeSet::new();
    for file in tree.own_named("package.json") {
        let text = repo.read_json(file, caps::MANIFEST).unwrap_or_default();
        let manifest = json::parse(&text).unwrap_or_default();
        patches::of_manifest(tree, path::parent(file), &manifest, found);
        patch_folders.extend(patches::folders(path::parent(file), &manifest));
        scripts.add(path::parent(file), &manifest);
    }
    patches::in_folders(tree, &patch_folders, found);
    scripts.follow(tree, found);
}

/// pnpm takes these where there is no `package.json`.
pub(crate) fn report_other_manifests(tree: &Tree, report: &mut Report) {
    let is_pnpms =
        |folder| ["pnpm-workspace.yaml", "pnpm-lock.yaml"].iter().any(|name| tree.has(&path::join(folder, name)));
    for file in tree.own_named("package.yaml").chain(tree.own_named("package.json5")) {
        if !tree.has_beside(file, "package.json") && path::ancestors(file).any(is_pnpms) {
            let message = "pnpm may take it for a manifest, and its scripts and dependencies are not read";
            report.warn("package_json.other_format", file, message).lower(Confidence::Medium);
        }
    }
}

fn watch_hook_file(found: &mut Findings, file: &str) {
    found.watch(
        rules::HOOK_FILE,
        file,
        "the package manager runs this file on every install, and it can change any dependency",
    );
}

/// The scripts of every package. One is taken out when it is reached, so that none is followed twice.
#[derive(Default)]
struct Scripts {
    /// By folder, and then by name.
    waiting: BTreeMap<String, BTreeMap<String, String>>,
    /// The folders that have a script of each name.
    owners: BTreeMap<String, Vec<String>>,
    /// Each package's `main`, which `node .` runs.
    mains: BTreeMap<String, String>,
    reached: VecDeque<Reached>,
}

struct Reached {
    folder: String,
    text: String,
    /// The script that leads to it, for a person.
    origin: String,
}

impl Scripts {
    fn add(&mut self, folder: &str, manifest: &Node<'_>) {
        let table = self.waiting.entry(folder.to_owned()).or_default();
        for (name, text) in manifest["scripts"].entries() {
            table.extend(text.as_str().map(|text| (name.to_owned(), text.to_owned())));
            self.owners.entry(name.to_owned()).or_default().push(folder.to_owned());
        }
        let main = manifest["main"].as_str().and_then(|main| path::resolve(folder, main));
        self.mains.extend(main.map(|main| (folder.to_owned(), main)));
        for hook in HOOKS.into_iter().flat_map(with_pre_and_post) {
            if let Some(text) = table.remove(&hook) {
                let origin = format!("`{hook}` in {}", path::join(folder, "package.json"));
                self.reached.push_back(Reached { folder: folder.to_owned(), text, origin });
            }
        }
    }

    fn follow(mut self, tree: &Tree, found: &mut Findings) {
        while let Some(Reached { folder, text, origin }) = self.reached.pop_front() {
            for launch in launches(&folder, &text) {
                match launch {
                    Launch::File(module) => {
                        for file in [Some(&module), self.mains.get(&module)].into_iter().flatten() {
                            watch_program(tree, file, &origin, found);
                        }
                    }
                    Launch::Script { folder: Some(folder), name } => self.reach(&folder, &name, &origin),
                    Launch::Script { folder: None, name } => {
                        for folder in self.owners.remove(&name).unwrap_or_default() {
                            self.reach(&folder, &name, &origin);
                        }
                    }
                }
            }
        }
    }

    /// Asks the nearest package at or above `folder` for a script, or for all that start like `build:*`.
    fn reach(&mut self, folder: &str, name: &str, origin: &str) {
        let package = path::ancestors(folder).find(|folder| self.waiting.contains_key(*folder));
        let Some((folder, table)) = package.and_then(|folder| Some((folder, self.waiting.get_mut(folder)?))) else {
            return;
        };
        let names: Vec<String> = match name.split_once('*') {
            Some((start, _)) => {
                let from_start = table.range(start.to_owned()..).map(|(name, _)| name);
                from_start.take_while(|name| name.starts_with(start)).cloned().collect()
            }
            None => vec![name.to_owned()],
        };
        for text in names.iter().flat_map(|name| with_pre_and_post(name)).filter_map(|name| table.remove(&name)) {
            self.reached.push_back(Reached { folder: folder.to_owned(), text, origin: origin.to_owned() });
        }
    }
}

fn with_pre_and_post(name: &str) -> [String; 3] {
    ["pre", "", "post"].map(|stage| format!("{stage}{name}"))
}

/// Watches what an interpreter takes `module` for. `origin` names the install script that leads to it.
pub(crate) fn watch_program(tree: &Tree, module: &str, origin: &str, found: &mut Findings) {
    for file in tree.programs(module) {
        found.watch(rules::FILE_RUN, &file, format!("this file runs on install, through {origin}"));
    }
}
