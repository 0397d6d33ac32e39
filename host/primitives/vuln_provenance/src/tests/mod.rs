//! Graphs that no package manager would write. The tests of the binary have the real ones.

mod distributions;
mod growth;
mod images;
mod outcomes;
mod stand_ins;
mod wording;

use std::sync::Arc;

use codegenie_document::{Ecosystem, Ecosystems, Snapshot};
use serde_json::{Value, json};

use crate::{Advisories, Answers, Cause, Evidence, Outcome, Provenance, looks_like_advisory, why};

pub(crate) fn ecosystems() -> Ecosystems {
    #[derive(serde::Deserialize)]
    struct Catalog {
        entries: Vec<Ecosystem>,
    }
    Ecosystems::new(
        serde_yaml::from_str::<Catalog>(include_str!("../../../../../catalogs/ecosystems.yaml")).unwrap().entries,
    )
}

/// One project, beside unread files that are each given with their ecosystem.
fn snapshot(ecosystem: &str, project: Value, not_read: &[(&str, &str)]) -> Snapshot {
    snapshot_of(ecosystem, json!([project]), not_read, json!([]))
}

fn snapshot_of(ecosystem: &str, projects: Value, not_read: &[(&str, &str)], diagnostics: Value) -> Snapshot {
    let status = json!({"status": "ok", "version": "1", "digest": format!("sha256:{:064}", 0), "ecosystem": ecosystem});
    let not_read: Value = not_read
        .iter()
        .map(|(path, ecosystem)| json!({"path": path, "ecosystem": ecosystem, "kind": "manifest"}))
        .collect();
    let document = json!({
        "schema_version": "1.1.0", "generated_at": "", "repo": {"root": "shop"},
        "probes": {}, "probe_status": {"acme.graph": status}, "diagnostics": diagnostics, "not_read": not_read,
    });
    let raw = [("acme.graph".parse().unwrap(), Arc::new(json!({"projects": projects}).to_string()))];
    Snapshot::new(serde_json::from_value(document).unwrap(), raw.into(), ecosystems().into()).unwrap()
}

fn locked(ids: &str) -> Value {
    let packages = ids.split(' ').filter_map(|id| id.rsplit_once('@'));
    let packages: Value = packages.map(|(name, version)| json!({"name": name, "version": version})).collect();
    json!({"path": ".", "lockfile": "some.lock", "packages": packages})
}

fn answers(snapshot: &Snapshot, asked: &str) -> Answers {
    why(&Evidence::new(snapshot, None, None).unwrap(), Some(asked), None).unwrap()
}

#[track_caller]
fn found(snapshot: &Snapshot, asked: &str) -> Vec<String> {
    let answers = answers(snapshot, asked);
    assert_eq!(answers.outcome, Outcome::Found, "{asked}");
    answers.results.into_iter().map(|one| one.package).collect()
}

fn outcome(snapshot: &Snapshot, asked: &str) -> (Outcome, Vec<Cause>) {
    let answers = answers(snapshot, asked);
    (answers.outcome, answers.doubts.iter().map(|doubt| doubt.cause).collect())
}

/// The outcome for one advisory about every version of `name`.
fn against_advisory(snapshot: &Snapshot, ecosystem: &str, name: &str, asked: Option<&str>) -> Outcome {
    let ranges = json!([{"type": "ECOSYSTEM", "events": [{"introduced": "0"}]}]);
    let affected = json!([{"package": {"ecosystem": ecosystem, "name": name}, "ranges": ranges}]);
    let record = json!({"id": "TEST-2026-0001", "affected": affected});
    let evidence = Evidence::new(snapshot, None, None).unwrap();
    why(&evidence, asked, Some(&advisories(&evidence, &record, asked))).unwrap().outcome
}

fn advisories(evidence: &Evidence<'_>, records: &Value, asked: Option<&str>) -> Advisories {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, records.to_string()).unwrap();
    Advisories::read(file.path(), evidence, asked).unwrap()
}

/// A project whose packages `p0@1`, `p1@1`… depend on those at these places.
fn graph(edges: Vec<Vec<usize>>, direct: impl Iterator<Item = usize>) -> Snapshot {
    let id = |place: &usize| format!("p{place}@1");
    let packages = edges.iter().enumerate().map(|(place, edges)| {
        json!({"name": format!("p{place}"), "version": "1", "dependencies": edges.iter().map(id).collect::<Value>()})
    });
    let declared: Value = direct.map(|place| json!({"name": "x", "type": "runtime", "resolved": id(&place)})).collect();
    let project = json!({
        "path": ".", "lockfile": "yarn.lock", "packages": packages.collect::<Value>(),
        "importers": [{"path": ".", "dependencies": declared}],
    });
    snapshot("npm", project, &[])
}

fn ask(edges: Vec<Vec<usize>>, direct: impl Iterator<Item = usize>, target: usize) -> Provenance {
    answers(&graph(edges, direct), &format!("p{target}@1")).results.remove(0).provenance
}

#[test]
fn a_cycle_ends_and_each_direct_dependency_gets_its_shortest_chain() {
    let edges = vec![vec![1], vec![0, 2], vec![1, 3], vec![2, 3], vec![3, 2]];
    let Provenance::AppTransitive(found) = ask(edges, [0, 4].into_iter(), 3) else { panic!() };
    assert_eq!(found.chain, ["p4@1", "p3@1"]);
    assert_eq!(found.other_chains, [["p0@1", "p1@1", "p2@1", "p3@1"]]);
}

#[test]
fn a_chain_of_50_000_packages_is_whole_and_the_others_are_capped() {
    const COUNT: usize = 50_000;
    let edges: Vec<_> = (0..COUNT).map(|place| vec![(place + 1) % COUNT]).collect();
    let Provenance::AppTransitive(found) = ask(edges.clone(), 0..1, COUNT - 1) else { panic!() };
    assert_eq!(found.chain.len(), COUNT);

    let Provenance::AppDirect(found) = ask(edges, 0..COUNT, COUNT - 1) else { panic!() };
    assert_eq!(
        (found.other_chains.len(), &found.notes[..]),
        (445, &["49554 longer chains are left out".to_owned()][..])
    );
}

#[test]
fn a_chain_that_ships_comes_before_a_shorter_one_for_development() {
    let package = |name, needs: &str| json!({"name": name, "version": "1", "dependencies": [format!("{needs}@1")]});
    let declared = |name: &str, kind| json!({"name": name, "type": kind, "resolved": format!("{name}@1")});
    let project = json!({
        "path": ".", "lockfile": "yarn.lock",
        "packages": [package("lint", "leaf"), package("web", "twig"), package("twig", "leaf"), package("leaf", "bud")],
        "importers": [{"path": ".", "dependencies": [declared("lint", "dev"), declared("twig", "dev"), declared("web", "runtime")]}],
    });
    let snapshot = snapshot("npm", project, &[]);
    let evidence = Evidence::new(&snapshot, None, None).unwrap();
    let origin = |name| why(&evidence, Some(name), None).unwrap().results.remove(0).provenance;

    let Provenance::AppTransitive(found) = origin("leaf") else { panic!() };
    assert_eq!(found.chain, ["web@1", "twig@1", "leaf@1"]);
    let Provenance::AppDirect(found) = origin("twig") else { panic!() };
    assert_eq!(found.other_chains, [["web@1", "twig@1"]]);
    assert_eq!(found.notes, ["it is declared for development, and ships through web@1"]);
}

#[test]
fn a_package_that_nothing_leads_to_names_the_lockfile() {
    let Provenance::AppTransitive(found) = ask(vec![vec![], vec![]], 0..1, 1) else { panic!() };
    assert_eq!((found.manifest_path.as_str(), found.confidence), ("yarn.lock", crate::Confidence::Degraded));
}

#[test]
fn an_advisory_id_is_told_from_a_package() {
    for id in
        ["CVE-2021-23337", "cve-2021-23337", "GHSA-35jh-r3h4-6jhm", "DSA-5587-1", "RHSA-2024:1234", "DEBIAN-CVE-2024-1"]
    {
        assert!(looks_like_advisory(id), "{id}");
    }
    for name in ["lodash", "PyQt5-sip", "SQLAlchemy-Utils", "es-2015", "CVE", "RSA-tools", "X-2020@1"] {
        assert!(!looks_like_advisory(name), "{name}");
    }
}
