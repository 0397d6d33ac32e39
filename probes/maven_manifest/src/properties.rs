//! Fills in `${properties}`, as one POM sees them.

use codegenie_probe_common::xml::Budget;
use codegenie_probe_common::{has_marker, split_at_marker};
use codegenie_sdk::text::excerpt;
use codegenie_sdk::{Refusal, RefusalKind};

use crate::pom::{Coordinates, Key, Pom};

/// How many properties one value may go through, and how long it may get. A loop meets the first.
const MAX_REFERENCES: usize = 128;
const MAX_BYTES: usize = 4096;

/// A POM, then its parents from the nearest up.
#[derive(Debug)]
pub struct Lineage<'a>(pub Vec<&'a Pom>);

pub fn has_reference(text: &str) -> bool {
    has_marker(text, "${")
}

impl<'a> Lineage<'a> {
    /// `text` with its properties filled in. One that the repository does not define stays as written.
    pub fn expand(&self, budget: &mut Budget, text: &str) -> Result<String, Refusal> {
        let mut expanded = String::new();
        let mut pending = vec![text];
        let mut references = 0;
        while let Some(piece) = pending.pop() {
            if references > MAX_REFERENCES || expanded.len() + piece.len() > MAX_BYTES {
                let start = excerpt(text);
                let message = format!("the properties in `{start}` loop or expand too far");
                return Err(Refusal::new(RefusalKind::DepthCapExceeded, message));
            }
            budget.spend(piece.len())?;
            let reference =
                split_at_marker(piece, "${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
            let Some((before, (name, after))) = reference else {
                expanded.push_str(piece);
                continue;
            };
            references += 1;
            pending.push(after);
            match self.value(name) {
                Some(value) => {
                    expanded.push_str(before);
                    pending.push(value);
                }
                None => expanded.push_str(&piece[..piece.len() - after.len()]),
            }
        }
        Ok(expanded)
    }

    pub fn expand_key(&self, budget: &mut Budget, key: &Key) -> Result<Key, Refusal> {
        Ok(Key {
            group: self.expand(budget, &key.group)?,
            artifact: self.expand(budget, &key.artifact)?,
            kind: self.expand(budget, &key.kind)?,
            classifier: self.expand(budget, &key.classifier)?,
        })
    }

    pub fn expand_coordinates(&self, budget: &mut Budget, written: &Coordinates) -> Result<Coordinates, Refusal> {
        Ok(Coordinates {
            group: self.expand(budget, &written.group)?,
            artifact: self.expand(budget, &written.artifact)?,
            version: self.expand(budget, &written.version)?,
        })
    }

    /// In Maven's order: a field of the model with a prefix, a property, a field without one.
    fn value(&self, name: &str) -> Option<&'a str> {
        let prefixed = name.strip_prefix("project.").or_else(|| name.strip_prefix("pom."));
        let property = || self.0.iter().find_map(|pom| pom.properties.get(name)).map(String::as_str);
        prefixed.and_then(|field| self.field(field)).or_else(property).or_else(|| self.field(name))
    }

    fn field(&self, name: &str) -> Option<&'a str> {
        let pom = *self.0.first()?;
        let (coordinates, part) = match name.strip_prefix("parent.") {
            Some(part) => (&pom.parent.as_ref()?.coordinates, part),
            None => (&pom.coordinates, name),
        };
        let value = match part {
            "groupId" => &coordinates.group,
            "artifactId" => &coordinates.artifact,
            "version" => &coordinates.version,
            _ => return None,
        };
        Some(value.as_str()).filter(|value| !value.is_empty())
    }
}
