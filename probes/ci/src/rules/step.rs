//! One step, as the rules see it.

use codegenie_sdk::Node;

use super::evaluate::Evaluator;
use super::file::File;
use super::scope::Scope;
use super::value::Value;
use crate::catalog::{Action, ActionRole, Catalog};

pub(super) struct Step<'s, 'a> {
    pub(super) file: &'a File<'a>,
    /// Its job, or its action.
    pub(super) part: &'s str,
    pub(super) node: &'a Node<'a>,
    /// What tells it from the file's other steps.
    pub(super) site: &'s str,
    /// The remote action that it uses, in one spelling, or nothing.
    pub(super) action: String,
    pub(super) scope: &'s Scope<'s>,
    pub(super) evaluator: &'s Evaluator,
    pub(super) catalog: &'a Catalog,
}

impl<'a> Step<'_, 'a> {
    /// What the catalog has on its action.
    pub(super) fn entries(&self, role: ActionRole) -> impl Iterator<Item = &Action> {
        self.catalog.entries_for(role, &self.action)
    }

    /// The inputs that a catalog's entry names.
    pub(super) fn inputs(&self, entry: &Action) -> impl Iterator<Item = &'a Node<'a>> {
        entry.inputs.iter().filter_map(|name| self.input(name))
    }

    pub(super) fn input(&self, name: &str) -> Option<&'a Node<'a>> {
        self.node["with"].entries().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, input)| input)
    }

    pub(super) fn value(&self, scalar: &Node<'_>) -> Value {
        self.evaluator.scalar(self.scope, scalar)
    }

    /// Whether an input can be anything but empty or false.
    pub(super) fn is_on(&self, input: &Node<'_>) -> bool {
        self.value(input).texts.iter().any(|text| !text.is_empty() && !text.eq_ignore_ascii_case("false"))
    }

    /// Its scalars that are run as code.
    pub(super) fn scripts(&self) -> Vec<&'a Node<'a>> {
        let own = ["run", "shell"].into_iter().filter_map(|key| self.node.get(key));
        let handed = self.entries(ActionRole::RunsCode).flat_map(|entry| self.inputs(entry));
        // An image's arguments are code when they are those of `sh -c`.
        let is_image = self.node["uses"].as_str().is_some_and(crate::steps::is_image);
        let has_script = |args: &&Node<'_>| args.text().is_some_and(|args| args.split(' ').any(|word| word == "-c"));
        let arguments = self.input("args").filter(|_| is_image).filter(has_script);
        own.chain(handed).chain(arguments).collect()
    }
}
