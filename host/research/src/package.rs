//! One package while it is being researched: its record, and the sources and warnings that go with it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use codegenie_document::Ecosystem;
use serde::{Deserialize, Serialize};

use crate::fetch::{Failure, Fetched};
use crate::manifest::{
    Authority, Code, Identity, Kind, Metadata, Package, Source, SourceStatus, Status, Trust, Warning,
};
use crate::protocol::label;
use crate::requests::PackageRequest;

pub(crate) struct Researched {
    pub(crate) ecosystem: Arc<Ecosystem>,
    pub(crate) record: Package,
    pub(crate) sources: Vec<Source>,
    pub(crate) warnings: Vec<Warning>,
    /// By version, as the registry writes it.
    pub(crate) details: BTreeMap<String, Details>,
    /// How each request to its registry ended.
    pub(crate) replies: Vec<Option<Failure>>,
}

/// What is stored of every version, and written only for those in use.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) license: Option<String>,
    /// Why it is deprecated or yanked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) runtime: Option<String>,
}

/// What belongs to many packages.
#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) sources: Vec<Source>,
    pub(crate) warnings: Vec<Warning>,
}

impl Source {
    /// A publisher's word, not yet checked.
    pub(crate) fn new(id: String, kind: Kind, url: String, supports: &[&'static str]) -> Self {
        Self {
            id,
            kind,
            authority: if kind == Kind::Registry {
                Authority::RegistryAuthoritative
            } else {
                Authority::PublisherProvided
            },
            trust: Trust::Publisher,
            evidence_source_ids: BTreeSet::new(),
            url,
            api_url: None,
            status: SourceStatus::Unverified,
            supports: supports.to_vec(),
            discovered_from: None,
            snapshot: None,
            conflicts_with: BTreeSet::new(),
            feed: None,
        }
    }

    pub(crate) fn record<T>(&mut self, fetched: &Fetched<T>) {
        (self.status, self.snapshot) = (fetched.status(), fetched.snapshot.clone());
    }
}

impl Failure {
    /// `who` is the server, as the subject of a sentence.
    pub(crate) fn warning(&self, who: &str) -> Warning {
        let (code, what, retryable) = match self {
            Self::Offline => (Code::OfflineCacheMiss, "has no stored reply, and this run is offline".to_owned(), true),
            Self::Silent(how) => (Code::RegistryUnavailable, (*how).to_owned(), true),
            Self::Broken(how) => (Code::RegistryUnavailable, how.clone(), true),
            Self::RateLimited => (Code::RegistryRateLimited, "takes no more requests for now".to_owned(), true),
            Self::Refused(status) => {
                (Code::RegistryUnavailable, format!("answered {status}, so it wants other credentials"), false)
            }
            Self::Invalid(how) => (Code::RegistryResponseInvalid, how.clone(), false),
        };
        Warning { package_id: None, code, source_id: None, message: format!("{who} {what}"), retryable }
    }
}

/// What to say of a reply that failed, or is stale, or both.
pub(crate) fn warnings<T>(fetched: &Fetched<T>, who: &str) -> Vec<Warning> {
    let failure =
        fetched.failure.as_ref().filter(|failure| **failure != Failure::Offline || fetched.snapshot.is_none());
    let expired = fetched.is_stale().then(|| Warning {
        package_id: None,
        code: Code::CacheExpired,
        source_id: None,
        message: format!("an expired reply of {who} is used"),
        retryable: true,
    });
    let incomplete = fetched.lacks_details.then(|| Warning {
        package_id: None,
        code: Code::StoredReplyIncomplete,
        source_id: None,
        message: format!(
            "an earlier release stored the reply of {who}, without each version's licence, reason and runtime"
        ),
        retryable: true,
    });
    failure.map(|failure| failure.warning(who)).into_iter().chain(expired).chain(incomplete).collect()
}

impl Researched {
    /// It is `unavailable` until a registry answers.
    pub(crate) fn new(request: &PackageRequest) -> Self {
        let record = Package {
            id: request.id.clone(),
            ecosystem: label(&request.ecosystem).to_owned(),
            status: Status::Unavailable,
            identity: Identity {
                declared_names: request.occurrences.iter().map(|one| one.declared_name.clone()).collect(),
                normalized_name: request.name.clone(),
                registry: request.ecosystem.name.clone(),
                ..Identity::default()
            },
            occurrences: request.occurrences.clone(),
            metadata: Metadata::default(),
            latest: None,
            target: None,
            in_use: Vec::new(),
            dist_tags: Default::default(),
            release_index: Vec::new(),
            source_ids: BTreeSet::new(),
            warning_codes: BTreeSet::new(),
        };
        Self {
            ecosystem: Arc::clone(&request.ecosystem),
            record,
            sources: Vec::new(),
            warnings: Vec::new(),
            details: BTreeMap::new(),
            replies: Vec::new(),
        }
    }

    pub(crate) fn source_id(&self, role: &str) -> String {
        format!("{}:{role}", self.record.id)
    }

    /// A cause that no later run will mend by itself.
    pub(crate) fn warn(&mut self, code: Code, source_id: Option<&str>, message: impl Into<String>) {
        let warning = Warning { package_id: None, code, source_id: None, message: message.into(), retryable: false };
        self.adopt([warning], source_id);
    }

    pub(crate) fn adopt(&mut self, warnings: impl IntoIterator<Item = Warning>, source_id: Option<&str>) {
        let (package_id, source_id) = (Some(self.record.id.clone()), source_id.map(str::to_owned));
        self.warnings.extend(warnings.into_iter().map(|one| Warning {
            package_id: package_id.clone(),
            source_id: source_id.clone(),
            ..one
        }));
    }

    /// Adds a registry's reply as a source, with its warnings, and gives the source's id.
    pub(crate) fn add_reply<T>(
        &mut self,
        role: &str,
        who: &str,
        supports: &[&'static str],
        fetched: &Fetched<T>,
    ) -> String {
        let mut source = Source::new(self.source_id(role), Kind::Registry, fetched.final_url.clone(), supports);
        source.record(fetched);
        self.adopt(warnings(fetched, who), Some(&source.id));
        self.replies.extend(fetched.was_sent.then(|| fetched.failure.clone()));
        self.sources.push(source);
        self.source_id(role)
    }

    pub(crate) fn not_found(&mut self, source_id: &str, message: &str) {
        self.record.status = Status::NotFound;
        self.warn(Code::PackageNotFound, Some(source_id), message);
    }

    /// The source of the one repository that its publisher names.
    pub(crate) fn repository(&mut self) -> Option<&mut Source> {
        self.sources.iter_mut().find(|source| source.kind == Kind::SourceRepository && source.conflicts_with.is_empty())
    }
}
