//! Puts a workflow's or an action's inputs, environment and matrix in scope.

use codegenie_sdk::Node;

use super::evaluate::Evaluator;
use super::scope::Scope;
use super::value::{ANY, Value, path};

impl Evaluator {
    /// Binds the members of `node` under `context`, as they are in the scope so far.
    pub(super) fn bind(&self, scope: &mut Scope<'_>, context: &str, node: &Node<'_>) {
        for (name, value) in self.members(scope, path(&[context]), node) {
            scope.bind(name, value);
        }
    }

    pub(super) fn bind_matrix(&self, scope: &mut Scope<'_>, matrix: &Node<'_>) {
        let axes = matrix.entries().filter(|(key, _)| !matches!(*key, "include" | "exclude"));
        let mut members: Vec<_> =
            axes.flat_map(|(key, axis)| self.members(scope, path(&["matrix", key]), axis)).collect();
        members.extend(self.members(scope, path(&["matrix"]), &matrix["include"]));
        if matrix.text().is_some() {
            members.extend(self.members(scope, path(&["matrix"]), matrix));
        }
        for (name, value) in members {
            scope.bind(name, value);
        }
    }

    /// Binds the `declared` inputs that a caller has not `given`.
    /// Without a known caller, one can be any text of its type.
    pub(super) fn bind_inputs(&self, scope: &mut Scope<'_>, declared: &Node<'_>, given: Option<&Scope<'_>>) {
        for (name, input) in declared.entries() {
            let own = path(&["inputs", name]);
            if !self.budget.spend(name.len() + 8) || given.is_some_and(|given| given.names.contains_key(&own)) {
                continue;
            }
            let mut value = self.scalar(scope, &input["default"]);
            if given.is_none() {
                value.add(match input["type"].as_str() {
                    Some("boolean") => Value::boolean(),
                    Some("number") => Value::text(ANY),
                    Some("choice") => {
                        Value::any_of(input["options"].items().iter().filter_map(Node::text).map(Value::text))
                    }
                    _ => Value::supplied(own.clone()),
                });
            }
            scope.bind(own, value);
        }
    }
}
