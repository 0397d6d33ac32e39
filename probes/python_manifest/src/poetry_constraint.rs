//! One dependency as Poetry's own tables write it.

use codegenie_sdk::Node;

use crate::requirement::{Condition, Requirement, normalised};

pub(crate) fn requirement(name: &str, constraint: &Node<'_>) -> Requirement {
    let versions = constraint.text().or(constraint["version"].text());
    // Poetry also joins clauses with a space, so only a space beside punctuation can go.
    let tight = |text: &str| {
        text.split(',')
            .map(|clause| clause.trim().replace("= ", "=").replace("> ", ">").replace("< ", "<"))
            .collect::<Vec<_>>()
            .join(",")
    };
    let is_conditional = ["markers", "python", "platform"].iter().any(|key| constraint.get(key).is_some());
    Requirement {
        name: normalised(name),
        extras: constraint["extras"].items().iter().filter_map(Node::as_str).map(normalised).collect(),
        specifier: versions
            .map(tight)
            .or_else(|| ["git", "url", "path"].iter().find_map(|key| constraint[key].to_text())),
        condition: is_conditional.then(|| Condition::new(constraint["markers"].as_str(), constraint["python"].text())),
    }
}
