//! Reads `Cargo.lock`. Its versions differ in where checksums are, and in how much of a reference is spelt out.

use codegenie_probe_common::FastMap;
use codegenie_probe_common::entries::{EntryId, Locked};
use codegenie_sdk::graph::{Origin, Source};
use codegenie_sdk::{Node, Refusal, Repo, Report, caps, path, toml};

use crate::values::{list, text};

pub(crate) const FILE: &str = "Cargo.lock";

pub(crate) struct Lockfile {
    pub(crate) listings: Vec<Listing>,
    /// The first reference that fits no listing, or several, with its line.
    pub(crate) dangling: Option<(String, u32)>,
}

/// One `[[package]]`.
pub(crate) struct Listing {
    pub(crate) name: String,
    pub(crate) version: String,
    /// `KIND+ADDRESS`, and for git `[?REFERENCE]#COMMIT`. A folder has none.
    pub(crate) source: Option<String>,
    checksum: Option<String>,
    pub(crate) line: u32,
    pub(crate) edges: Vec<EntryId>,
}

/// `NAME [VERSION [(SOURCE)]]`, without a source's commit.
#[derive(PartialEq, Eq, Hash)]
struct Reference<'a>(&'a str, Option<&'a str>, Option<&'a str>);

impl<'a> Reference<'a> {
    fn parse(written: &'a str) -> Self {
        let mut parts = written.splitn(3, ' ');
        let name = parts.next().unwrap_or_default();
        let version = parts.next();
        Self(name, version, parts.next().map(|source| without_commit(source.trim_matches(['(', ')']))))
    }
}

impl Lockfile {
    pub(crate) fn read(repo: &impl Repo, report: &mut Report, folder: &str) -> Option<Self> {
        let file = path::join(folder, FILE);
        report.accept("cargo_lock", &file, repo.read_text(&file, caps::LOCKFILE).and_then(|text| Self::parse(&text)))
    }

    fn parse(written: &str) -> Result<Self, Refusal> {
        let root = toml::parse(written)?;
        // The first version may keep one member apart, and has its checksums at the end.
        let nodes: Vec<&Node> = root.get("root").into_iter().chain(list(&root["package"])?).collect();
        if nodes.is_empty() && root["version"].is_null() {
            return Err(Refusal::malformed(1, "it has neither a `version` nor a `[[package]]`"));
        }
        let mut checksums = FastMap::default();
        for (key, value) in root["metadata"].entries() {
            if let Some(reference) = key.strip_prefix("checksum ") {
                checksums.insert(Reference::parse(reference), text(value)?.filter(|hash| *hash != "<none>"));
            }
        }
        let mut listings = nodes.iter().map(|node| Listing::parse(node, &checksums)).collect::<Result<Vec<_>, _>>()?;

        let index = index(&listings);
        let mut dangling = None;
        let mut all_edges = Vec::with_capacity(nodes.len());
        for node in nodes {
            let mut edges = Vec::new();
            // What `[replace]` replaces has no dependencies, and refers to the listing that has them.
            for item in list(&node["dependencies"])?.iter().chain(node.get("replace")) {
                let reference = text(item)?.unwrap_or_default();
                match index.get(&Reference::parse(reference)) {
                    Some(&Some(target)) => edges.push(target),
                    _ => dangling = dangling.or_else(|| Some((reference.to_owned(), item.line()))),
                }
            }
            all_edges.push(edges);
        }
        for (listing, edges) in listings.iter_mut().zip(all_edges) {
            listing.edges = edges;
        }
        Ok(Self { listings, dangling })
    }
}

/// What each reference stands for; none if it is ambiguous.
fn index(listings: &[Listing]) -> FastMap<Reference<'_>, Option<EntryId>> {
    let mut index = FastMap::default();
    for (id, Listing { name, version, source, .. }) in listings.iter().enumerate() {
        let whole = source.as_deref().map(|source| Reference(name, Some(version), Some(without_commit(source))));
        for reference in [Reference(name, None, None), Reference(name, Some(version), None)].into_iter().chain(whole) {
            index.entry(reference).and_modify(|known| *known = None).or_insert(Some(id));
        }
    }
    // A folder has no source by which to tell it from its namesakes.
    for (id, listing) in listings.iter().enumerate().filter(|(_, listing)| listing.source.is_none()) {
        index.insert(Reference(&listing.name, Some(&listing.version), None), Some(id));
    }
    index
}

impl Listing {
    fn parse(node: &Node, checksums: &FastMap<Reference, Option<&str>>) -> Result<Self, Refusal> {
        let required = |key| {
            let value = text(&node[key])?.filter(|value| !value.is_empty());
            value.ok_or_else(|| Refusal::malformed(node.line(), format!("a package has no `{key}`")))
        };
        let name = required("name")?;
        let version = required("version")?;
        let source = text(&node["source"])?.filter(|source| !source.starts_with("path+"));
        let at_end = || *checksums.get(&Reference(name, Some(version), source.map(without_commit)))?;
        Ok(Self {
            name: name.to_owned(),
            version: version.to_owned(),
            source: source.map(str::to_owned),
            checksum: text(&node["checksum"])?.or_else(at_end).map(str::to_owned),
            line: node["name"].line(),
            edges: Vec::new(),
        })
    }

    /// `ADDRESS[?REFERENCE]`, if it is from git.
    pub(crate) fn git_source(&self) -> Option<&str> {
        self.source.as_deref()?.strip_prefix("git+").map(without_commit)
    }

    /// The package, unless it is a folder.
    pub(crate) fn package(&self) -> Option<Locked> {
        let written = self.source.as_deref()?;
        let (source, address) = match self.git_source() {
            Some(git) => {
                let repository = git.split_once('?').map_or(git, |(repository, _)| repository);
                (Source::Git, [repository, &written[without_commit(written).len()..]].concat())
            }
            None => (Source::Registry, written.split_once('+').map_or(written, |(_, index)| index).to_owned()),
        };
        let integrity = self.checksum.as_ref().map(|hash| format!("sha256:{hash}"));
        Some(Locked {
            name: self.name.clone(),
            version: self.version.clone(),
            source,
            origins: vec![Origin::new(Some(address), integrity, self.line)],
            install_script: false,
        })
    }
}

fn without_commit(source: &str) -> &str {
    source.split_once('#').map_or(source, |(address, _)| address)
}
