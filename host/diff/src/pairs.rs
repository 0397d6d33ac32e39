//! Lines up what the base has with what the head has.

use std::collections::{BTreeMap, BTreeSet};

/// Each key of either map, with its value in both.
pub(crate) fn aligned<'m, K: Ord, V>(
    old: &'m BTreeMap<K, V>,
    new: &'m BTreeMap<K, V>,
) -> impl Iterator<Item = (&'m K, Option<&'m V>, Option<&'m V>)> {
    let keys: BTreeSet<&K> = old.keys().chain(new.keys()).collect();
    keys.into_iter().map(|key| (key, old.get(key), new.get(key)))
}

/// Pairs what went with what came: first those of the same `family`, then the rest in order.
pub(crate) fn paired<'s>(
    old: &BTreeSet<&'s str>,
    new: &BTreeSet<&'s str>,
    family: fn(&str) -> &str,
) -> Vec<(Option<&'s str>, Option<&'s str>)> {
    let mut gone = BTreeMap::<&str, Vec<&str>>::new();
    for one in old.difference(new) {
        gone.entry(family(one)).or_default().push(one);
    }
    let mut pairs: Vec<_> =
        new.difference(old).map(|&one| (gone.get_mut(family(one)).and_then(Vec::pop), Some(one))).collect();
    let mut rest = gone.into_values().flatten();
    for (before, _) in pairs.iter_mut().filter(|(before, _)| before.is_none()) {
        *before = rest.next();
    }
    pairs.extend(rest.map(|one| (Some(one), None)));
    pairs
}
