//! The `container_words` catalog, and what a path says by it.

use codegenie_facts::slices::purpose::Purpose;
use codegenie_sdk::{Host, Result, path};
use serde::Deserialize;

/// The catalog that a probe must declare to use [`Words`].
pub const CATALOG: &str = "container_words";

/// What a sign says. Of several that are equally plain, the greatest holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum Meaning {
    Development,
    Test,
    Devcontainer,
    Product,
}

impl Meaning {
    /// None for the product.
    pub fn purpose(self) -> Option<Purpose> {
        match self {
            Self::Development => Some(Purpose::Development),
            Self::Test => Some(Purpose::Test),
            Self::Devcontainer => Some(Purpose::Devcontainer),
            Self::Product => None,
        }
    }
}

/// Where a word stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// In a file's name.
    File,
    /// As a folder's whole name: `dev-portal` is a product.
    Folder,
    /// As a stage, a profile, or the value of a variable such as `NODE_ENV`.
    Setting,
    /// As a compose service's name.
    Service,
    /// As a folder of a mount's path.
    Mount,
    /// As a language whose files are no sign of a program.
    Language,
}

#[derive(Debug, Deserialize)]
struct Word {
    name: String,
    purpose: Meaning,
    #[serde(rename = "in", default = "usual_places")]
    places: Vec<Place>,
}

fn usual_places() -> Vec<Place> {
    vec![Place::File, Place::Folder, Place::Setting]
}

/// The catalog.
#[derive(Debug)]
pub struct Words(Vec<Word>);

impl Words {
    /// Reads it.
    pub fn load(host: &impl Host) -> Result<Self> {
        host.catalog_entries(CATALOG).map(Self)
    }

    /// What one word says, in any letter case.
    pub fn meaning(&self, place: Place, word: &str) -> Option<Meaning> {
        let known = self.0.iter().find(|known| known.name.eq_ignore_ascii_case(word) && known.places.contains(&place));
        known.map(|known| known.purpose)
    }

    /// What a file's name and folders say. `tests/compose.prod.yaml` is a test, and so is `dev/Dockerfile.test`.
    pub fn of_path(&self, file: &str) -> Option<Meaning> {
        let name = path::file_name(file).to_ascii_lowercase().replace("dockerfile", ".").replace("containerfile", ".");
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
        let of_name = words.filter_map(|word| self.meaning(Place::File, word)).max();
        let folders = path::parent(file).split('/').filter_map(|folder| self.meaning(Place::Folder, folder));
        let of_folders = folders.max_by_key(|meaning| meaning.purpose());
        match (of_folders, of_name) {
            (Some(Meaning::Devcontainer | Meaning::Test), _) => of_folders,
            _ => of_name.or(of_folders),
        }
    }
}
