//! Answers one probe's questions, under its grants. The same code serves a run and the replay of
//! a cached one, so the two can't drift apart.

use std::collections::BTreeMap;
use std::sync::Arc;

use codegenie_config::Catalogs;
use codegenie_document::{FileKind, ProbeName, UnreadFile};
use codegenie_facts::not_read;
use codegenie_repo::{Content, Globs, ReadError, Repo, RepoPath};
use codegenie_sanitize::Sanitizer;
use codegenie_sdk::{Refusal, RefusalKind, text};
use serde::{Deserialize, Serialize};

use crate::grants;
use crate::memo::Memo;
use crate::not_read::NotRead;
use crate::plan::Planned;
use crate::tools::Tools;

/// No probe reads a larger file, whatever cap it passes.
const READ_CEILING: u64 = 64 << 20;

/// What all probes of one run share.
pub(crate) struct Sources {
    pub(crate) repo: Repo,
    /// The digest of the whole file set.
    pub(crate) listing: String,
    pub(crate) catalogs: Arc<Catalogs>,
    pub(crate) sanitizer: Sanitizer,
    pub(crate) memo: Memo,
    pub(crate) not_read: NotRead,
    /// None under `--no-exec`.
    pub(crate) tools: Option<Arc<Tools>>,
}

impl Sources {
    /// Whether a probe is to run here.
    pub(crate) fn calls_for(&self, planned: &Planned) -> bool {
        planned.selected
            && self.repo.matching(&planned.applies_when).next().is_some()
            && (!planned.manifest().follows_graphs() || self.not_read.has_lockfile(&self.repo))
    }

    pub(crate) fn unread_files(&self) -> &[UnreadFile] {
        self.not_read.files(&self.repo, &self.sanitizer)
    }
}

/// One call of an import.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Question {
    Files(Vec<String>),
    Read(String, u64),
    Slice(String),
    Catalog(String),
    ToolVersion(String),
    Config,
}

impl Question {
    /// The text in it that the probe chose.
    pub(crate) fn words(&self) -> &[String] {
        match self {
            Self::Files(globs) => globs,
            Self::Read(word, _) | Self::Slice(word) | Self::Catalog(word) | Self::ToolVersion(word) => {
                std::slice::from_ref(word)
            }
            Self::Config => &[],
        }
    }
}

/// All that a result depends on.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Transcript {
    /// That of the [`Sources`] that gave the answers.
    pub(crate) listing: String,
    /// The distinct ones in the order asked, each with its answer's digest in hex.
    pub(crate) questions: Vec<(Question, String)>,
}

/// Whatever an import returns.
pub(crate) trait Answer {
    fn digest(&self) -> blake3::Hash;
}

impl Answer for Content {
    fn digest(&self) -> blake3::Hash {
        self.digest
    }
}

impl Answer for Arc<str> {
    fn digest(&self) -> blake3::Hash {
        blake3::hash(self.as_bytes())
    }
}

impl Answer for Vec<&str> {
    fn digest(&self) -> blake3::Hash {
        blake3::hash(self.join("\0").as_bytes())
    }
}

// An absent or refused answer is hashed in another domain, so that no file's content can equal it.
impl<T: Answer> Answer for Option<T> {
    fn digest(&self) -> blake3::Hash {
        self.as_ref().map_or(blake3::Hash::from_bytes([0; 32]), T::digest)
    }
}

impl<T: Answer> Answer for Result<T, Refusal> {
    fn digest(&self) -> blake3::Hash {
        let refused = |refusal: &Refusal| blake3::keyed_hash(&[0; 32], format!("{refusal:?}").as_bytes());
        self.as_ref().map_or_else(refused, T::digest)
    }
}

/// One probe's view of the world.
pub(crate) struct Answers {
    pub(crate) sources: Arc<Sources>,
    pub(crate) planned: Arc<Planned>,
    /// Of the probes that it requires.
    pub(crate) slices: BTreeMap<ProbeName, Arc<str>>,
}

impl Answers {
    /// Whether each question gets the same answer today. Globs match what they did while the file set is the same.
    pub(crate) fn repeat(&self, transcript: &Transcript) -> bool {
        let has_same_files = transcript.listing == self.sources.listing;
        transcript.questions.iter().all(|(question, digest)| {
            (has_same_files && matches!(question, Question::Files(_)))
                || self.digest(question).to_hex().as_str() == digest
        })
    }

    fn digest(&self, question: &Question) -> blake3::Hash {
        match question {
            Question::Files(globs) => self.files(globs).digest(),
            Question::Read(path, max_bytes) => self.read(path, *max_bytes).digest(),
            Question::Slice(probe) => self.slice(probe).digest(),
            Question::Catalog(name) => self.catalog(name).digest(),
            Question::ToolVersion(tool) => self.tool_version(tool).digest(),
            Question::Config => self.config().digest(),
        }
    }

    pub(crate) fn files(&self, globs: &[String]) -> Result<Vec<&str>, Refusal> {
        let globs = Globs::new(globs).map_err(|error| Refusal::new(RefusalKind::Malformed, error.to_string()))?;
        Ok(self.sources.repo.matching(&globs).collect())
    }

    pub(crate) fn read(&self, path: &str, max_bytes: u64) -> Result<Content, Refusal> {
        let checked = RepoPath::new(path).map_err(|error| Refusal::new(RefusalKind::NotGranted, error.to_string()))?;
        let read =
            self.sources.repo.read(&checked, max_bytes.min(READ_CEILING), |path| self.planned.grants.access(path));
        read.map_err(|error| self.refusal(path, &error))
    }

    /// It follows from `content` alone, so to have read that is all that a result depends on.
    pub(crate) fn json(&self, path: &str, content: &Content) -> Result<Arc<str>, Refusal> {
        let (json, hit) = self.sources.memo.compact(content);
        let event = if hit { "probe.memo.hit" } else { "probe.memo.miss" };
        tracing::info!(event, path = %self.sources.sanitizer.text(path), parser_kind = "json");
        json
    }

    pub(crate) fn slice(&self, probe: &str) -> Option<Arc<str>> {
        self.slices.iter().find(|(name, _)| name.as_str() == probe).map(|(_, slice)| Arc::clone(slice))
    }

    pub(crate) fn catalog(&self, name: &str) -> Option<Arc<str>> {
        let declared = self.planned.manifest().catalogs.iter().find(|declared| *declared == name)?;
        if declared == not_read::LOCKFILES {
            let lockfiles = self.sources.unread_files().iter().filter(|file| file.kind == FileKind::Lockfile);
            let catalog = serde_json::json!({"catalog_version": 1, "entries": lockfiles.collect::<Vec<_>>()});
            return Some(catalog.to_string().into());
        }
        self.sources.catalogs.get(declared).map(Arc::from)
    }

    pub(crate) fn tool_version(&self, tool: &str) -> Option<Arc<str>> {
        let declared = self.planned.manifest().tools.iter().find(|declared| *declared == tool)?;
        self.sources.tools.as_ref()?.version(declared).map(Arc::from)
    }

    pub(crate) fn config(&self) -> Arc<str> {
        Arc::clone(&self.planned.config)
    }

    /// Whether one of `files` is read by a default grant, and may hold a credential.
    pub(crate) fn has_credentials<'a>(&self, files: impl Iterator<Item = &'a String>) -> bool {
        let holds = |file: &String| {
            let text = self.read(file, READ_CEILING).map(|content| text::decode(content.bytes.to_vec()));
            text.is_ok_and(|text| grants::may_hold_credentials(&text))
        };
        !grants::default_grants(self.planned.manifest()).is_empty()
            && files.filter(|file| self.sources.not_read.is_sensitive(file)).any(holds)
    }

    fn refusal(&self, path: &str, error: &ReadError) -> Refusal {
        let kind = match error {
            ReadError::NotFound => RefusalKind::NotFound,
            ReadError::NotGranted => return Refusal::new(RefusalKind::NotGranted, self.missing_grant(path)),
            ReadError::NotAFile => RefusalKind::NotAFile,
            ReadError::SymlinkRefused => RefusalKind::SymlinkRefused,
            ReadError::TooLarge { .. } => RefusalKind::SizeCapExceeded,
            ReadError::Changed | ReadError::ObjectMissing | ReadError::Unreadable(_) => RefusalKind::Unreadable,
        };
        Refusal::new(kind, error.to_string())
    }

    fn missing_grant(&self, path: &str) -> String {
        let glob = Globs::escape(path);
        if self.planned.grants.withholds(path) {
            format!("it may hold secrets; only the user can allow it, with \"{glob}\" in the probe's `grants`")
        } else if self.planned.manifest().name.is_built_in() {
            format!("the probe does not read files of this name; allow it with \"{glob}\" in the probe's `grants`")
        } else {
            format!("the probe did not ask to read it; add \"{glob}\" to `reads` in its manifest")
        }
    }
}
