//! Reads `Cargo.toml`.

use std::collections::BTreeMap;

use codegenie_sdk::graph::{DependencyType, Override};
use codegenie_sdk::text::excerpt;
use codegenie_sdk::{Node, Refusal, toml};

use crate::declaration::{Declaration, Request, is_inherited, locate};
use crate::values::{table, text};
use crate::workspace::Workspace;

pub(crate) const FILE: &str = "Cargo.toml";

/// What a build script needs can end up in what ships.
const SECTIONS: [(&str, DependencyType); 5] = [
    ("dependencies", DependencyType::Runtime),
    ("build-dependencies", DependencyType::Runtime),
    ("build_dependencies", DependencyType::Runtime),
    ("dev-dependencies", DependencyType::Dev),
    ("dev_dependencies", DependencyType::Dev),
];

pub(crate) struct Manifest {
    /// A workspace's root need not be a package.
    pub(crate) name: Option<String>,
    pub(crate) version: Option<String>,
    pub(crate) license: Option<String>,
    pub(crate) inherits_license: bool,
    /// The folder that `package.workspace` names.
    pub(crate) named_root: Option<String>,
    pub(crate) workspace: Option<Workspace>,
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) patches: Vec<Patch>,
}

/// An entry of `[patch]` or `[replace]`.
pub(crate) struct Patch {
    key: String,
    /// The registry or repository that it patches.
    source: Option<String>,
    pub(crate) request: Request,
}

impl Manifest {
    pub(crate) fn parse(folder: &str, written: &str) -> Result<Self, Refusal> {
        let root = toml::parse(written)?;
        let package = root.get("project").unwrap_or(&root["package"]);
        let own = |key| if is_inherited(&package[key]) { Ok(None) } else { text(&package[key]) };
        let manifest = Self {
            name: text(&package["name"])?.map(str::to_owned),
            version: own("version")?.map(str::to_owned),
            license: own("license")?.map(str::to_owned),
            inherits_license: is_inherited(&package["license"]),
            named_root: text(&package["workspace"])?.map(|written| locate(folder, written)),
            workspace: root.get("workspace").map(|node| Workspace::parse(folder, node)).transpose()?,
            declarations: declarations(folder, &root)?,
            patches: patches(folder, &root)?,
        };
        if manifest.name.is_none() && manifest.workspace.is_none() {
            return Err(Refusal::malformed(package.line(), "it has neither a package's name nor a `[workspace]`"));
        }
        Ok(manifest)
    }

    /// For each package that it declares, its folder if it has one.
    pub(crate) fn folders_by_package(&self) -> BTreeMap<String, Option<String>> {
        let mut folders = BTreeMap::<String, Option<String>>::new();
        for Declaration { request, .. } in &self.declarations {
            let known = folders.entry(request.package.clone()).or_default();
            *known = known.take().or_else(|| request.folder().map(str::to_owned));
        }
        folders
    }
}

impl Patch {
    pub(crate) fn to_override(&self) -> Override {
        let folder = self.request.folder().map(|folder| format!("file:{folder}"));
        let mut forced = Override::default();
        forced.selector.clone_from(&self.key);
        forced.within.extend(self.source.clone());
        forced.specifier = folder.or_else(|| self.request.specifier()).unwrap_or_default();
        forced
    }
}

/// Those of every platform.
fn declarations(folder: &str, root: &Node) -> Result<Vec<Declaration>, Refusal> {
    let platforms = table(&root["target"])?.map(|(_, platform)| platform);
    let mut declarations = Vec::new();
    for sections in std::iter::once(root).chain(platforms) {
        for (section, kind) in SECTIONS {
            for (name, node) in table(&sections[section])? {
                declarations.push(Declaration::parse(folder, kind, name, node)?);
            }
        }
    }
    Ok(declarations)
}

fn patches(folder: &str, root: &Node) -> Result<Vec<Patch>, Refusal> {
    let mut patches = Vec::new();
    for (source, entries) in table(&root["patch"])? {
        for (key, node) in table(entries)? {
            // Cut short, since each entry gets a copy.
            let source = Some(excerpt(source));
            patches.push(Patch { key: key.to_owned(), source, request: Request::parse(folder, key, node)? });
        }
    }
    for (key, node) in table(&root["replace"])? {
        // The key is `[SOURCE#]NAME:VERSION`, or has `@` for the colon.
        let name = key.rsplit('#').next().and_then(|id| id.split([':', '@']).next()).unwrap_or(key);
        patches.push(Patch { key: key.to_owned(), source: None, request: Request::parse(folder, name, node)? });
    }
    Ok(patches)
}
