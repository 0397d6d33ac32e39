//! Any graph, written in each lockfile format, must read back as that graph.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use serde_json::Map;

use super::*;

const NAMES: [&str; 4] = ["@x/core", "a_b", "left.js", "zed"];

/// By name, the major version that is needed. Version 1 of each name is the one at the top of a tree.
type Needs = BTreeMap<&'static str, u8>;

#[derive(Debug)]
struct Model {
    packages: BTreeMap<(&'static str, u8), Needs>,
    runtime: BTreeSet<&'static str>,
    dev: BTreeSet<&'static str>,
}

/// Only version 1 needs a version 2, and each version 2 is needed and has no needs, so every model can be nested.
fn any_model() -> impl Strategy<Value = Model> {
    let name = || prop::sample::select(NAMES.to_vec());
    let needs = prop::collection::vec(prop::collection::btree_map(name(), 1..=2u8, 0..3), NAMES.len());
    (needs, prop::collection::btree_map(name(), any::<bool>(), 0..4)).prop_map(|(needs, declared)| {
        let mut packages = BTreeMap::new();
        for (name, mut needs) in NAMES.into_iter().zip(needs) {
            needs.remove(name);
            packages.extend(needs.iter().filter(|(_, major)| **major == 2).map(|(name, _)| ((*name, 2), Needs::new())));
            packages.insert((name, 1), needs);
        }
        let names = |wanted: bool| declared.iter().filter(|(_, dev)| **dev == wanted).map(|(name, _)| *name).collect();
        Model { packages, runtime: names(false), dev: names(true) }
    })
}

fn table<'a>(needs: impl IntoIterator<Item = (&'a &'static str, &'a u8)>, value: impl Fn(u8) -> Value) -> Value {
    needs.into_iter().map(|(name, major)| (*name, value(*major))).collect()
}

fn range(major: u8) -> Value {
    format!("^{major}.0.0").into()
}

fn version(major: u8) -> Value {
    format!("{major}.0.0").into()
}

impl Model {
    fn expected(&self) -> Vec<String> {
        let mut reached: BTreeSet<_> = self.runtime.iter().map(|name| (*name, 1)).collect();
        for _ in 0..self.packages.len() {
            reached.extend(reached.clone().iter().flat_map(|key| self.packages[key].clone()));
        }
        let line = |(&(name, major), needs): (&(&str, u8), &Needs)| {
            let direct =
                if major == 1 && (self.runtime.contains(name) || self.dev.contains(name)) { " direct" } else { "" };
            let dev = if reached.contains(&(name, major)) { "" } else { " dev" };
            let edges: String = needs.iter().map(|(name, major)| format!(" {name}@{major}.0.0")).collect();
            format!("{name}@{major}.0.0{direct}{dev}{}{edges}", if edges.is_empty() { "" } else { " >" })
        };
        self.packages.iter().map(line).collect()
    }

    fn importer(&self, value: impl Fn(u8) -> Value + Copy) -> Value {
        let section = |names: &BTreeSet<&'static str>| table(names.iter().map(|name| (name, &1)), value);
        json!({"dependencies": section(&self.runtime), "devDependencies": section(&self.dev)})
    }

    /// Each package at the top, and each version 2 below what needs it.
    fn nested(&self, join: &str, entry: impl Fn(&str, u8, &Needs) -> Value) -> Map<String, Value> {
        let mut entries = Map::new();
        for (&(name, _), needs) in self.packages.iter().filter(|((_, major), _)| *major == 1) {
            entries.insert(name.to_owned(), entry(name, 1, needs));
            entries.extend(
                needs
                    .iter()
                    .filter(|(_, major)| **major == 2)
                    .map(|(inner, _)| (format!("{name}{join}{inner}"), entry(inner, 2, &Needs::new()))),
            );
        }
        entries
    }

    fn npm_1(&self) -> Value {
        let entry = |(&(name, _), needs): (&(&'static str, u8), &Needs)| {
            let inner =
                table(needs.iter().filter(|(_, major)| **major == 2), |major| json!({"version": version(major)}));
            (name, json!({"version": version(1), "requires": table(needs, range), "dependencies": inner}))
        };
        json!({"lockfileVersion": 1, "dependencies": self.packages.iter().filter(|((_, major), _)| *major == 1).map(entry).collect::<Value>()})
    }

    fn npm_3(&self) -> Value {
        let entries = self.nested(
            "/node_modules/",
            |_, major, needs| json!({"version": version(major), "dependencies": table(needs, range)}),
        );
        json!({"lockfileVersion": 3, "packages": entries.into_iter().map(|(key, entry)| (format!("node_modules/{key}"), entry)).collect::<Value>()})
    }

    fn bun(&self) -> Value {
        json!({"lockfileVersion": 1, "packages": self.nested("/", |name, major, needs| json!([format!("{name}@{major}.0.0"), "", {"dependencies": table(needs, range)}]))})
    }

    fn pnpm(&self, format: &str, start: &str, join: &str) -> Value {
        let entry = |((name, major), needs): (&(&str, u8), &Needs)| {
            (format!("{start}{name}{join}{major}.0.0"), json!({"dependencies": table(needs, version)}))
        };
        let entries: Value = self.packages.iter().map(entry).collect();
        let importer = if format == "5.4" {
            self.importer(version)
        } else {
            self.importer(|major| json!({"version": version(major)}))
        };
        json!({"lockfileVersion": format, "importers": {".": importer}, "packages": entries, "snapshots": if format == "9.0" { entries.clone() } else { Value::Null }})
    }

    fn yarn(&self, berry: bool) -> String {
        let mut text = String::from(if berry { "__metadata:\n  version: 8\n" } else { "# yarn lockfile v1\n" });
        let (protocol, colon) = if berry { ("npm:", ":") } else { ("", "") };
        for ((name, major), needs) in &self.packages {
            text += &format!(
                "\n\"{name}@{protocol}^{major}.0.0\":\n  version{colon} \"{major}.0.0\"\n  resolution{colon} \"{name}@npm:{major}.0.0\"\n  dependencies:\n"
            );
            text.extend(
                needs.iter().map(|(name, major)| format!("    \"{name}\"{colon} \"{protocol}^{major}.0.0\"\n")),
            );
        }
        text
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..seeded() })]
    #[test]
    fn a_graph_reads_back_the_same_from_every_format(model in any_model()) {
        let lockfiles = [
            ("package-lock.json", model.npm_1().to_string()),
            ("npm-shrinkwrap.json", model.npm_3().to_string()),
            ("pnpm-lock.yaml", model.pnpm("5.4", "/", "/").to_string()),
            ("pnpm-lock.yaml", model.pnpm("6.0", "/", "@").to_string()),
            ("pnpm-lock.yaml", model.pnpm("9.0", "", "@").to_string()),
            ("yarn.lock", model.yarn(false)),
            ("yarn.lock", model.yarn(true)),
            ("bun.lock", model.bun().to_string()),
        ];
        for (name, text) in lockfiles {
            let found = locked(&model.importer(range), name, &text);
            prop_assert_eq!((packages(&found), found.ids()), (model.expected(), vec![]), "{}", text);
        }
    }
}
