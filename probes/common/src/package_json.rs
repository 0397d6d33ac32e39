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
    pub volta_node: Option<String>,
    pub files: Vec<String>,
    pub workspaces: Option<Vec<String>>,
    /// Yarn's `resolutions`, in the file's order, which decides between them.
    pub resolutions: Vec<(String, String)>,
    /// The selectors of npm's `overrides` and pnpm's `pnpm.overrides`.
    pub overrides: Vec<String>,
    /// Those two and `resolutions`, each as written, by the name of its field.
    pub forced: BTreeMap<String, serde_json::Value>,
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
            overrides: root["overrides"]
                .entries()
                .chain(root["pnpm"]["overrides"].entries())
                .map(|(key, _)| key.to_owned())
                .collect(),
        }
    }

    /// Whether any kind of dependency names `package`.
    pub fn declares(&self, package: &str) -> bool {
        let tables = [&self.dependencies, &self.dev_dependencies, &self.optional_dependencies, &self.peer_dependencies];
        tables.iter().any(|table| table.contains_key(package))
    }
}

fn pairs(map: &Node<'_>) -> impl Iterator<Item = (String, String)> {
    map.entries().filter_map(|(key, value)| Some((key.to_owned(), value.as_str()?.to_owned())))
}

pub(crate) fn strings(list: &Node<'_>) -> Vec<String> {
    list.items().iter().filter_map(Node::as_str).map(str::to_owned).collect()
}
