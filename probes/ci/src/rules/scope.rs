//! What `env`, `matrix`, `inputs` and outputs stand for at one place in a workflow.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Bound;

use super::value::{ANY, Caller, Path, Value};

/// How many keys of a path may lead to a name: `steps.build.outputs.version` has four.
pub(super) const MAX_KEYS: usize = 8;

/// The work that one workflow may still cost, roughly in bytes. Values that each repeat the one
/// before twice would otherwise fill any memory.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub(super) fn new(bytes: usize) -> Self {
        Self(Cell::new(bytes))
    }

    /// Gives whether any is left.
    pub(super) fn spend(&self, bytes: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(bytes));
        self.0.get() > 0
    }
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    outer: Option<&'a Scope<'a>>,
    pub(super) names: BTreeMap<Path, Value>,
    /// The contexts that it doesn't take from the outer scope.
    own_contexts: &'static [&'static str],
    /// Set if the outer scope is a caller's.
    caller: Option<Caller>,
}

impl<'a> Scope<'a> {
    pub(super) fn inner(&'a self) -> Self {
        Self { outer: Some(self), ..Self::default() }
    }

    /// A scope for the inputs of a local action, which shares its caller's environment and matrix.
    pub(super) fn for_action(&'a self) -> Self {
        Self { own_contexts: &["inputs", "steps"], ..self.inner() }
    }

    pub(super) fn called_by(&'a self, caller: Caller) -> Self {
        Self { caller: Some(caller), ..self.inner() }
    }

    /// Adds to what a name can stand for.
    pub(super) fn bind(&mut self, name: Path, value: Value) {
        self.names.entry(name).or_default().add(value);
    }

    /// What a path stands for, if the files tell.
    pub(super) fn find(&self, path: &[String], budget: &Budget) -> Option<Value> {
        let known = &path[..path.iter().take(MAX_KEYS).take_while(|key| *key != ANY).count()];
        let named = (1..=known.len()).filter_map(|length| {
            let (value, keys) = (self.names.get(&known[..length])?, &path[length..]);
            let weight = value.weight() + value.origins.len() * keys.iter().map(|key| key.len() + 8).sum::<usize>();
            budget.spend(weight).then(|| value.clone().below(keys))
        });

        // The path may name a whole object, or have a filter.
        let after = (Bound::Excluded(known), Bound::Unbounded);
        let under = self.names.range::<[String], _>(after).take_while(|(name, _)| name.starts_with(known));
        let members = under
            .take_while(|(_, value)| budget.spend(value.weight() + 8))
            .filter(|(name, _)| name.iter().zip(path).all(|(key, wanted)| key == wanted || wanted == ANY))
            .map(|(_, value)| value.clone().embedded());
        let is_own = path.first().is_some_and(|context| self.own_contexts.contains(&context.as_str()));
        let is_shadowed = known.len() > 1 && self.names.contains_key(&known[..2]);
        let outer = self.outer.filter(|_| !is_own && !is_shadowed).and_then(|outer| outer.find(path, budget));
        let outer = outer.map(|value| self.caller.iter().fold(value, Value::handed_over));
        let mut found = named.chain(members).chain(outer).peekable();
        found.peek().is_some().then(|| Value::any_of(found))
    }
}
