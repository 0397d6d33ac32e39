//! Works out what an expression can yield.

use std::cell::Cell;

use codegenie_sdk::{Node, json};

use super::scope::{Budget, MAX_KEYS, Scope};
use super::value::{ANY, MAX_SPELLINGS, Path, Value, path};
use crate::expressions::{self, Expression};

pub(super) struct Evaluator {
    pub(super) budget: Budget,
    /// Set when an expression doesn't parse, until that is reported.
    pub(super) met_bad_syntax: Cell<bool>,
}

impl Evaluator {
    /// A scalar, with the expressions in it expanded.
    pub(super) fn scalar(&self, scope: &Scope<'_>, node: &Node<'_>) -> Value {
        node.text().map(|text| self.template(scope, text)).unwrap_or_default()
    }

    pub(super) fn template(&self, scope: &Scope<'_>, text: &str) -> Value {
        if !self.budget.spend(text.len() + 8) {
            return Value::default();
        }
        let mut pieces = Vec::new();
        let mut rest = text;
        for found in expressions::all_in(text) {
            let value = self.expression(scope, found.inside);
            if pieces.is_empty() && found.before.trim().is_empty() && found.after.trim().is_empty() {
                return value;
            }
            pieces.extend([Value::text(found.before), value]);
            rest = found.after;
        }
        pieces.push(Value::text(rest));
        self.joined(pieces)
    }

    /// The inside of a `${{ … }}`.
    pub(super) fn expression(&self, scope: &Scope<'_>, text: &str) -> Value {
        let parsed = Expression::parse(text);
        self.met_bad_syntax.set(self.met_bad_syntax.get() || parsed.is_none());
        parsed.map(|parsed| self.value(scope, &parsed)).unwrap_or_default()
    }

    /// Each scalar below `node`, under `name` and the keys that lead to it. A list's items share one name.
    pub(super) fn members(&self, scope: &Scope<'_>, name: Path, node: &Node<'_>) -> Vec<(Path, Value)> {
        let mut found = Vec::new();
        self.collect_members(scope, &name, node, &mut found);
        found
    }

    fn collect_members(&self, scope: &Scope<'_>, name: &Path, node: &Node<'_>, found: &mut Vec<(Path, Value)>) {
        if !self.budget.spend(name.iter().map(|key| key.len() + 8).sum()) {
            return;
        }
        if !node.is_list() && !node.is_map() && !node.is_null() {
            found.push((name.clone(), self.scalar(scope, node)));
        }
        for item in node.items() {
            self.collect_members(scope, name, item, found);
        }
        for (key, member) in node.entries() {
            let longer = name.iter().cloned().chain(path(&[key])).take(MAX_KEYS).collect();
            self.collect_members(scope, &longer, member, found);
        }
    }

    fn value(&self, scope: &Scope<'_>, expression: &Expression) -> Value {
        match expression {
            Expression::Literal(text) => Value::text(text),
            Expression::Boolean => Value::boolean(),
            Expression::Context(name) => self.context(scope, vec![name.clone()]),
            Expression::AnyOf(operands) => Value::any_of(operands.iter().map(|operand| self.value(scope, operand))),
            Expression::Call(function, arguments) => self.call(scope, function, arguments),
            Expression::Lookup(start, keys) => {
                let keys: Path = keys.iter().take(2 * MAX_KEYS).map(|key| self.key(scope, key)).collect();
                if let Expression::Context(name) = &**start {
                    return self.context(scope, [name.clone()].into_iter().chain(keys).collect());
                }
                let start = self.value(scope, start);
                let weight = start.origins.len() * keys.iter().map(|key| key.len() + 8).sum::<usize>();
                if self.budget.spend(weight) { start.below(&keys) } else { Value::default() }
            }
        }
    }

    /// A position in a list, or a key that is not known beforehand, can be any.
    fn key(&self, scope: &Scope<'_>, key: &Expression) -> String {
        let mut texts = self.value(scope, key).texts;
        let only = texts.pop_first().filter(|_| texts.is_empty());
        let name = only.filter(|name| !name.contains(ANY) && name.parse::<f64>().is_err());
        name.map_or(ANY.to_owned(), |name| name.to_ascii_lowercase())
    }

    fn context(&self, scope: &Scope<'_>, path: Path) -> Value {
        scope.find(&path, &self.budget).unwrap_or_else(|| Value::supplied(path))
    }

    fn call(&self, scope: &Scope<'_>, function: &str, arguments: &[Expression]) -> Value {
        let values = arguments.iter().map(|argument| self.value(scope, argument));
        match function {
            "contains" | "startswith" | "endswith" | "success" | "failure" | "cancelled" | "always" => Value::boolean(),
            "hashfiles" => Value::text(ANY),
            "tojson" => Value::any_of(values),
            "fromjson" => from_json(Value::any_of(values)),
            "format" => self.format(&values.collect::<Vec<_>>()),
            // Conditions and results take turns, and the default comes last.
            "case" => {
                let results = values.enumerate().filter(|(at, _)| at % 2 == 1 || at + 1 == arguments.len());
                Value::any_of(results.map(|(_, result)| result))
            }
            _ => Value::any_of(values).embedded(),
        }
    }

    fn format(&self, values: &[Value]) -> Value {
        let Some((template, arguments)) = values.split_first() else { return Value::default() };
        let text = template.texts.first().filter(|_| template.texts.len() == 1 && template.origins.is_empty());
        let Some(text) = text.filter(|text| !text.contains(ANY)) else {
            return Value::any_of(values.iter().cloned()).embedded();
        };
        let mut parts = text.split('{');
        let mut pieces = Vec::from_iter(parts.next().map(Value::text));
        for part in parts {
            let slot = part.split_once('}').and_then(|(slot, after)| {
                Some((arguments.get(slot.split(':').next()?.parse::<usize>().ok()?)?, after))
            });
            match slot {
                Some((argument, _)) if !self.budget.spend(argument.weight()) => break,
                Some((argument, after)) => pieces.extend([argument.clone(), Value::text(after)]),
                None => pieces.push(Value::text(&format!("{{{part}"))),
            }
        }
        self.joined(pieces)
    }

    fn joined(&self, pieces: Vec<Value>) -> Value {
        let spellings = pieces.iter().fold(1usize, |count, piece| count.saturating_mul(piece.texts.len().max(1)));
        let weight = pieces.iter().map(Value::weight).sum::<usize>().saturating_mul(spellings.min(MAX_SPELLINGS));
        if self.budget.spend(weight) { Value::joined(pieces) } else { Value::default() }
    }
}

/// Opens texts that are JSON into the scalars that they hold.
fn from_json(value: Value) -> Value {
    fn collect(node: &Node<'_>, scalars: &mut Vec<String>) {
        scalars.extend(node.to_text());
        for inner in node.items().iter().chain(node.entries().map(|(_, member)| member)) {
            collect(inner, scalars);
        }
    }
    let mut scalars = Vec::new();
    for text in &value.texts {
        match json::parse(text) {
            Ok(root) => collect(&root, &mut scalars),
            Err(_) => scalars.push(text.clone()),
        }
    }
    Value { texts: scalars.into_iter().collect(), ..value }
}
