//! A `package.json`, read as leniently as npm reads it: a field of the wrong shape is absent.

use std::collections::BTreeMap;

use codegenie_sdk::{Node, Refusal, Repo, Report, caps, json, path};

/// Names with their values, sorted by name.
pub type Table = BTreeMap<String, String>;

/// The fields that any probe needs.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "each is npm's field of that name")]
pub struct PackageJson {
    /// False if the file is broken.
    pub was_read: bool,
    pub name: Option<String>,
    pub license: Option<String>,
    pub scripts: Table,
    pub dependencies: Table,
    pub dev_dependencies: Table,
    pub optional_dependencies: Table,
    pub peer_dependencies: Table,
    pub bundled_dependencies: Vec<String>,
    pub engines: Table,
    pub package_manager: Option<String>,
    /// `devEngines.packageManager`, of which any one will do.
    pub dev_package_managers: Vec<DevEngine>,
    /// `devEngines.runtime`, likewise.
    pub dev_runtimes: Vec<DevEngine>,
    /// The names and versions in `pnpm.configDependencies`.
    pub config_dependencies: Table,
    pub volta_node: Option<String>,
    pub files: Vec<String>,
    pub workspaces: Option<Vec<String>>,
    /// Yarn's `resolutions`, in the file's order, which decides between them.
    pub resolutions: Vec<(String, String)>,
    /// npm's `overrides`, pnpm's `pnpm.overrides` and `resolutions`, each as written, by the name of its field.
    pub forced: BTreeMap<String, serde_json::Value>,
    /// Bun's ranges behind `catalog:`.
    pub catalogs: Catalogs,
}

/// A program that `devEngines` asks for.
#[derive(Clone, Debug)]
pub struct DevEngine {
    /// Its name.
    pub name: String,
    /// A version or a range.
    pub version: Option<String>,
}

/// The ranges behind `catalog:`, by catalog and package.
#[derive(Clone, Debug, Default)]
pub struct Catalogs(BTreeMap<String, Table>);

impl Catalogs {
    const DEFAULT: &str = "default";

    /// Reads the `catalog` and `catalogs` in each of `settings`.
    pub fn of(settings: &[&Node<'_>]) -> Self {
        let mut catalogs = BTreeMap::<String, Table>::new();
        for one in settings {
            let unnamed = one.get("catalog").map(|ranges| (Self::DEFAULT, ranges));
            for (catalog, ranges) in unnamed.into_iter().chain(one["catalogs"].entries()) {
                let ranges = ranges.entries().filter_map(|(name, range)| Some((name.to_owned(), range.to_text()?)));
                catalogs.entry(catalog.to_owned()).or_default().extend(ranges);
            }
        }
        Self(catalogs)
    }

    /// What `range` stands for, which is itself unless it names a catalog that has the package.
    pub fn range<'a>(&'a self, name: &str, range: &'a str) -> &'a str {
        let Some(catalog) = range.strip_prefix("catalog:").map(str::trim) else { return range };
        let ranges = self.0.get(if catalog.is_empty() { Self::DEFAULT } else { catalog });
        ranges.and_then(|ranges| ranges.get(name)).map_or(range, String::as_str)
    }
}

/// The licence of a manifest or a lockfile's entry. Old ones have an object with a `type`, or a list to choose from.
pub fn license(package: &Node<'_>) -> Option<String> {
    let written = package.get("license").or_else(|| package.get("licenses"))?;
    if let Some(plain) = written.as_str() {
        return Some(plain.to_owned());
    }
    let choices: Vec<&str> =
        written.one_or_many().iter().filter_map(|one| one.as_str().or(one["type"].as_str())).collect();
    (!choices.is_empty()).then(|| choices.join(" OR "))
}

impl PackageJson {
    /// Reads the one in `folder`. A broken one is reported, and reads as empty.
    pub fn read(repo: &(impl Repo + ?Sized), report: &mut Report, folder: &str) -> Self {
        let file = path::join(folder, "package.json");
        let read = repo.read_json(&file, caps::MANIFEST).and_then(|text| match json::parse(&text)? {
            root if root.is_map() => Ok(Self::from_node(&root)),
            _ => Err(Refusal::malformed(1, "it does not hold a JSON object")),
        });
        report.accept("package_json", &file, read).unwrap_or_default()
    }

    fn from_node(root: &Node<'_>) -> Self {
        let string = |node: &Node<'_>| node.as_str().map(str::to_owned);
        let dependencies: Table = pairs(&root["dependencies"]).collect();
        let bundled = root.get("bundleDependencies").unwrap_or(&root["bundledDependencies"]);
        let workspaces = [&root["workspaces"], &root["workspaces"]["packages"]].into_iter().find(|node| node.is_list());
        Self {
            was_read: true,
            name: string(&root["name"]),
            license: license(root),
            scripts: pairs(&root["scripts"]).collect(),
            dev_dependencies: pairs(&root["devDependencies"]).collect(),
            optional_dependencies: pairs(&root["optionalDependencies"]).collect(),
            peer_dependencies: pairs(&root["peerDependencies"]).collect(),
            bundled_dependencies: match bundled.as_bool() {
                Some(true) => dependencies.keys().cloned().collect(),
                _ => crate::sorted(
                    strings(bundled).into_iter().chain(bundled.entries().map(|(name, _)| name.to_owned())),
                ),
            },
            dependencies,
            engines: pairs(&root["engines"]).collect(),
            package_manager: string(&root["packageManager"]),
            dev_package_managers: dev_engines(&root["devEngines"]["packageManager"]),
            dev_runtimes: dev_engines(&root["devEngines"]["runtime"]),
            config_dependencies: config_dependencies(&root["pnpm"]),
            volta_node: string(&root["volta"]["node"]),
            files: strings(&root["files"]),
            workspaces: workspaces.map(strings),
            resolutions: pairs(&root["resolutions"]).collect(),
            forced: [
                ("overrides", &root["overrides"]),
                ("pnpm", &root["pnpm"]["overrides"]),
                ("resolutions", &root["resolutions"]),
            ]
            .into_iter()
            .filter(|(_, node)| node.is_map())
            .map(|(field, node)| (field.to_owned(), node.to_json()))
            .collect(),
            catalogs: Catalogs::of(&[root, &root["workspaces"]]),
        }
    }

    /// Whether any kind of dependency names `package`.
    pub fn declares(&self, package: &str) -> bool {
        let tables = [&self.dependencies, &self.dev_dependencies, &self.optional_dependencies, &self.peer_dependencies];
        tables.iter().any(|table| table.contains_key(package))
    }
}

fn dev_engines(field: &Node<'_>) -> Vec<DevEngine> {
    let engine = |one: &Node<'_>| {
        let version = one["version"].as_str().map(str::trim).filter(|version| !version.is_empty());
        Some(DevEngine { name: one["name"].as_str()?.to_owned(), version: version.map(str::to_owned) })
    };
    field.one_or_many().iter().filter_map(engine).collect()
}

/// The `configDependencies` among pnpm's `settings`. Before pnpm 11, each version is followed by `+` and a hash.
pub fn config_dependencies(settings: &Node<'_>) -> Table {
    let version = |(name, value): (&str, &Node<'_>)| {
        let written = value.text().or(value["integrity"].text())?;
        Some((name.to_owned(), written.split('+').next()?.to_owned()))
    };
    settings["configDependencies"].entries().filter_map(version).collect()
}

fn pairs(map: &Node<'_>) -> impl Iterator<Item = (String, String)> {
    map.entries().filter_map(|(key, value)| Some((key.to_owned(), value.as_str()?.to_owned())))
}

pub(crate) fn strings(list: &Node<'_>) -> Vec<String> {
    list.items().iter().filter_map(Node::as_str).map(str::to_owned).collect()
}
