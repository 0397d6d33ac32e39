//! `--advisories`

use super::*;

fn verdict_on_bump(from: &str, to: &str, record: Value) -> Vec<String> {
    let scratch = pull_request(&npm(&locked("leaf", from, "sha512-AAAA")), &npm(&locked("leaf", to, "sha512-BBBB")));
    let mut record = record;
    record["affected"] = json!([{"package": {"ecosystem": "npm", "name": "leaf"}, "versions": ["2.0.0", "2.1.0"]}]);
    scratch.write("../osv.json", record.to_string());
    alarms(&judged(&scratch, &format!("{GATE} --advisories ../osv.json")))
}

#[test]
fn an_advisory_is_news_only_where_the_base_was_not_affected() {
    let flaw = || json!({"id": "TEST-1"});
    assert_eq!(verdict_on_bump("1.0.0", "2.0.0", flaw()), ["medium package.advisory_added package-lock.json:1"]);
    assert_eq!(verdict_on_bump("2.0.0", "2.1.0", flaw()), NOTHING);
    assert_eq!(verdict_on_bump("2.0.0", "3.0.0", flaw()), NOTHING);
}

#[test]
fn each_new_version_of_malware_is_high() {
    for record in [json!({"id": "MAL-1"}), json!({"id": "TEST-2", "database_specific": {"cwe_ids": ["CWE-506"]}})] {
        assert_eq!(verdict_on_bump("2.0.0", "2.1.0", record), ["high package.malicious package-lock.json:1"]);
    }
}

#[test]
fn a_gate_on_malware_does_not_pass_without_advisories() {
    pull_request(&[], &[]).run("diff HEAD --fail-on package.malicious").exits(7, "no `--advisories` were given");
}
