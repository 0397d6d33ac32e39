//! What Yarn 2 and later go by besides `package.json`: catalogs, and the dependencies that extensions add.

use std::collections::BTreeMap;

use codegenie_probe_common::package_json::{Catalogs, Table};
use codegenie_probe_common::{FastMap, optional};
use codegenie_sdk::{Context, Node, Repo, Report, Result, caps, path, yaml};
use nodejs_semver::Version;
use serde::Deserialize;

use crate::{reference, request};

pub(crate) const CATALOG: &str = "yarn_extensions";

/// Of one name in one file. Each is tried for each entry of that name.
const MAX_TRIED: usize = 64;

/// Reads each `.yarnrc.yml` once, however many projects lie below it.
pub(crate) struct YarnSettings {
    built_in: Settings,
    by_folder: BTreeMap<String, Settings>,
}

#[derive(Default)]
struct Settings {
    catalogs: Catalogs,
    /// By the name of the package that they extend.
    extensions: FastMap<String, Vec<Extension>>,
}

#[derive(Deserialize)]
struct Extension {
    /// `name@range`
    #[serde(rename = "name")]
    selector: String,
    dependencies: Table,
}

/// The settings of one project: those of its folder, of each folder above, and last Yarn's own.
pub(crate) struct InEffect<'a>(Vec<&'a Settings>);

impl YarnSettings {
    pub(crate) fn load(context: &impl Context) -> Result<Self> {
        let built_in = Settings::new(Catalogs::default(), context.catalog_entries(CATALOG)?);
        Ok(Self { built_in, by_folder: BTreeMap::new() })
    }

    pub(crate) fn of(&mut self, repo: &impl Repo, report: &mut Report, folder: &str) -> InEffect<'_> {
        for above in path::ancestors(folder) {
            self.by_folder.entry(above.to_owned()).or_insert_with(|| Settings::read(repo, report, above));
        }
        let files = path::ancestors(folder).filter_map(|above| self.by_folder.get(above));
        InEffect(files.chain([&self.built_in]).collect())
    }
}

impl Settings {
    fn new(catalogs: Catalogs, all: Vec<Extension>) -> Self {
        let mut extensions = FastMap::<_, Vec<_>>::default();
        for extension in all {
            extensions.entry(reference::split(&extension.selector).0.to_owned()).or_default().push(extension);
        }
        Self { catalogs, extensions }
    }

    fn read(repo: &impl Repo, report: &mut Report, folder: &str) -> Self {
        let file = path::join(folder, ".yarnrc.yml");
        let read = optional(repo.read_text(&file, caps::FILE)).and_then(|text| {
            let text = text.unwrap_or_default();
            let root = yaml::parse(&text)?;
            Ok(Self::new(Catalogs::of(&[&root]), root["packageExtensions"].entries().map(Extension::read).collect()))
        });
        report.accept("yarnrc", &file, read).unwrap_or_default()
    }
}

impl Extension {
    fn read((selector, fields): (&str, &Node<'_>)) -> Self {
        let ranges = fields["dependencies"].entries();
        let dependencies = ranges.filter_map(|(name, range)| Some((name.to_owned(), range.to_text()?))).collect();
        Self { selector: selector.to_owned(), dependencies }
    }

    fn applies_to(&self, version: &str) -> bool {
        let both = request::range(reference::split(&self.selector).1).zip(Version::parse(version).ok());
        both.is_none_or(|(range, version)| range.satisfies_with_prerelease(&version, true))
    }
}

impl InEffect<'_> {
    /// Those of the project's own folder.
    pub(crate) fn catalogs(&self) -> Catalogs {
        self.0.first().map(|settings| settings.catalogs.clone()).unwrap_or_default()
    }

    /// The name and range of each dependency that is added to a package, if it has none of that name.
    pub(crate) fn added_to(&self, name: &str, version: &str) -> impl Iterator<Item = (&String, &String)> {
        let named = self.0.iter().filter_map(move |settings| settings.extensions.get(name));
        let tried = named.flat_map(|extensions| extensions.iter().take(MAX_TRIED));
        tried.filter(move |extension| extension.applies_to(version)).flat_map(|extension| &extension.dependencies)
    }
}
