//! Text that is expanded in a script, where it becomes code.

use codegenie_sdk::Node;

use super::kinds::{TEMPLATE_EXPANSION, TEMPLATE_INJECTION};
use super::sightings::{Sightings, clipped};
use super::step::Step;
use super::value::Origin;
use crate::catalog::{Catalog, NameRole};
use crate::expressions;

/// What judging one origin costs, with the finding that it may give. One expression can have thousands.
const ORIGIN_WEIGHT: usize = 1024;

/// A file that `is_called` is also checked on its own, which finds all that is of the lesser kind.
pub(super) fn check(step: &Step<'_, '_>, is_called: bool, sightings: &mut Sightings) {
    for (number, script) in step.scripts().into_iter().enumerate() {
        check_script(step, number, script, is_called, sightings);
    }
}

fn check_script(step: &Step<'_, '_>, number: usize, script: &Node<'_>, is_called: bool, sightings: &mut Sightings) {
    let mut lines = None;
    for (index, found) in expressions::all_in(script.text().unwrap_or_default()).enumerate() {
        for origin in step.evaluator.expression(step.scope, found.inside).origins {
            if !step.evaluator.budget.spend(ORIGIN_WEIGHT) {
                return;
            }
            let (id, who) = if step.catalog.names(NameRole::OutsiderText).any(|pattern| origin.overlaps(pattern)) {
                (
                    TEMPLATE_INJECTION,
                    "an outsider who writes that text can run commands with the job's token and secrets",
                )
            } else if !is_called && is_insider_text(step.catalog, &origin) {
                (TEMPLATE_EXPANSION, "whoever sets that text can run commands in the job")
            } else {
                continue;
            };
            let (given, call_site) = match &origin.caller {
                Some(caller) => (format!(" from {}", caller.name), caller.site.as_str()),
                None => (String::new(), ""),
            };
            let text = format!("`{}`{given}", clipped(&origin.path.join(".")));
            let line = lines.get_or_insert_with(|| step.file.expression_lines(script))[index];
            let message = format!("{} expands {text} in a script, so {who}", step.part);
            let finding = step.file.finding(id, line, format!("{text} in {}", step.part), message);
            sightings.add_at(format!("{call_site}{} {number} {index}", step.site), finding);
        }
    }
}

fn is_insider_text(catalog: &Catalog, origin: &Origin) -> bool {
    let is_input = origin.path.iter().take(3).any(|key| matches!(key.as_str(), "inputs" | "client_payload"));
    let is_fixed = !is_input && origin.path.last().is_some_and(|field| catalog.has(NameRole::FixedField, field));
    !is_fixed && catalog.names(NameRole::InsiderText).any(|pattern| origin.overlaps(pattern))
}
