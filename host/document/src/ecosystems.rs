//! The `ecosystems` catalog: finds an ecosystem by its name, or by one of its files.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use codegenie_facts::not_read::FileKind;
use codegenie_sdk::path;

use crate::ecosystem::{Distribution, Ecosystem};

/// Every row, indexed.
#[derive(Debug)]
pub struct Ecosystems {
    rows: Vec<Arc<Ecosystem>>,
    /// By [`extension`], since every file of a repository is looked up.
    patterns: HashMap<String, Vec<FilePattern>>,
}

/// `name`, `start*end`, or either after `folder/`.
#[derive(Debug)]
struct FilePattern {
    folder: Option<String>,
    start: String,
    /// None for a name without a star.
    end: Option<String>,
    row: usize,
    kind: FileKind,
}

impl Ecosystems {
    /// Takes the catalog's entries. Of two that name one file, a lockfile comes first, and then the later row.
    pub fn new(entries: Vec<Ecosystem>) -> Self {
        let ranked = entries.into_iter().enumerate().map(|(rank, entry)| Ecosystem { rank: Some(rank), ..entry });
        let rows: Vec<_> = ranked.map(Arc::new).collect();
        let mut patterns: HashMap<String, Vec<FilePattern>> = HashMap::new();
        for kind in [FileKind::Lockfile, FileKind::Manifest] {
            for (row, ecosystem) in rows.iter().enumerate().rev() {
                for text in if kind == FileKind::Lockfile { &ecosystem.lockfiles } else { &ecosystem.manifests } {
                    let extension = extension(path::file_name(text)).to_owned();
                    patterns.entry(extension).or_default().push(FilePattern::new(text, row, kind));
                }
            }
        }
        Self { rows, patterns }
    }

    /// By purl type. One without a row has exact names, numeric versions and no files.
    pub fn named(&self, name: &str) -> Arc<Ecosystem> {
        let row = self.rows.iter().find(|row| row.name == name).cloned();
        row.unwrap_or_else(|| Arc::new(Ecosystem { name: name.to_owned(), ..Ecosystem::default() }))
    }

    /// By the `type` that syft gives its packages.
    pub fn of_syft(&self, kind: &str) -> Arc<Ecosystem> {
        self.rows.iter().find(|row| row.syft.as_deref() == Some(kind)).cloned().unwrap_or_else(|| self.named(kind))
    }

    /// Whose manifest or lockfile it is, going by its path.
    pub fn of_file(&self, file: &str) -> Option<(&Ecosystem, FileKind)> {
        let candidates = self.patterns.get(extension(path::file_name(file)))?;
        let pattern = candidates.iter().find(|pattern| pattern.matches(file))?;
        Some((&self.rows[pattern.row], pattern.kind))
    }

    /// The manifests and lockfiles among `files`, less those of installed dependencies.
    pub fn own_files<'a>(&self, files: impl Iterator<Item = &'a str>) -> Vec<(&'a str, &Ecosystem, FileKind)> {
        let mut known: Vec<_> =
            files.filter_map(|file| self.of_file(file).map(|(ecosystem, kind)| (file, ecosystem, kind))).collect();
        let projects: HashSet<_> = known.iter().map(|&(file, ecosystem, _)| (path::parent(file), ecosystem)).collect();
        known.retain(|&(file, ecosystem, _)| {
            !ecosystem.is_installed(file, |folder| projects.contains(&(folder, ecosystem)))
        });
        known
    }

    /// Whether a row or a distribution has this name in OSV, in any letter case.
    pub fn has_osv_name(&self, name: &str) -> bool {
        let of_rows = self.rows.iter().filter_map(|row| row.osv.as_ref());
        of_rows.chain(self.distributions().map(|one| &one.osv)).any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Every distribution of every row.
    pub fn distributions(&self) -> impl Iterator<Item = &Distribution> {
        self.rows.iter().flat_map(|row| &row.distributions)
    }
}

impl FilePattern {
    fn new(text: &str, row: usize, kind: FileKind) -> Self {
        let (folder, name) = text.split_once('/').map_or((None, text), |(folder, name)| (Some(folder), name));
        let (start, end) = name.split_once('*').map_or((name, None), |(start, end)| (start, Some(end)));
        Self { folder: folder.map(str::to_owned), start: start.to_owned(), end: end.map(str::to_owned), row, kind }
    }

    fn matches(&self, file: &str) -> bool {
        let Some(rest) = path::file_name(file).strip_prefix(&self.start) else { return false };
        self.end.as_ref().map_or(rest.is_empty(), |end| rest.ends_with(end))
            && self.folder.as_ref().is_none_or(|folder| path::file_name(path::parent(file)) == folder)
    }
}

/// What follows the last dot, or the whole name. The catalog's schema keeps a star out of it.
fn extension(name: &str) -> &str {
    name.bytes().rposition(|byte| byte == b'.').map_or(name, |dot| &name[dot + 1..])
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn built_in() -> Ecosystems {
        #[derive(serde::Deserialize)]
        struct Catalog {
            entries: Vec<Ecosystem>,
        }
        Ecosystems::new(
            serde_yaml::from_str::<Catalog>(include_str!("../../../catalogs/ecosystems.yaml")).unwrap().entries,
        )
    }

    #[test]
    fn a_file_is_known_by_its_name_and_sometimes_its_folder() {
        let ecosystems = built_in();
        let of_file = |file| ecosystems.of_file(file).map(|(ecosystem, kind)| (ecosystem.name.as_str(), kind));
        assert_eq!(of_file("src/Web/Web.csproj"), Some(("nuget", FileKind::Manifest)));
        assert_eq!(of_file("Gemfile"), Some(("gem", FileKind::Manifest)));
        assert_eq!(of_file("infra/.terraform.lock.hcl"), Some(("terraform", FileKind::Lockfile)));
        assert_eq!(of_file("requirements/base.txt"), Some(("pypi", FileKind::Manifest)));
        for other in ["docs/base.txt", "MyGemfile", "pom.xml.bak", "pom.xml/readme", "csproj"] {
            assert_eq!(of_file(other), None, "{other}");
        }
    }

    #[test]
    fn an_install_folder_counts_by_its_whole_name_and_beside_a_project() {
        let own =
            ["api/composer.json", "api/my-vendor/a/composer.json", "services/vendor/go.mod", "vendor/a/composer.json"];
        let installed = ["api/vendor/a/b/composer.json", "env/lib/site-packages/a/setup.py"];
        let ecosystems = built_in();
        let found: Vec<&str> = ecosystems.own_files(own.into_iter().chain(installed)).iter().map(|one| one.0).collect();
        assert_eq!(found, own);
    }
}
