//! The changes that a user has looked at, and lets pass.

use std::collections::{HashMap, HashSet};

use codegenie_base::{Error, Result};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::change::Change;
use crate::id::is_id;

const BY_FLAG: &str = "given with --accept";

/// Leave for one change.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// The change's id.
    pub id: String,
    /// Why it may pass.
    pub reason: String,
    /// The last day on which it holds, in UTC.
    #[serde(default)]
    pub expires: Option<Date>,
}

/// An acceptance that let nothing pass.
#[derive(Clone, Debug, Serialize)]
pub struct Unused {
    /// As it was given.
    #[serde(flatten)]
    pub acceptance: Acceptance,
    /// Why not.
    pub cause: UnusedCause,
}

/// Why an acceptance let nothing pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum UnusedCause {
    /// Its last day is over.
    Expired,
    /// No change has its id.
    NoSuchChange,
}

/// Those of the flags and of a file.
#[derive(Debug, Default)]
pub struct Acceptances(Vec<Acceptance>);

impl Acceptances {
    /// Takes ids from the command line.
    pub fn of_ids(ids: &[String]) -> Result<Self> {
        let ids = ids.iter().map(|id| id.trim()).filter(|id| !id.is_empty());
        let one = |id: &str| {
            check_id(id)
                .map_err(|cause| Error::usage(cause).hint("`diff` prints one beside each change that fails"))?;
            Ok(Acceptance { id: id.to_owned(), reason: BY_FLAG.to_owned(), expires: None })
        };
        ids.map(one).collect::<Result<_>>().map(Self)
    }

    /// Adds the entries of a YAML file, which the user called `name`.
    pub fn add_file(&mut self, name: &str, text: &str) -> Result<()> {
        let invalid = |cause: String| {
            let error = Error::failed(format!("the accept file `{name}` is not valid")).because(cause);
            error.hint("it is a list of entries such as `- {id: ID, reason: TEXT, expires: 2030-01-31}`")
        };
        let entries: Option<Vec<Acceptance>> =
            serde_yaml::from_str(text).map_err(|error| invalid(error.to_string()))?;
        for entry in entries.into_iter().flatten() {
            check_id(&entry.id).map_err(invalid)?;
            if entry.reason.trim().is_empty() {
                return Err(invalid(format!("`{}` has no reason", entry.id)));
            }
            self.0.push(entry);
        }
        Ok(())
    }

    /// Lets the accepted changes pass, and gives the acceptances that had no effect.
    pub(crate) fn apply(&self, changes: &mut [Change], today: Date) -> Vec<Unused> {
        let is_expired = |one: &Acceptance| one.expires.is_some_and(|last| last < today);
        let valid: HashMap<&str, &Acceptance> =
            self.0.iter().filter(|one| !is_expired(one)).map(|one| (one.id.as_str(), one)).collect();
        let mut used = HashSet::new();
        for change in changes {
            if let Some(acceptance) = valid.get(change.id.as_str()) {
                change.fails = false;
                change.accepted = Some(acceptance.reason.clone());
                used.insert(&acceptance.id);
            }
        }
        let cause = |one| if is_expired(one) { UnusedCause::Expired } else { UnusedCause::NoSuchChange };
        let unused = self.0.iter().filter(|one| is_expired(one) || !used.contains(&one.id));
        unused.map(|one| Unused { acceptance: one.clone(), cause: cause(one) }).collect()
    }
}

impl Unused {
    /// Why it had no effect, for a person.
    pub fn explanation(&self) -> String {
        match (self.cause, self.acceptance.expires) {
            (UnusedCause::Expired, Some(last)) => format!("it expired on {last}"),
            _ => "no change has this id".to_owned(),
        }
    }
}

fn check_id(id: &str) -> Result<(), String> {
    if is_id(id) { Ok(()) } else { Err(format!("`{id:.80}` is not the id of a change")) }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::rules::SOURCE_CHANGED;

    const ID: &str = "0123456789abcdef";

    fn file(text: &str) -> Result<Acceptances> {
        let mut acceptances = Acceptances::default();
        acceptances.add_file("a.yaml", text).map(|()| acceptances)
    }

    #[test]
    fn an_entry_holds_through_its_last_day() {
        let acceptances = file(&format!("- {{id: {ID}, reason: ours, expires: 2030-01-31}}")).unwrap();
        for (today, causes) in [(date(2030, 1, 31), &[][..]), (date(2030, 2, 1), &[UnusedCause::Expired])] {
            let mut changes = [Change { id: ID.to_owned(), fails: true, ..Change::appeared(SOURCE_CHANGED, "a", "b") }];
            let unused = acceptances.apply(&mut changes, today);
            assert_eq!(unused.iter().map(|one| one.cause).collect::<Vec<_>>(), causes);
            assert_eq!(changes[0].fails, !causes.is_empty());
        }
    }

    #[test]
    fn an_entry_that_would_say_less_than_it_seems_to_is_refused() {
        assert!(file("# none yet\n").unwrap().0.is_empty());
        for (entry, cause) in [
            (format!("id: {ID}"), "missing field `reason`"),
            (format!("id: {ID}, reason: ' '"), "has no reason"),
            (format!("id: {ID}, reason: a, expire: 2030-01-31"), "unknown field `expire`"),
            (format!("id: {ID}, reason: a, expires: soon"), "expires"),
            ("id: '*', reason: a".to_owned(), "not the id"),
        ] {
            let error = file(&format!("- {{{entry}}}")).unwrap_err().to_string();
            assert!(error.contains("`a.yaml`") && error.contains(cause), "{error}");
        }
    }
}
