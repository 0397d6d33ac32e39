//! Its findings reach the document, SARIF and `diff`.

use serde_json::{Value, json};

use super::*;

fn finding(id: &str, subject: &str, line: u32) -> Value {
    json!({"id": id, "path": "a.txt", "line": line, "subject": subject, "message": format!("it says {subject}")})
}

fn note(scratch: &Scratch, findings: &[Value]) {
    scratch.write(NOTES, json!({"findings": findings}).to_string());
}

fn changes(scratch: &Scratch) -> Value {
    fields(&run(scratch, "diff HEAD --format json").succeeds().json()["changes"], &["kind", "name", "line"])
}

#[test]
fn they_are_in_the_document_and_the_risks_in_every_report() {
    let scratch = nest();
    note(&scratch, &[finding("test.mirror", "elsewhere", 1), finding("test.banned", "drat", 3)]);
    for _fresh_then_cached in 0..2 {
        let document = scratch.gather(PROBE).0;
        assert_valid(&scratch.run("schema").json(), &document);
        assert_eq!(
            fields(&document["findings"], &["severity", "id"]),
            json!([["high", "test.banned"], ["medium", "test.mirror"]])
        );
    }
    for (format, shown) in
        [("summary", "high: a.txt:3: it says drat [test.banned]"), ("markdown", "High `test.banned` in `a.txt:3`")]
    {
        assert!(
            !run(&scratch, &format!("gather --format {format}")).succeeds().prints(shown).stdout.contains("elsewhere")
        );
    }
    let log = &run(&scratch, "gather --format sarif").succeeds().json()["runs"][0];
    assert_eq!(fields(&log["results"], &["ruleId", "level"]), json!([["test.banned", "error"]]));
    let rules = fields(&log["tool"]["driver"]["rules"], &["shortDescription", "help"]);
    assert_eq!(rules, json!([[{"text": "A banned word."}, {"text": "Use another."}]]));
}

#[test]
fn a_new_one_is_a_change_and_one_that_moved_is_not() {
    let scratch = nest();
    note(&scratch, &[finding("test.banned", "drat", 3)]);
    scratch.commit();
    note(&scratch, &[finding("test.banned", "drat", 9), finding("test.mirror", "elsewhere", 1)]);
    assert_eq!(changes(&scratch), json!([["test.mirror", "elsewhere", 1]]));
    for (gate, code) in
        [("high", 0), ("test.banned", 0), ("medium", 7), ("test.mirror", 7), ("test.*", 7), ("test.miror", 2)]
    {
        run(&scratch, &format!("diff HEAD --fail-on {gate}")).exits(code, "");
    }
    run(&scratch, "diff HEAD --format sarif").succeeds().prints("A mirror is set.");
}

#[test]
fn one_with_a_value_is_a_change_only_under_the_same_subject() {
    let scratch = nest();
    let wrapper = |version: &str, hash: &str| {
        let mut wrapper = finding("test.wrapper", version, 1);
        wrapper["value"] = hash.into();
        note(&scratch, &[wrapper]);
    };
    wrapper("8.1", "aa");
    scratch.commit();
    wrapper("8.2", "bb");
    assert_eq!(changes(&scratch), json!([]));
    wrapper("8.1", "bb");
    assert_eq!(changes(&scratch), json!([["test.wrapper", "8.1", 1]]));
}

#[test]
fn secrets_are_taken_out_and_a_second_one_is_still_news() {
    let scratch = nest();
    let first = finding("test.banned", &token(), 1);
    note(&scratch, std::slice::from_ref(&first));
    scratch.assert_hidden(&run(&scratch, "gather").succeeds(), &token());
    scratch.commit();
    note(&scratch, &[first, finding("test.banned", &token().replace('7', "8"), 2)]);
    assert_eq!(changes(&scratch), json!([["test.banned", "<REDACTED:github_token>", 2]]));
}

#[test]
fn a_rule_that_either_side_lacked_is_unjudged() {
    let scratch = nest();
    note(&scratch, &[finding("test.banned", "drat", 3)]);
    scratch.gather("--out ../old");
    run(&scratch, "diff context:../old --fail-on high").succeeds().prints("the base was gathered without this rule");
    run(&scratch, "diff context:../old --fail-on test.banned").exits(7, "cannot be judged");
    run(&scratch, &format!("diff dir:. --skip {MISFIT}")).succeeds().prints("the head was gathered without this rule");
}

#[test]
fn an_undeclared_id_or_another_shape_breaks_the_schema() {
    let scratch = nest();
    note(&scratch, &[finding("test.other", "drat", 3)]);
    run(&scratch, "gather").exits(3, "`test.other`, which its manifest does not declare");
    note(&scratch, &[json!({"id": "test.banned"})]);
    run(&scratch, "gather").exits(3, "missing field `path`");
}

#[test]
fn too_many_fail_the_probe_and_so_the_gate() {
    let scratch = nest();
    scratch.commit();
    note(&scratch, &vec![finding("test.wrapper", "", 1); 100_001]);
    run(&scratch, "diff HEAD --fail-on high").exits(7, "coverage.lost").prints("more than 100000 findings");
}

#[test]
fn a_probe_without_kinds_may_keep_anything_else_in_extra() {
    let scratch = Scratch::empty();
    scratch.write(NOTES, "not JSON").misfit(&format!("relay {LOCK} {NOTES}"), json!({"reads": [LOCK, NOTES]}));
    assert_eq!(scratch.gather(PROBE).status(MISFIT), "ok");
}
