//! Many answers about one large graph.

use super::*;
use crate::AppTransitive;

/// The answers for an advisory about each of `affected`, none of which is direct.
fn affected(snapshot: &Snapshot, affected: impl Iterator<Item = usize>) -> Vec<AppTransitive> {
    let record = |place| {
        let entry = json!({"package": {"ecosystem": "npm", "name": format!("p{place}")}, "versions": ["1"]});
        json!({"id": format!("TEST-{place}"), "affected": [entry]})
    };
    let evidence = Evidence::new(snapshot, None, None).unwrap();
    let advisories = advisories(&evidence, &affected.map(record).collect(), None);
    let results = why(&evidence, None, Some(&advisories)).unwrap().results.into_iter();
    results.map(|one| if let Provenance::AppTransitive(found) = one.provenance { found } else { panic!() }).collect()
}

fn links(answers: &[AppTransitive]) -> usize {
    answers.iter().flat_map(|one| one.other_chains.iter().chain([&one.chain])).map(Vec::len).sum()
}

#[test]
fn ten_times_the_packages_and_advisories_give_at_most_ten_times_the_chains() {
    let [small, large] = [2_000, 20_000].map(|count| {
        let needs =
            |place: usize| [place + 1, 2 * place + 2, place / 3].into_iter().filter(|one| *one < count).collect();
        let snapshot = graph((0..count).map(needs).collect(), (0..count).step_by(10));
        affected(&snapshot, (7..count).step_by(100))
    });
    assert!(small.iter().all(|one| one.notes.is_empty() && one.other_chains.len() == 199));
    assert!(large.iter().all(|one| one.notes[0].starts_with("other chains may be left out")));
    assert!(links(&large) <= 10 * links(&small), "{} and {}", links(&small), links(&large));
}

#[test]
fn a_search_that_stops_early_still_gives_the_chain_that_ships() {
    // `p0` ships and needs `p1`, which needs `p2`. So do 3,000 tools, and `p2` needs all the leaves.
    let leaves = 3_003..6_003;
    let package = |place: usize| {
        let needs = match place {
            0 => 1..2,
            2 => leaves.clone(),
            _ if leaves.contains(&place) => 0..0,
            _ => 2..3,
        };
        let needs: Value = needs.map(|place| format!("p{place}@1")).collect();
        json!({"name": format!("p{place}"), "version": "1", "dependencies": needs})
    };
    let declared = |place, kind| json!({"name": format!("p{place}"), "type": kind, "resolved": format!("p{place}@1")});
    let declared: Value =
        (3..leaves.start).map(|place| declared(place, "dev")).chain([declared(0, "runtime")]).collect();
    let project = json!({
        "path": ".", "lockfile": "yarn.lock", "packages": (0..leaves.end).map(package).collect::<Value>(),
        "importers": [{"path": ".", "dependencies": declared}],
    });
    let answers = affected(&snapshot("npm", project, &[]), leaves.clone());
    assert_eq!(answers.len(), leaves.len());
    for one in answers {
        assert_eq!(one.chain, ["p0@1", "p1@1", "p2@1", &one.package]);
        assert_eq!(one.dev, Some(false));
    }
}

#[test]
fn many_answers_along_one_long_chain_keep_its_start_and_its_end() {
    const COUNT: usize = 20_000;
    let snapshot = graph((1..=COUNT).map(|next| vec![next % COUNT]).collect(), 0..1);
    let answers = affected(&snapshot, (39..COUNT).step_by(40));
    let last = answers.iter().find(|one| one.package == "p19999@1").unwrap();
    assert_eq!([&last.chain[0], &last.chain[1], &last.chain[999]], ["p0@1", "p19001@1", "p19999@1"]);
    assert_eq!(last.notes[0], "the chain leaves out the 19000 packages after its first");
    assert!(links(&answers) <= 500_000);
}
