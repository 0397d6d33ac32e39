//! Ids, `--accept` and `--accept-file`.

use super::*;

const FILE: &str = "accepted.yaml";

fn with_hook(base: Files<'_>) -> Scratch {
    pull_request(&[base, &[("package.json", "{}")]].concat(), &[("package.json", &postinstall("node a.js"))])
}

#[track_caller]
fn failing_id(scratch: &Scratch) -> String {
    let diff = judged(scratch, GATE);
    let failing: Vec<&Value> = items(&diff["changes"]).iter().filter(|change| change["fails"] == true).collect();
    assert_eq!(failing.len(), 1, "{failing:?}");
    failing[0]["id"].as_str().unwrap().to_owned()
}

fn entry(id: &str, more: &str) -> String {
    format!("- id: {id}\n  reason: it builds the icons\n  {more}\n")
}

#[test]
fn an_id_outlives_a_move_down_the_file_and_no_edit() {
    let scratch = with_hook(&[]);
    let id = failing_id(&scratch);
    let accepting = format!("{GATE} --accept {id}");
    scratch.run(GATE).exits(7, "").prints(&format!("--accept {id}"));
    scratch.write("package.json", format!("\n\n{}", postinstall("node a.js"))).run(&accepting).succeeds();
    scratch.write("package.json", postinstall("node b.js")).run(&accepting).exits(7, "no change has this id");
    scratch.run(&format!("{GATE} --accept *")).exits(2, "not the id of a change");
}

#[test]
fn accepting_an_unread_file_accepts_only_those_bytes() {
    let scratch = pull_request(&[("mix.lock", "a")], &[("mix.lock", "b")]);
    let accepting = format!("{GATE} --accept {}", failing_id(&scratch));
    scratch.run(&accepting).succeeds();
    scratch.write("mix.lock", "c").run(&accepting).exits(7, "coverage.lost");
}

#[test]
fn the_accept_file_is_the_bases_or_an_outside_one_and_never_the_heads() {
    let scratch = with_hook(&[]);
    let accepted = entry(&failing_id(&scratch), "");
    scratch.write(FILE, &accepted).link("../link.yaml", scratch.path(FILE));
    for spelling in [FILE, "./accepted.yaml", "../shop/accepted.yaml", "../link.yaml"] {
        scratch.run(&format!("{GATE} --accept-file {spelling}")).exits(7, "accepts nothing");
    }
    scratch.write("../outside.yaml", &accepted).run(&format!("{GATE} --accept-file ../outside.yaml")).succeeds();
    scratch.link("way", "..").run(&format!("{GATE} --accept-file way/outside.yaml")).exits(2, "a link");

    let scratch = with_hook(&[(FILE, &accepted)]);
    let diff = judged(scratch.remove(FILE), &format!("{GATE} --accept-file {FILE}"));
    assert_eq!(
        json!([diff["changes"][0]["fails"], diff["changes"][0]["accepted"]]),
        json!([false, "it builds the icons"])
    );
}

#[test]
fn an_entry_that_has_expired_or_is_unused_is_reported() {
    let scratch = with_hook(&[]);
    let entries = entry(&failing_id(&scratch), "expires: 2001-01-31") + &entry("0123456789abcdef", "");
    let line = format!("{GATE} --accept-file ../accepted.yaml");
    scratch.write("../accepted.yaml", entries).run(&line).exits(7, "it expired on 2001-01-31");
    let diff = judged(&scratch, &line);
    let causes: Vec<&Value> = items(&diff["unused_acceptances"]).iter().map(|one| &one["cause"]).collect();
    assert_eq!(causes, ["expired", "no_such_change"]);
}

#[test]
fn with_three_dots_the_accept_file_is_the_target_branchs() {
    let scratch = with_hook(&[]);
    let accepted = entry(&failing_id(&scratch), "");
    scratch.git("checkout -qb pr");
    scratch.commit();
    scratch.git("checkout -q main");
    let line = format!("diff main...pr --fail-on high --accept-file {FILE}");
    scratch.write(FILE, accepted).commit();
    scratch.run(&line).succeeds();
    scratch.git("rebase -q main pr");
    scratch.git("checkout -q main");
    scratch.remove(FILE).commit();
    scratch.run(&line).exits(7, "accepts nothing");
}
