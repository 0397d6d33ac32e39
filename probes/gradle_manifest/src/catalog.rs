//! Reads a version catalog, and finds what an accessor such as `libs.drum.kit` stands for.

use codegenie_probe_common::FastMap;
use codegenie_sdk::{Node, Refusal, Repo, Report, caps, path, toml};

use crate::coordinate::{Coordinate, Plugin, Version};

/// A bundle is expanded at each use, so a larger one counts as not understood.
const MAX_BUNDLE: usize = 128;

#[derive(Debug)]
pub(crate) struct Catalog {
    pub(crate) file: String,
    pub(crate) libraries: Vec<Library>,
    pub(crate) plugins: Vec<Plugin>,
    /// Places in `libraries`, by an accessor without the catalog's name.
    accessors: FastMap<String, Vec<usize>>,
}

#[derive(Debug)]
pub(crate) struct Library {
    pub(crate) coordinate: Coordinate,
    pub(crate) line: u32,
}

/// Every catalog that could be read, by its file.
pub(crate) struct Catalogs(FastMap<String, Catalog>);

/// The catalogs of one build, by the name that its scripts call them.
pub(crate) type Accessors<'a> = FastMap<String, &'a Catalog>;

impl Catalogs {
    pub(crate) fn read<'a>(repo: &impl Repo, report: &mut Report, files: impl Iterator<Item = &'a String>) -> Self {
        let read = |file: &String| {
            let parsed = repo.read_text(file, caps::MANIFEST).and_then(|text| parse(file, &text));
            Some((file.clone(), report.accept("gradle_catalog", file, parsed)?))
        };
        Self(files.filter_map(read).collect())
    }

    pub(crate) fn at(&self, file: &str) -> Option<&Catalog> {
        self.0.get(file)
    }
}

impl Catalog {
    /// What scripts call it unless the settings say otherwise.
    pub(crate) fn usual_name(&self) -> &str {
        path::file_name(&self.file).trim_end_matches(".versions.toml")
    }

    /// The library of `drum.kit`, or those of `bundles.drums`.
    pub(crate) fn libraries_of(&self, accessor: &str) -> Option<impl Iterator<Item = &Library>> {
        Some(self.accessors.get(&normal(accessor))?.iter().map(|&place| &self.libraries[place]))
    }
}

fn parse(file: &str, text: &str) -> Result<Catalog, Refusal> {
    let root = toml::parse(text)?;
    if let Some((name, table)) = root.entries().find(|(_, table)| !table.is_map()) {
        return Err(Refusal::malformed(table.line(), format!("`{name}` is not a table")));
    }
    let mut versions = FastMap::default();
    for (alias, node) in root["versions"].entries() {
        let version =
            version(node).ok_or_else(|| Refusal::malformed(node.line(), format!("`{alias}` is no version")))?;
        versions.insert(normal(alias), version);
    }
    let plugins = root["plugins"].entries().filter_map(|(_, node)| plugin(node, &versions)).collect();
    let mut catalog = Catalog { file: file.to_owned(), libraries: Vec::new(), plugins, accessors: FastMap::default() };
    for (alias, node) in root["libraries"].entries() {
        let coordinate = coordinate(node, &versions).ok_or_else(|| {
            Refusal::malformed(node.line(), format!("`{alias}` lacks a group or a name, or refers to no version"))
        })?;
        catalog.accessors.insert(normal(alias), vec![catalog.libraries.len()]);
        catalog.libraries.push(Library { coordinate, line: node.line() });
    }
    for (alias, node) in root["bundles"].entries().filter(|(_, node)| node.items().len() <= MAX_BUNDLE) {
        let place = |member: &Node| catalog.accessors.get(&normal(member.as_str()?))?.first().copied();
        if let Some(places) = node.items().iter().map(place).collect() {
            catalog.accessors.insert(format!("bundles.{}", normal(alias)), places);
        }
    }
    Ok(catalog)
}

fn coordinate(library: &Node, versions: &FastMap<String, Version>) -> Option<Coordinate> {
    if let Some(notation) = library.as_str() {
        return Coordinate::parse(notation);
    }
    let version = version_of(library, versions)?;
    let (group, artifact) = match library["module"].as_str() {
        Some(module) => module.split_once(':')?,
        None => (library["group"].as_str()?, library["name"].as_str()?),
    };
    Coordinate::new(group.trim(), artifact.trim(), version)
}

fn plugin(node: &Node, versions: &FastMap<String, Version>) -> Option<Plugin> {
    let (id, version) = match node.as_str().map(|notation| notation.split_once(':')) {
        Some(parts) => parts.map(|(id, version)| (id, Some(version.to_owned())))?,
        None => (node["id"].as_str()?, version_of(node, versions).and_then(|version| version.written)),
    };
    Some(Plugin { id: id.to_owned(), version })
}

fn version_of(entry: &Node, versions: &FastMap<String, Version>) -> Option<Version> {
    match entry["version"]["ref"].as_str() {
        Some(alias) => versions.get(&normal(alias)).cloned(),
        None => version(&entry["version"]),
    }
}

fn version(node: &Node) -> Option<Version> {
    let constraints = [node, &node["strictly"], &node["require"], &node["prefer"]];
    Version::first_exact(constraints.into_iter().filter_map(Node::text))
}

/// Gradle takes `-`, `_` and `.` in an alias for the same, and starts each part of an accessor in lower case.
fn normal(alias: &str) -> String {
    let mut normal = String::with_capacity(alias.len());
    for one in alias.chars() {
        normal.push(match one {
            '-' | '_' => '.',
            _ if normal.ends_with('.') => one.to_ascii_lowercase(),
            _ => one,
        });
    }
    normal
}
