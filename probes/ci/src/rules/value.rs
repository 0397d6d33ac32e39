//! What an expression can yield, as far as the files tell.

use std::collections::BTreeSet;
use std::rc::Rc;

/// Stands for any key in a path, and for text that is known only when the workflow runs.
pub(super) const ANY: &str = "*";
/// How many spellings of a joined text are told apart.
pub(super) const MAX_SPELLINGS: usize = 64;

/// The keys that lead to a value, in lower case: `github`, `event`, `issue`, `title`.
pub(super) type Path = Vec<String>;

#[derive(Clone, Default)]
pub(super) struct Value {
    /// The texts that it can be.
    pub(super) texts: BTreeSet<String>,
    /// What it can hold of the data that GitHub supplies.
    pub(super) origins: BTreeSet<Origin>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Origin {
    pub(super) path: Path,
    /// Whether it is only a piece of the value, so that looking up a key doesn't narrow it.
    embedded: bool,
    /// Who handed it to the local action or workflow that has it now.
    pub(super) caller: Option<Caller>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Caller {
    /// Its job and file.
    pub(super) name: Rc<str>,
    /// What tells this call from others in that job.
    pub(super) site: String,
}

impl Value {
    pub(super) fn text(text: &str) -> Self {
        Self { texts: BTreeSet::from([text.to_owned()]), ..Self::default() }
    }

    pub(super) fn boolean() -> Self {
        Self::any_of(["true", "false"].map(Self::text))
    }

    pub(super) fn supplied(path: Path) -> Self {
        Self { origins: BTreeSet::from([Origin { path, embedded: false, caller: None }]), ..Self::text(ANY) }
    }

    pub(super) fn any_of(values: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for value in values {
            all.add(value);
        }
        all
    }

    pub(super) fn add(&mut self, other: Self) {
        self.texts.extend(other.texts);
        self.origins.extend(other.origins);
    }

    /// The pieces, one after another. Where they combine in too many ways, a piece's texts stand side by side.
    pub(super) fn joined(pieces: impl IntoIterator<Item = Self>) -> Self {
        let mut spellings = vec![String::new()];
        let mut origins = BTreeSet::new();
        for piece in pieces {
            let piece = piece.embedded();
            origins.extend(piece.origins);
            let endings = Vec::from_iter(piece.texts);
            if endings.len() > 1 && spellings.len() * endings.len() <= MAX_SPELLINGS {
                let longer = spellings.iter().flat_map(|start| endings.iter().map(move |end| format!("{start}{end}")));
                spellings = longer.collect();
            } else {
                let ending = endings.join(" ");
                for spelling in &mut spellings {
                    spelling.push_str(&ending);
                }
            }
        }
        Self { texts: spellings.into_iter().collect(), origins }
    }

    pub(super) fn embedded(self) -> Self {
        self.with_origins(|origin| origin.embedded = true)
    }

    /// What lies under these keys.
    pub(super) fn below(self, keys: &[String]) -> Self {
        self.with_origins(|origin| {
            if !origin.embedded {
                origin.path.extend_from_slice(keys);
            }
        })
    }

    /// The value as a called action or workflow has it.
    pub(super) fn handed_over(self, by: &Caller) -> Self {
        self.with_origins(|origin| match &mut origin.caller {
            Some(first) => first.site.push_str(&by.site),
            None => origin.caller = Some(by.clone()),
        })
    }

    /// Roughly the bytes that it takes.
    pub(super) fn weight(&self) -> usize {
        let keys = self.origins.iter().flat_map(|origin| &origin.path);
        let sites = self.origins.iter().filter_map(|origin| Some(&origin.caller.as_ref()?.site));
        self.texts.iter().chain(keys).chain(sites).map(|text| text.len() + 8).sum()
    }

    fn with_origins(self, edit: impl Fn(&mut Origin)) -> Self {
        let edited = self.origins.into_iter().map(|mut origin| {
            edit(&mut origin);
            origin
        });
        Self { texts: self.texts, origins: edited.collect() }
    }
}

impl Origin {
    /// Whether it is, holds or lies within what a dotted pattern names.
    pub(super) fn overlaps(&self, pattern: &str) -> bool {
        pattern.split('.').zip(&self.path).all(|(wanted, key)| wanted == key || wanted == ANY || key == ANY)
    }

    /// Whether it is or lies within what a dotted pattern names.
    pub(super) fn is_within(&self, pattern: &str) -> bool {
        self.overlaps(pattern) && pattern.split('.').count() <= self.path.len()
    }
}

pub(super) fn path(keys: &[&str]) -> Path {
    keys.iter().map(|key| key.to_ascii_lowercase()).collect()
}
