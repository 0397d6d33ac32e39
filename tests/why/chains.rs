//! Chains, beside what the package managers say of projects that they installed.

use std::collections::BTreeSet;

use super::*;
use crate::support::registries::Registry;

type Chain = Vec<String>;

fn id(name: &Value, version: &Value) -> String {
    format!("{}@{}", name.as_str().unwrap(), version.as_str().unwrap())
}

fn ours(scratch: &Scratch) -> BTreeSet<Chain> {
    let chains = origins(scratch, "leaf").into_iter().flat_map(|origin| {
        let first = origin.get("chain").cloned().unwrap_or_else(|| json!([origin["package"]]));
        [vec![first], items(&origin["other_chains"]).to_vec()].concat()
    });
    chains.map(|chain| serde_json::from_value(chain).unwrap()).collect()
}

/// Of every way that a manager lists, the shortest from each start to each end.
fn shortest(mut all: Vec<Chain>) -> BTreeSet<Chain> {
    all.sort_by_key(Vec::len);
    let mut seen = BTreeSet::new();
    all.into_iter().filter(|chain| seen.insert((chain[0].clone(), chain[chain.len() - 1].clone()))).collect()
}

/// npm goes up from the package, as far as the project or a member.
fn npm_ways(node: &Value) -> Vec<Chain> {
    let above = items(&node["dependents"]).iter().flat_map(|edge| match edge["from"]["location"].as_str() {
        Some(location) if location.starts_with("node_modules/") => npm_ways(&edge["from"]),
        Some(_) => vec![Vec::new()],
        None => Vec::new(),
    });
    above.map(|chain| [chain, vec![id(&node["name"], &node["version"])]].concat()).collect()
}

/// pnpm goes down from each member.
fn pnpm_ways(node: &Value) -> Vec<Chain> {
    let children = ["dependencies", "devDependencies"].into_iter().flat_map(|key| node[key].as_object()).flatten();
    let ways = children.flat_map(|(_, child)| {
        let below = if child["from"] == "leaf" { vec![Vec::new()] } else { pnpm_ways(child) };
        below.into_iter().map(|chain| [vec![id(&child["from"], &child["version"])], chain].concat())
    });
    ways.collect()
}

#[test]
#[ignore = "needs verdaccio, npm, pnpm and Yarn"]
fn chains_agree_with_npm_explain_pnpm_why_and_yarn_why() {
    let scratch = Scratch::empty();
    let _registry = Registry::verdaccio(&scratch);
    for (name, version, dependencies) in [
        ("leaf", "1.0.0", json!({})),
        ("leaf", "2.0.0", json!({})),
        ("middle", "1.0.0", json!({"leaf": "1", "far": "1"})),
        ("far", "1.0.0", json!({"middle": "1"})),
        ("@acme/near", "1.0.0", json!({"leaf": "1"})),
        ("tool", "1.0.0", json!({"leaf": "2"})),
    ] {
        scratch.publish(json!({"name": name, "version": version, "dependencies": dependencies}));
    }
    let root =
        json!({"private": true, "workspaces": ["api"], "dependencies": {"far": "1"}, "devDependencies": {"tool": "1"}});
    scratch.write("package.json", root.to_string());
    scratch.write(
        "api/package.json",
        json!({"name": "api", "version": "1.0.0", "dependencies": {"@acme/near": "1"}}).to_string(),
    );
    let clean = |lockfile: &str| scratch.tool(&format!("rm -rf node_modules api/node_modules {lockfile}")).succeeds();

    scratch.tool("npm install").succeeds();
    let explained = scratch.tool("npm explain leaf --json").succeeds().json();
    assert_eq!(ours(&scratch).len(), 3);
    assert_eq!(ours(&scratch), shortest(items(&explained).iter().flat_map(npm_ways).collect()));
    insta::assert_snapshot!(scratch.run("why leaf").succeeds().stdout);
    clean("package-lock.json");

    scratch.write("pnpm-workspace.yaml", "packages: [api]\n").tool("pnpm install").succeeds();
    let explained = scratch.tool("pnpm why leaf --recursive --json").succeeds().json();
    assert_eq!(ours(&scratch), shortest(items(&explained).iter().flat_map(pnpm_ways).collect()));
    clean("pnpm-lock.yaml pnpm-workspace.yaml");

    // Yarn gives names without versions, as in `Hoisted from "_project_#far#middle#leaf"`.
    scratch.tool("yarn install").succeeds();
    let explained = scratch.tool("yarn why leaf").succeeds().stdout;
    let quoted = explained.split('"').filter_map(|text| text.strip_prefix("_project_#"));
    let theirs = quoted.map(|way| {
        format!("{}#leaf", way.trim_start_matches("api#").trim_end_matches("#leaf")).replace("@acme#", "@acme/")
    });
    let names = |chain: Chain| chain.iter().map(|id| id.rsplit_once('@').unwrap().0).collect::<Vec<_>>().join("#");
    assert_eq!(ours(&scratch).into_iter().map(names).collect::<BTreeSet<_>>(), theirs.collect(), "{explained}");
}

#[test]
fn bun_and_uv_lockfiles_have_chains_too() {
    let scratch = Scratch::empty();
    scratch.write("package.json", r#"{"devDependencies": {"site": "npm:web@1"}}"#);
    let packages =
        json!({"site": ["web@1.0.0", "", {"dependencies": {"ms": "2"}}, ""], "ms": ["ms@2.1.3", "", {}, ""]});
    let workspaces = json!({"": {"devDependencies": {"site": "npm:web@1"}}});
    scratch
        .write("bun.lock", json!({"lockfileVersion": 1, "workspaces": workspaces, "packages": packages}).to_string());
    let found = origin(&scratch, "ms");
    assert_eq!((&found["chain"], &found["dev"]), (&json!(["web@1.0.0", "ms@2.1.3"]), &json!(true)));
    assert_eq!(origin(&scratch, "site")["package"], "web@1.0.0", "an alias is followed");

    scratch.write("ml/pyproject.toml", "[project]\nname = 'ml'\ndependencies = ['Flask']\n");
    let registry = "source = { registry = 'https://registry.example.test/simple' }";
    scratch.write("ml/uv.lock", format!(
        "version = 1\n[[package]]\nname = 'ml'\nversion = '1'\nsource = {{ virtual = '.' }}\ndependencies = [{{ name = 'flask' }}]\n\
         [[package]]\nname = 'flask'\nversion = '3.0.0'\n{registry}\ndependencies = [{{ name = 'markup-safe' }}]\n\
         [[package]]\nname = 'markup-safe'\nversion = '2.1.0'\n{registry}\n"
    ));
    let found = origin(&scratch, "Markup_Safe==2.1");
    assert_eq!(found["chain"], json!(["flask@3.0.0", "markup-safe@2.1.0"]));
    assert_eq!(found["manifest_path"], "ml/pyproject.toml");
}

#[test]
fn without_a_lockfile_only_a_pin_is_certain() {
    let scratch = Scratch::empty();
    scratch.write("requirements.txt", "Django==4.2.1\nrequests>=2.30\n");
    let summary = |line| {
        origin(&scratch, line).as_object().map(|one| (one["kind"].clone(), one.get("confidence").cloned())).unwrap()
    };
    assert_eq!(summary("django"), (json!("app_direct"), Some(json!("high"))));
    assert_eq!(summary("requests@2.31.0"), (json!("app_direct"), Some(json!("degraded"))));
    assert_eq!(summary("requests@2.0.0"), (json!("unknown"), None));
}
