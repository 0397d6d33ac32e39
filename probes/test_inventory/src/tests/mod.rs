mod ecosystems;

use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use serde_json::json;

use crate::TestInventory as Subject;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::Inventory>("test_inventory");
}

#[test]
fn the_test_script_decides_before_the_declarations_and_those_before_the_members() {
    let member = |framework: &str| json!({"devDependencies": {framework: "1"}}).to_string();
    let (ava, tap) = (member("ava"), member("tap"));
    for (root, framework) in [
        (
            json!({"scripts": {"test": "npm run unit", "unit": "CI=1 mocha"}, "devDependencies": {"vitest": "1"}}),
            "mocha",
        ),
        (json!({"scripts": {"test": "node --test"}}), "node_test"),
        (json!({"scripts": {"test": "echo jest"}, "devDependencies": {"vitest": "1"}}), "vitest"),
        (json!({}), "ava"),
    ] {
        let root = root.to_string();
        let files = [
            ("package.json", root.as_str()),
            ("pnpm-workspace.yaml", "packages: ['*']"),
            ("a/package.json", &ava),
            ("b/package.json", &ava),
            ("c/package.json", &tap),
        ];
        assert_eq!(gather::<Subject>(&files).slice["framework"], framework);
    }
}

#[test]
fn nodes_own_runner_is_known_by_an_import_and_never_guessed() {
    let manifest = ("package.json", r#"{"engines": {"node": ">=18"}}"#);
    assert_eq!(
        gather::<Subject>(&[manifest, ("a.test.js", "import test from 'node:test'")]).slice["framework"],
        "node_test"
    );
    assert!(gather::<Subject>(&[manifest, ("a.test.js", "")]).slice["framework"].is_null());
}

#[test]
fn files_are_counted_as_the_frameworks_in_use_would_pick_them_up() {
    let sources = [
        "a.test.ts",
        "test/b.js",
        "test/b.d.ts",
        "test/fixtures/c.spec.js",
        "__tests__/d.js",
        "e2e/e.spec.ts",
        "e2e/helper.ts",
        "f.cy.js",
        "ui/flows/g.spec.ts",
        "h.test.snap",
    ];
    let own = [
        (
            "package.json",
            r#"{"devDependencies": {"mocha": "1"}, "scripts": {"test:unit": "a", "test-x": "b", "tests": "c"}}"#,
        ),
        ("ui/playwright.config.ts", "export default {\n  testDir: './flows',\n}"),
        ("tests/smoke/a.sh", ""),
    ];
    let found = gather::<Subject>(&[&sources.map(|path| (path, ""))[..], &own].concat()).slice;
    assert_eq!((&found["unit_test_file_count"], &found["test_files"]), (&json!(4), &json!({"unit": 2, "e2e": 3})));
    assert_eq!((&found["e2e_framework"], &found["frameworks"]), (&json!("playwright"), &json!(["mocha"])));
    assert_eq!(
        (&found["commands"], &found["smoke_test_path"]),
        (&json!({"test-x": "b", "test:unit": "a"}), &json!("tests/smoke"))
    );
}

const LCOV: &str = "TN:\nSF:a.js\nFN:1,9,f\nFN:4,g\nFNDA:0,f\nDA:1,0\nDA:2,1,sum\nBRDA:1,0,0,-\nBRDA:1,0,1,0\nLF:99\nend_of_record\n\
    SF:b.js\nLF:5\nLH:4\nFNF:0\nFNH:0\nBRF:0\nBRH:0\nend_of_record\nSF:a.js\nFNA:0,3,f\nDA:1,7\nBRDA:1,0,0,2\nend_of_record\n";

fn coverage(lcov: &[u8]) -> codegenie_sdk::testing::Gathered {
    gather_in::<Subject>(&repo(&[("package.json", "{}")]).file("coverage/lcov.info", lcov))
}

#[test]
fn coverage_records_of_one_file_are_merged() {
    let totals = json!({"lines_found": 7, "lines_hit": 6, "functions_found": 2, "functions_hit": 1, "branches_found": 2, "branches_hit": 1});
    assert_eq!(
        coverage(LCOV.as_bytes()).slice["coverage_data"],
        json!({"present": true, "parse_error": false, "totals": totals})
    );
}

#[test]
fn broken_coverage_is_present_without_totals() {
    for lcov in ["SF:a.js\nDA:1,1\n", "SF:a.js\nDA:x,1\nend_of_record\n", "<html>"] {
        let found = coverage(lcov.as_bytes());
        assert_eq!(found.slice["coverage_data"], json!({"present": true, "parse_error": true, "totals": null}));
        assert_eq!((found.ids(), found.confidence), (vec!["lcov.malformed"], Confidence::Low));
    }
}

proptest::proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn damaged_coverage_gives_totals_or_a_diagnostic(lcov in mutated(LCOV)) {
        let found = coverage(&lcov);
        proptest::prop_assert_eq!(found.slice["coverage_data"]["totals"].is_null(), !found.diagnostics.is_empty());
    }
}
