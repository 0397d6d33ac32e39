//! `find` and `findings`: their formats, history, gates and what they say is not covered.

use super::*;
use crate::plug_in::{PROBE, nest};
use crate::support::manual::Page;

#[test]
fn the_manual_gets_to_its_first_answer_in_three_commands() {
    let scratch = Scratch::empty();
    scratch.remote("shop", "4.17.20");
    scratch.remote("billing", "4.17.21");
    scratch.write("chat/mix.exs", "").commit_in("chat");
    scratch.assert_prints(&Page::read("docs/fleet.md").blocks("console")[0]);
}

#[test]
fn a_result_has_its_place_and_its_chain() {
    let scratch = synced();
    let found = scratch.fleet("find lodash@<4.17.21");
    assert_valid(&read_json(&project("schema/fleet-find.schema.json")), &found);
    let commit = scratch.git("-C old rev-parse HEAD");
    assert_eq!(
        fields(&found["results"], &["repo", "commit", "path", "ecosystem", "name", "version", "dev", "chain"]),
        json!([[
            "old",
            commit,
            "package-lock.json",
            "npm",
            "lodash",
            "4.17.20",
            false,
            ["express@4.19.2", "lodash@4.17.20"]
        ]])
    );
    assert_eq!((&found["results"][0]["manifest_path"], &found["not_covered"]), (&json!("package.json"), &json!([])));
}

#[test]
fn the_gates_fail_on_a_result_and_on_a_gap() {
    let scratch = synced();
    scratch.run("fleet find lodash@4.17.20 --fail-if-found").exits(7, "it was found in 1 repository");
    scratch
        .run("fleet find left-pad --fail-if-found --fail-if-not-covered")
        .succeeds()
        .prints("None in 2 repositories");
    scratch
        .on_day(2, "find left-pad --fail-if-not-covered --max-age 1d")
        .exits(7, "may be incomplete")
        .prints("more than 24h");
    scratch.run("fleet find pkg:deb/debian/openssl --fail-if-not-covered").exits(7, "system packages");
    scratch
        .run("fleet find lodash@1.0.0")
        .exits(0, "has or had lodash@4.17.20, lodash@4.17.21")
        .prints("That leaves out");
    for list in ["4.17.20,4.17.21", ">4.17.20,<4"] {
        scratch.run(&format!("fleet find lodash@{list}")).exits(2, "put `||` between alternatives");
    }
    scratch.run("fleet find CVE-2021-23337").exits(2, "is an advisory");
    scratch.run("fleet find lodash --store elsewhere.db").exits(1, "there is no fleet in `elsewhere.db`");
    scratch.run("fleet remove old new").succeeds();
    scratch.run("fleet find lodash").exits(1, "the fleet has no repositories");
}

#[test]
fn ever_says_who_had_it_and_when() {
    let scratch = synced();
    for (day, version) in [(1, "6.6.6"), (3, "4.17.21"), (5, "6.6.6"), (6, "4.17.21")] {
        scratch.remote("new", version);
        scratch.on_day(day, "sync").succeeds();
        scratch.on_day(day + 1, "sync").succeeds();
    }
    scratch.run("fleet find lodash@6.6.6").exits(0, "it was there at an earlier sync").prints("None in 2");
    let day = |day: u32| format!("1970-01-{:02}T00:00:00Z", day + 1);
    let chain = ["express@4.19.2", "lodash@6.6.6"];
    let ever =
        scratch.run("fleet find lodash@6.6.6 --ever --format json").exits(0, "none before or between them").json();
    assert_eq!(
        fields(&ever["results"], &["repo", "chain", "first_seen", "last_seen", "gone_at"]),
        json!([["new", chain, day(1), day(2), day(3)], ["new", chain, day(5), day(6), day(6)]])
    );
    assert_eq!(ever["results"][1]["commit"], scratch.git("-C new rev-parse HEAD~"));
    let kept = fields(&scratch.fleet("find express --ever")["results"], &["repo", "first_seen", "last_seen"]);
    assert_eq!(kept, json!([["new", day(0), day(7)], ["old", day(0), day(7)]]));
}

#[test]
fn ever_remembers_a_file_that_could_not_be_read() {
    let scratch = synced();
    scratch.write("new/package-lock.json", "{").commit_in("new");
    scratch.on_day(1, "sync").succeeds();
    assert_eq!(scratch.fleet("find pkg:npm/left-pad")["not_covered"][0]["repo"], "new");
    assert_eq!(scratch.fleet("find pkg:pypi/flask")["outcome"], "absent");
    scratch.remote("new", "4.17.21");
    scratch.on_day(2, "sync").succeeds();
    assert_eq!(scratch.fleet("find left-pad")["outcome"], "absent");
    scratch.run("fleet find left-pad --ever").succeeds().prints("(until 1970-01-03T00:00:00Z)").prints("Can't tell");
}

#[test]
fn advisories_find_what_they_affect_and_doubt_what_nothing_locks() {
    let scratch = synced();
    scratch.write("loose/package.json", json!({"dependencies": {"lodash": "^4"}}).to_string()).commit_in("loose");
    scratch.run("fleet add loose").succeeds();
    scratch.run("fleet sync").succeeds();
    let ranges = json!([{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "4.17.21"}]}]);
    let affected = json!([{"package": {"ecosystem": "npm", "name": "lodash"}, "ranges": ranges}]);
    scratch.write(
        "osv.json",
        json!({"id": "TEST-2026-0001", "aliases": ["CVE-2026-0001"], "affected": affected}).to_string(),
    );
    for asked in ["", "lodash", "CVE-2026-0001"] {
        let found = scratch.fleet(&format!("find {asked} --advisories osv.json"));
        assert_eq!(
            fields(&found["results"], &["repo", "advisory", "fixed_in"]),
            json!([["old", "TEST-2026-0001", "4.17.21"]])
        );
        assert!(found["not_covered"][0]["doubts"].to_string().contains("nothing locks its version"), "{found}");
    }
    scratch.run("fleet find CVE-2026-0002 --advisories osv.json").exits(1, "is not among the 1 record");
    scratch.run("fleet find OTHER-JS-1 --advisories osv.json").exits(0, "is taken for a package");
}

#[test]
fn no_cell_of_the_csv_is_a_formula_and_no_name_acts_on_the_terminal() {
    let scratch = Scratch::empty();
    let names = ["=cmd()", "+1", "@scope/a", " -2", "a;=3", "b\",=4", "c\n=5", "d\u{1b}[2J"];
    let packages: Value =
        names.iter().map(|name| (format!("node_modules/{name}"), json!({"version": "1.0.0"}))).collect();
    scratch.write("=app/package.json", "{}");
    scratch.write("=app/package-lock.json", json!({"lockfileVersion": 3, "packages": packages}).to_string());
    scratch.commit_in("=app");
    scratch.run("fleet add =app missing").succeeds();
    scratch.run("fleet sync =app").succeeds();
    for line in ["find *", "list", "status"] {
        let printed = scratch.run(&format!("fleet {line} --format csv")).succeeds().prints("'=app").stdout;
        for separator in [b',', b';'] {
            let mut reader =
                csv::ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(printed.as_bytes());
            for row in reader.records().map(Result::unwrap) {
                assert!(row.iter().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])), "{row:?}");
            }
        }
    }
    let csv = scratch.run("fleet find * --format csv").exits(0, "missing is not covered").stdout;
    assert_eq!(csv.lines().count(), 1 + names.len());
    assert!(!scratch.run("fleet find *").succeeds().stdout.contains('\u{1b}'));
}

#[test]
fn a_long_chain_is_cut_at_its_start_and_many_doubts_are_counted() {
    let scratch = Scratch::empty();
    let needs = |index: usize| json!({format!("p{index}"): "1.0.0"});
    let link = |index: usize| {
        (format!("node_modules/p{index}"), json!({"version": "1.0.0", "dependencies": needs((index + 1) % 50)}))
    };
    let packages: Value = (0..50).map(link).chain([(String::new(), json!({"dependencies": needs(0)}))]).collect();
    scratch.write("app/package.json", json!({"dependencies": needs(0)}).to_string());
    scratch.write("app/package-lock.json", json!({"lockfileVersion": 3, "packages": packages}).to_string());
    for index in 0..30 {
        scratch.write(format!("app/chat{index}/mix.exs"), "");
    }
    scratch.commit_in("app");
    scratch.run("fleet add app").succeeds();
    scratch.run("fleet sync").succeeds();
    let chain = |name: &str| items(&scratch.fleet(&format!("find {name}"))["results"][0]["chain"]).to_vec();
    assert_eq!((chain("p31").len(), &chain("p31")[0]), (32, &json!("p0@1.0.0")));
    assert_eq!(chain("p49")[..2], [json!("…"), json!("p18@1.0.0")]);
    assert!(scratch.fleet("find p0")["not_covered"][0]["doubts"][19].to_string().contains("10 more doubts"));
}

#[test]
fn an_outside_probes_graph_and_findings_are_stored_like_any() {
    let scratch = nest();
    let finding =
        |id: &str| json!({"id": id, "path": "a.txt", "line": 3, "subject": "drat", "message": "it says drat"});
    scratch.write(
        "notes.json",
        json!({"findings": (["test.banned", "test.mirror", "test.wrapper"].map(finding))}).to_string(),
    );
    scratch.commit();
    scratch.run("fleet add .").succeeds();
    scratch.run("fleet sync").succeeds();
    scratch.run("fleet findings --kind test.banned").exits(2, "no probe of the last sync has the kind");
    scratch.run(&format!("fleet sync {PROBE}")).succeeds().prints("1 gathered");
    assert_eq!(
        fields(&scratch.fleet("find pkg:nest/leaf")["results"], &["path", "dev", "chain"]),
        json!([["nest.lock", null, ["acme/twig@1.0.0", "leaf@2.0.0"]]])
    );

    let high = scratch.fleet("findings --severity high");
    assert_valid(&read_json(&project("schema/fleet-findings.schema.json")), &high);
    assert_eq!(fields(&high["results"], &["repo", "id", "path", "line"]), json!([[".", "test.banned", "a.txt", 3]]));
    let kinds = |flags: &str| fields(&scratch.fleet(&format!("findings {flags}"))["results"], &["id"]);
    assert_eq!(kinds(""), json!([["test.banned"], ["test.wrapper"]]));
    assert_eq!(kinds("--kind test.* --severity medium"), json!([["test.banned"], ["test.mirror"]]));
    scratch.run("fleet findings --fail-if-found").exits(7, "").prints("a.txt:3  it says drat");
}

#[test]
fn a_file_that_a_rule_could_not_read_leaves_findings_not_covered() {
    let scratch = synced();
    scratch.run("fleet findings --fail-if-not-covered").succeeds().prints("None in 2 repositories");
    scratch.write(format!("new/{WORKFLOW}"), "jobs: [").commit_in("new");
    scratch.run("fleet sync").succeeds();
    scratch.run("fleet findings --fail-if-not-covered").exits(7, "").prints("new: `.github/workflows/ci.yml`");
    assert_eq!(scratch.fleet("findings --kind image.*")["not_covered"], json!([]));
}
