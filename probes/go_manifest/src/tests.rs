use codegenie_probe_common::testing::*;
use codegenie_sdk::testing::Gathered;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::GoManifest as Subject;

const GO_MOD: &str = r#"// The mill.
module "example.test/mill"

go 1.22rc1
toolchain go1.23.4
godebug ( // none
)
tool example.test/Sieve/cmd/sieve
exclude ()
retract [v0.1.0, v0.2.0] // broken

require example.test/Sieve v2.0.0+incompatible
require (
	`example.test/belt` v1.0.0 // indirect; through the sieve
	"example.test/\x67ear" v1.1.0// indirectly useful
	example.test/stone v0.3.0 //indirect
	example.test/mill/api v0.0.0
)
replace (
	example.test/gear v1.1.0 => example.test/fork/gear v1.1.1
	example.test/gear => example.test/gear v1.9.0
	example.test/stone v0.2.0 => ../stone
	example.test/mill/api => .\api
	example.test/unused => example.test/unused v1.0.0
)
"#;

const GO_SUM: &str = "example.test/Sieve v2.0.0+incompatible h1:sieve=
example.test/Sieve v2.0.0+incompatible/go.mod h1:manifest=
example.test/belt v0.9.0 h1:old=
example.test/belt v1.0.0/go.mod h1:manifest=
example.test/fork/gear v1.1.1 h1:fork=
example.test/stone v0.3.0 h1:stone=
";

const GO_WORK: &str = "go 1.22\nuse (\n\t./a\n\t\"b\"\n)\nreplace example.test/x => example.test/x v1.3.0\n";

fn project<'a>(found: &'a Gathered, folder: &str) -> &'a Value {
    found.raw["projects"].as_array().unwrap().iter().find(|project| project["path"] == folder).unwrap()
}

/// `name@version direct line hash` for each package.
fn packages(found: &Gathered, folder: &str) -> Vec<String> {
    let line = |one: &Value| {
        let origin = &one["origins"][0];
        format!("{}@{} {} {} {}", one["name"], one["version"], one["direct"], origin["line"], origin["integrity"])
            .replace('"', "")
            .replace("example.test/", "")
    };
    project(found, folder)["packages"].as_array().unwrap().iter().map(line).collect()
}

fn diagnostics(found: &Gathered) -> Vec<(&str, Option<u32>)> {
    found.diagnostics.iter().map(|one| (one.id.as_str(), one.place.line)).collect()
}

#[test]
fn requirements_are_listed_after_replacement_with_their_hashes() {
    let found = gather::<Subject>(&[("go.mod", GO_MOD), ("go.sum", GO_SUM)]);
    assert_eq!(
        packages(&found, "."),
        [
            "Sieve@v2.0.0+incompatible true 12 h1:sieve=",
            "belt@v1.0.0 false 14 null",
            "fork/gear@v1.1.1 true 20 h1:fork=",
            "stone@v0.3.0 false 16 h1:stone="
        ]
    );
    let project = project(&found, ".");
    assert_eq!(project["importers"][0]["name"], "example.test/mill");
    let declared = project["importers"][0]["dependencies"].as_array().unwrap();
    assert_eq!(declared.len(), 3);
    assert_eq!(declared[1]["resolved"], "example.test/fork/gear@v1.1.1");
    assert_eq!(declared[2]["local"], "api");
    assert_eq!(project["overrides"][1]["specifier"], "example.test/fork/gear@v1.1.1");
    assert_eq!(project["files"], json!(["go.mod", "go.sum"]));
    assert_eq!(diagnostics(&found), []);
}

#[test]
fn a_file_saved_on_windows_gives_the_same_graph() {
    let windows = format!("\u{feff}{}", GO_MOD.replace('\n', "\r\n"));
    assert_eq!(gather::<Subject>(&[("go.mod", &windows)]).raw, gather::<Subject>(&[("go.mod", GO_MOD)]).raw);
}

#[test]
fn a_module_from_before_1_17_is_incomplete() {
    for (release, is_short) in [("", true), ("go 1.9", true), ("go 1.16", true), ("go 1.17", false), ("go 2.0", false)]
    {
        let found = gather::<Subject>(&[("go.mod", &format!("module m\n{release}\nrequire x v1.0.0"))]);
        assert_eq!(project(&found, ".")["incomplete"].is_string(), is_short, "{release}");
    }
    assert!(project(&gather::<Subject>(&[("go.mod", "module m")]), ".")["incomplete"].is_null());
}

#[test]
fn a_query_is_declared_and_is_no_package() {
    let found = gather::<Subject>(&[("go.mod", "module m\nrequire x main\nrequire y v1.2")]);
    assert_eq!(packages(&found, "."), [""; 0]);
    assert_eq!(
        project(&found, ".")["importers"][0]["dependencies"][1],
        json!({"name": "y", "specifier": "v1.2", "resolved": null, "local": null})
    );
}

#[test]
fn a_workspace_governs_only_the_modules_that_it_uses() {
    let needs = "require example.test/x v1.0.0\nrequire b v0.1.0\nreplace example.test/x v1.0.0 => own v1.1.0";
    let found = gather::<Subject>(&[
        ("go.work", GO_WORK),
        ("go.work.sum", "example.test/x v1.3.0 h1:x="),
        ("a/go.mod", &format!("module a\n{needs}")),
        ("b/go.mod", "module b\nrequire example.test/x v1.0.0"),
        ("b/go.work", "use ."),
        ("c/go.mod", &format!("module c\n{needs}")),
    ]);
    assert_eq!(packages(&found, "a"), ["x@v1.3.0 true 2 h1:x="]);
    assert_eq!(project(&found, "a")["importers"][0]["dependencies"][1]["local"], "b");
    assert_eq!(packages(&found, "b"), ["x@v1.0.0 true 2 null"]);
    assert_eq!(packages(&found, "c"), ["b@v0.1.0 true 3 null", "own@v1.1.0 true 4 null"]);
    assert_eq!(found.raw["other_files"], json!(["go.work", "go.work.sum", "b/go.work"]));
}

#[test]
fn fixtures_vendored_modules_and_empty_files_make_no_project() {
    let files =
        ["a/go.mod", "a/vendor/x/go.mod", "a/testdata/go.mod", "go/vendor/go.mod"].map(|file| (file, "module m"));
    let found = gather_in::<Subject>(&repo(&files).file("assets/go.mod", "// Not Go.\n"));
    let folders: Vec<&Value> = found.raw["projects"].as_array().unwrap().iter().map(|one| &one["path"]).collect();
    assert_eq!(folders, ["a", "go/vendor"]);
    assert_eq!(found.raw["other_files"], json!(["assets/go.mod"]));
}

#[test]
fn a_broken_go_mod_names_its_line_and_is_not_accounted_for() {
    let long = format!("require {} v1.0.0", "x".repeat(1001));
    for broken in [
        "require (\nx v1.0.0",
        "require x",
        "require \"x v1.0.0",
        "require \"\\q\" v1.0.0",
        "requier x v1.0.0",
        "replace x => y",
        "replace x => ./y v1.0.0",
        "go one",
        "/* why */",
        ")",
        "<<<<<<< ours\nrequire x v1.0.0\n=======\n>>>>>>> theirs",
        &long,
    ] {
        let found = gather::<Subject>(&[("go.mod", &format!("module m\n{broken}"))]);
        assert_eq!(diagnostics(&found), [("go_mod.malformed", Some(2))], "{broken}");
        assert_eq!(project(&found, ".")["lockfile"], "go.mod");
        assert_eq!(project(&found, ".")["files"], json!([]));
    }
}

#[test]
fn a_broken_go_sum_or_go_work_costs_only_itself() {
    let found = gather::<Subject>(&[("go.mod", GO_MOD), ("go.sum", "\nx v1.0.0"), ("go.work", "use . ..")]);
    assert_eq!(diagnostics(&found), [("go_sum.malformed", Some(2)), ("go_work.malformed", Some(1))]);
    assert_eq!(packages(&found, ".").len(), 4);
    assert_eq!(project(&found, ".")["files"], json!(["go.mod"]));
    assert!(found.raw["other_files"].is_null());
}

#[test]
fn a_go_sum_that_lacks_a_requirement_is_out_of_date() {
    let found = gather::<Subject>(&[("go.mod", GO_MOD), ("go.sum", &GO_SUM.replace("v0.3.0", "v0.2.0"))]);
    assert_eq!(diagnostics(&found), [("lockfile.out_of_date", Some(16))]);
    assert_eq!(found.diagnostics[0].message, "go.sum lacks what go.mod declares: example.test/stone@v0.3.0");
    assert_eq!(gather::<Subject>(&[("go.mod", GO_MOD), ("go.sum", "")]).ids(), ["lockfile.out_of_date"; 4]);
}

#[test]
fn every_line_for_a_module_is_a_checksum_with_its_file() {
    let files = [
        ("go.work", "use ./a"),
        ("a/go.mod", "module a\nrequire x v1.0.0"),
        ("a/go.sum", "x v0.9.0 h1:old\nx v1.0.0 h1:one\nx v1.0.0/go.mod h1:two\n\nx v1.0.0 h1:three"),
        ("go.work.sum", "x v1.0.0/go.mod h1:four\n"),
    ];
    let found = gather::<Subject>(&files);
    assert_eq!(
        project(&found, "a")["packages"][0]["checksums"],
        json!([
            {"value": "h1:one", "file": "go.sum", "line": 2},
            {"part": "go.mod", "value": "h1:two", "file": "go.sum", "line": 3},
            {"value": "h1:three", "file": "go.sum", "line": 5},
            {"part": "go.mod", "value": "h1:four", "file": "../go.work.sum", "line": 1},
        ])
    );
    assert_eq!(packages(&found, "a"), ["x@v1.0.0 true 2 h1:one"]);

    let flooded = gather_in::<Subject>(&repo(&files).file("go.work.sum", files[3].1.repeat(17)));
    assert_eq!(diagnostics(&flooded), [("go_sum.malformed", Some(17))]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damaged_files_never_cost_a_healthy_module(a in mutated(GO_MOD), b in mutated(GO_SUM), c in mutated(GO_WORK)) {
        let repo = repo(&[("good/go.mod", "module good\nrequire x v1.0.0"), ("b/go.mod", GO_MOD)]);
        let repo = repo.file("a/go.mod", a).file("b/go.sum", b).file("go.work", c);
        prop_assert_eq!(packages(&gather_in::<Subject>(&repo), "good"), ["x@v1.0.0 true 2 null"]);
    }

    #[test]
    fn written_requirements_are_read_back(
        modules in prop::collection::btree_map("[a-zA-Z]{1,5}/[a-z._~-]{1,5}", (0..99u8, any::<bool>(), "[\"`]?"), 0..9)
    ) {
        let mut text = "module m\nrequire (\n".to_owned();
        let mut expected = Vec::new();
        for ((name, (minor, is_direct, quote)), line) in modules.iter().zip(3..) {
            text += &format!("\t{quote}{name}{quote} v1.{minor}.0 {}\n", if *is_direct { "" } else { "// indirect" });
            expected.push(format!("{name}@v1.{minor}.0 {is_direct} {line} null"));
        }
        prop_assert_eq!(packages(&gather::<Subject>(&[("go.mod", &(text + ")"))]), "."), expected);
    }
}
