//! Reads `composer.lock`, and finds the entries that a required name stands for.

use codegenie_probe_common::{FastMap, sorted};
use codegenie_sdk::graph::{DependencyType, Origin, Source};
use codegenie_sdk::{Node, Refusal, RefusalKind, json};

use crate::constraint;
use crate::manifest::{self, ComposerJson, Requirement};

// An entry's id or folder is copied for every edge to a name that it stands for, so the caps keep the graph linear.
const MAX_TEXT: usize = 512;
const MAX_STAND_INS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Lockfile {
    pub(crate) entries: Vec<Entry>,
    /// Places in `entries`.
    by_name: FastMap<String, Vec<usize>>,
    /// Places in `entries`, by each name that they replace or provide.
    stand_ins: FastMap<String, Vec<usize>>,
    /// Whether any version is installed under another.
    has_aliases: bool,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) line: u32,
    pub(crate) is_dev: bool,
    /// Composer runs a plugin's code, and the scripts of no package.
    pub(crate) is_plugin: bool,
    pub(crate) license: Option<String>,
    pub(crate) needs: Vec<Requirement>,
    /// The names that it replaces or provides.
    pub(crate) stands_for: Vec<String>,
    /// The folder of a path dependency, as written.
    pub(crate) folder: Option<String>,
    pub(crate) source: Option<Source>,
    pub(crate) origins: Vec<Origin>,
}

pub(crate) fn parse(text: &str) -> Result<Lockfile, Refusal> {
    let root = json::parse(text)?;
    let mut lock = Lockfile { has_aliases: !root["aliases"].items().is_empty(), ..Lockfile::default() };
    for (key, is_dev) in [("packages", false), ("packages-dev", true)] {
        let section = &root[key];
        if !(section.is_list() || (is_dev && section.is_null())) {
            return Err(Refusal::malformed(section.line(), format!("it has no list of `{key}`")));
        }
        for node in section.items() {
            let entry = entry(node, is_dev)?;
            index(&mut lock.by_name, entry.name.clone(), lock.entries.len(), entry.line)?;
            for name in &entry.stands_for {
                index(&mut lock.stand_ins, name.clone(), lock.entries.len(), entry.line)?;
            }
            lock.entries.push(entry);
        }
    }
    Ok(lock)
}

fn index(index: &mut FastMap<String, Vec<usize>>, name: String, place: usize, line: u32) -> Result<(), Refusal> {
    let places = index.entry(name).or_default();
    if places.len() == MAX_STAND_INS {
        let message = format!("more than {MAX_STAND_INS} packages stand for one name");
        return Err(Refusal { line: Some(line), ..Refusal::new(RefusalKind::SizeCapExceeded, message) });
    }
    places.push(place);
    Ok(())
}

fn entry(node: &Node, is_dev: bool) -> Result<Entry, Refusal> {
    let line = node.get("name").or(node.entries().next().map(|(_, first)| first)).unwrap_or(node).line();
    let required = |value: &Node, what: &str| {
        let text = value.to_text().filter(|text| (1..=MAX_TEXT).contains(&text.len()));
        text.ok_or_else(|| Refusal::malformed(line, format!("a package has no valid {what}")))
    };
    let is_folder = node["dist"]["type"].as_str() == Some("path");
    let source = source(node);
    Ok(Entry {
        name: required(&node["name"], "name")?.to_lowercase(),
        version: required(&node["version"], "version")?,
        line,
        is_dev,
        is_plugin: matches!(node["type"].as_str(), Some("composer-plugin" | "composer-installer")),
        license: manifest::license(node),
        needs: manifest::requirements(&node["require"], DependencyType::Runtime)?,
        stands_for: sorted(manifest::stands_for(node)),
        folder: is_folder.then(|| required(&node["dist"]["url"], "folder")).transpose()?,
        source,
        origins: origins(node, source, line),
    })
}

/// Only a registry asks to be told of downloads. An archive alone may be from a quiet one, or from anywhere.
fn source(node: &Node) -> Option<Source> {
    if !node["notification-url"].is_null() {
        return Some(Source::Registry);
    }
    (node["source"]["type"].as_str() == Some("git")).then_some(Source::Git)
}

/// The archive, which is what Composer installs, after the repository if that is where the package is from.
fn origins(node: &Node, source: Option<Source>, line: u32) -> Vec<Origin> {
    let archive = &node["dist"];
    let repository = node["source"]["url"].as_str().map(|url| match node["source"]["reference"].text() {
        Some(reference) => format!("{url}#{reference}"),
        None => url.to_owned(),
    });
    let Some(url) = archive["url"].to_text() else { return vec![Origin::new(repository, None, line)] };
    let hash = archive["shasum"].as_str().filter(|hash| !hash.is_empty()).map(|hash| format!("sha1:{hash}"));
    if source == Some(Source::Git) {
        return vec![Origin::new(repository, None, line), Origin::new(Some(url), hash, archive["url"].line())];
    }
    vec![Origin::new(Some(url), hash, line)]
}

impl Lockfile {
    /// The entry of that name, or else each that replaces or provides it.
    pub(crate) fn entries_for(&self, name: &str) -> impl Iterator<Item = &Entry> {
        let places = self.by_name.get(name).or_else(|| self.stand_ins.get(name));
        places.into_iter().flatten().map(|&place| &self.entries[place])
    }

    /// The names that a manifest requires, and that are not locked or are locked outside their range.
    pub(crate) fn unmet<'a>(&self, manifest: &'a ComposerJson) -> Vec<&'a str> {
        let is_met = |Requirement { name, constraint, .. }: &Requirement| {
            let may_vary = self.has_aliases || self.stand_ins.contains_key(name);
            self.entries_for(name)
                .any(|entry| may_vary || constraint::allows(constraint, &entry.version) != Some(false))
        };
        sorted(manifest.requirements.iter().filter(|one| !is_met(one)).map(|one| one.name.as_str()))
    }

    /// The first entry that needs a name for which neither the file nor the project stands.
    pub(crate) fn first_missing(&self, manifest: &ComposerJson) -> Option<(&Entry, &str)> {
        let is_missing = |name: &&str| self.entries_for(name).next().is_none() && !manifest.stands_for.contains(*name);
        self.entries
            .iter()
            .find_map(|entry| Some((entry, entry.needs.iter().map(|one| one.name.as_str()).find(is_missing)?)))
    }
}

impl Entry {
    /// `name@version`, unless it is a folder.
    pub(crate) fn package_id(&self) -> Option<String> {
        self.folder.is_none().then(|| [&self.name, "@", &self.version].concat())
    }
}
