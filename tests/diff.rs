//! `codegenie diff`, and the ways past its gate that must not work.

use serde_json::{Value, json};

use crate::support::*;

const LOCK: &str = "package-lock.json";

fn entry(name: &str, version: &str) -> Value {
    let resolved = format!("https://registry.example.test/{name}/-/{name}-{version}.tgz");
    json!({"version": version, "resolved": resolved, "integrity": "sha512-AAAA"})
}

/// A committed project that needs `web`, which needs `ms`.
fn base() -> Scratch {
    let scratch = Scratch::healthy();
    let scripts = json!({"build": "tsc", "setup": "node a.js", "postinstall": "npm run setup"});
    scratch.write(
        "package.json",
        json!({"workspaces": ["api"], "scripts": scripts, "dependencies": {"web": "*"}}).to_string(),
    );
    let mut packages =
        json!({"": {}, "node_modules/web": entry("web", "1.0.0"), "node_modules/ms": entry("ms", "2.0.0")});
    packages["node_modules/web"]["dependencies"] = json!({"ms": "*", "extra": "*", "bcrypt": "*"});
    scratch.write(LOCK, format!("{:#}", json!({"lockfileVersion": 3, "packages": packages})));
    scratch
        .write("api/package.json", "{}")
        .write("Dockerfile", "FROM node:20 AS a\nFROM a\nEXPOSE 80")
        .write("mix.lock", "a")
        .commit();
    scratch
}

impl Scratch {
    fn edit(&self, file: &str, change: impl FnOnce(&mut Value)) -> &Self {
        let mut value = read_json(&self.path(file));
        change(&mut value);
        self.write(file, format!("{value:#}"))
    }

    fn lock(&self, name: &str, fields: Value) -> &Self {
        let fields = fields.as_object().unwrap().clone();
        self.edit(LOCK, |lock| {
            fields.into_iter().for_each(|(key, value)| lock["packages"][format!("node_modules/{name}")][key] = value)
        })
    }

    fn diff(&self, sides: &str) -> Value {
        let diff = self.run(&format!("diff {sides} --format json")).succeeds().json();
        assert_valid(&read_json(&project("schema/diff.schema.json")), &diff);
        diff
    }

    /// Asserts the work tree's changes, other than `slice.changed`, as `kind name`. Then undoes them.
    #[track_caller]
    fn assert_changes(&self, expected: &[&str]) {
        let diff = self.diff("HEAD");
        let changes = diff["changes"].as_array().unwrap().iter().filter(|change| change["kind"] != "slice.changed");
        let changes: Vec<_> = changes
            .map(|change| format!("{} {}", change["kind"].as_str().unwrap(), change["name"].as_str().unwrap()))
            .collect();
        assert_eq!(changes, expected);
        self.undo();
    }

    fn undo(&self) {
        self.git("checkout -q .");
        self.git("clean -qfd");
    }
}

#[test]
fn packages_are_added_changed_and_removed_with_their_chain_and_place() {
    let scratch = base();
    assert_eq!(scratch.diff("HEAD")["changes"], json!([]));
    scratch.lock("extra", entry("extra", "1.0.0")).lock("ms", entry("ms", "2.1.0"));
    let [added, changed] = &scratch.diff("HEAD")["changes"].as_array().unwrap().clone()[..] else { panic!() };
    let line = scratch.read(LOCK).lines().position(|line| line.contains("node_modules/extra")).unwrap() + 1;
    assert_eq!(
        json!([added["kind"], added["path"], added["line"], added["chain"]]),
        json!(["package.added", LOCK, line, ["web@1.0.0", "extra@1.0.0"]])
    );
    assert_eq!(
        json!([changed["kind"], changed["before"], changed["after"]]),
        json!(["package.changed", "2.0.0", "2.1.0"])
    );
    scratch.commit();
    let removed = &scratch.diff("HEAD HEAD~")["changes"][1];
    assert_eq!(json!([removed["kind"], removed["chain"]]), json!(["package.removed", added["chain"]]));
}

#[test]
fn an_install_script_or_native_code_is_news_only_once() {
    let scratch = base();
    scratch
        .lock("bcrypt", entry("bcrypt", "5.0.0"))
        .assert_changes(&["package.native_added bcrypt", "package.added bcrypt"]);
    scratch.lock("ms", json!({"hasInstallScript": true})).assert_changes(&["package.install_script_added ms"]);
    scratch.lock("ms", json!({"hasInstallScript": true})).commit();
    scratch.lock("ms", entry("ms", "3.0.0")).assert_changes(&["package.changed ms"]);
}

#[test]
fn a_package_from_anywhere_else_is_seen() {
    let scratch = base();
    for address in [
        json!("https://other.example.test/ms/-/ms-2.0.0.tgz"),
        json!("http://registry.example.test/ms/-/ms-2.0.0.tgz"),
        json!("https://registry.example.test/evil/-/evil-2.0.0.tgz"),
        json!("https://registry.example.test/@evil/ms/-/ms-2.0.0.tgz"),
        json!("https://registry.example.test/ms/-/ms-0.0.1.tgz"),
        json!("https://registry.example.test/evil/-/evil-1.0.0.tgz?/ms/-/ms-2.0.0.tgz"),
        json!(r"https://registry.example.test/ms/-/x\..\..\..\evil\-\evil-2.0.0.tgz"),
        json!("git+https://git.example.test/a/ms.git"),
        json!("file:ms.tgz"),
        json!(null),
    ] {
        scratch.lock("ms", json!({"resolved": address})).assert_changes(&["package.source_changed ms"]);
    }
    let mut elsewhere = entry("ms", "2.0.0");
    elsewhere["resolved"] = "https://other.example.test/ms/-/ms-2.0.0.tgz".into();
    scratch.lock("web/node_modules/ms", elsewhere).assert_changes(&["package.source_changed ms"]);
    let new = json!({"version": "1.0.0", "resolved": "https://other.example.test/extra/-/extra-1.0.0.tgz"});
    scratch.lock("extra", new).assert_changes(&["package.source_changed extra", "package.added extra"]);
}

#[test]
fn a_manifest_that_points_elsewhere_is_seen_though_the_lockfile_is_the_same() {
    let scratch = base();
    for specifier in ["npm:evil@1", "github:evil/web"] {
        scratch
            .edit("package.json", |own| own["dependencies"]["web"] = specifier.into())
            .assert_changes(&["coverage.lost lockfile.out_of_date", "package.source_changed web"]);
        scratch
            .edit("package.json", |own| own["overrides"]["web"]["ms"] = specifier.into())
            .assert_changes(&["package.source_changed ms"]);
    }
    scratch
        .edit("package.json", |own| own["peerDependencies"]["evil"] = "1".into())
        .assert_changes(&["package.added evil"]);
    scratch
        .lock("web", json!({"link": true, "resolved": "fixtures/web"}))
        .assert_changes(&["package.source_changed web", "package.removed web"]);
}

#[test]
fn a_members_script_is_a_lifecycle_script_if_the_roots_install_runs_it() {
    let scratch = base();
    let build = |scratch: &Scratch| _ = scratch.edit("api/package.json", |own| own["scripts"]["build"] = "x".into());
    build(&scratch);
    scratch.assert_changes(&["script.changed build"]);
    scratch.edit("package.json", |own| own["scripts"]["setup"] = "npm run build --workspaces".into()).commit();
    build(&scratch);
    scratch.assert_changes(&["script.lifecycle_changed build"]);
}

#[test]
fn other_bytes_or_a_weaker_hash_are_seen() {
    let scratch = base();
    for hash in [json!("sha512-BBBB"), json!("sha512-AAAA sha512-BBBB"), json!("sha1-AAAA"), json!(null)] {
        scratch.lock("ms", json!({"integrity": hash})).assert_changes(&["package.integrity_changed ms"]);
    }
    scratch.lock("ms", json!({"integrity": "sha1-AAAA"})).commit();
    scratch
        .lock("ms", json!({"integrity": "sha512-AAAA"}))
        .run("diff HEAD --fail-on package.integrity_changed")
        .exits(7, "cannot be judged");
}

#[test]
fn a_script_that_an_install_would_run_is_told_from_the_rest() {
    let scratch = base();
    scratch.edit("package.json", |own| own["scripts"]["build"] = "x".into()).assert_changes(&["script.changed build"]);
    scratch
        .edit("package.json", |own| own["scripts"]["setup"] = "x".into())
        .assert_changes(&["script.lifecycle_changed setup"]);
    scratch
        .edit("api/package.json", |own| own["scripts"]["preinstall"] = "x".into())
        .run("diff HEAD --fail-on script.changed")
        .exits(7, "lifecycle");
    scratch.assert_changes(&["script.lifecycle_changed preinstall"]);
}

#[test]
fn a_workflow_is_compared_with_its_own_past() {
    let scratch = base();
    let workflow = |on: &str, step: Value| json!({"on": on, "jobs": {"a": {"steps": [step]}}}).to_string();
    let risky = json!({"uses": "acme/send@v1", "with": {"key": "${{ secrets.KEY }}"}});
    scratch.write(".github/workflows/release.yml", workflow("release", risky.clone())).commit();
    scratch.write(WORKFLOW, workflow("pull_request_target", risky));
    scratch.assert_changes(&[
        "ci.action_unpinned acme/send@v1",
        "ci.secret_added KEY",
        "ci.trigger_added pull_request_target",
    ]);
    let pinned = json!({"uses": format!("acme/send@{}", "a".repeat(40)), "env": {"ALL": "${{ toJSON(secrets) }}"}});
    scratch.write(WORKFLOW, workflow("push", pinned)).assert_changes(&[
        "ci.all_secrets job `a` expands every secret",
        &format!("ci.action_changed acme/send@{}", "a".repeat(40)),
        "ci.secret_added *",
    ]);
    scratch
        .write(WORKFLOW, "on: push\njobs: {a: {uses: ./b.yml, secrets: inherit}}")
        .assert_changes(&["ci.secret_added *", "ci.unnamed_secrets job `a` hands every secret to `b.yml`"]);
    scratch
        .write(WORKFLOW, workflow("push", json!({"uses": "docker://a"})))
        .assert_changes(&["ci.action_unpinned docker://a", "image.changed workflow"]);
}

#[test]
fn images_and_ports_are_compared() {
    let scratch = base();
    scratch.write("Dockerfile", "FROM rust AS b\nFROM node:22\nEXPOSE 80 7000-7002");
    scratch.assert_changes(&["image.changed build image", "port.added 7000-7002", "image.changed base image"]);
    scratch
        .write("compose.yaml", "services: {db: {image: postgres, ports: ['1:5432']}}")
        .assert_changes(&["image.changed ComposeService db", "port.added 5432"]);
}

#[test]
fn any_other_fact_is_a_changed_json_path() {
    let scratch = base();
    let fields = |diff: Value| {
        diff["changes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| json!([one["kind"], one["name"], one["before"], one["after"]]))
            .collect::<Value>()
    };
    scratch.write(".nvmrc", "22");
    assert_eq!(
        fields(scratch.diff("HEAD")),
        json!([
            ["slice.changed", "/probes/build_plan/build_plan/projects/0/runtime/version", null, "22"],
            ["slice.changed", "/probes/node_build_system/build_system/node_version_pinned", null, "22"],
        ])
    );

    scratch
        .misfit(r#"give {"a/b": [{"id": "x", "n": 1}], "c": [1]}"#, json!({}))
        .gather("--probe ../misfit.wasm --out ../before");
    scratch.misfit(r#"give {"a/b": [{"id": "w"}, {"id": "x", "n": 2}], "c": [1, 2]}"#, json!({}));
    let names: Vec<_> = fields(scratch.diff("context:../before --probe ../misfit.wasm"))
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one[1].clone())
        .collect();
    assert_eq!(names, ["a~1b/0", "a~1b/1/n", "c"].map(|path| format!("/probes/test.misfit/misfit/{path}")));
    scratch.run("diff context:../before --fail-on port.added").exits(7, "coverage.lost");
}

#[test]
fn hiding_a_change_fails_every_gate() {
    let scratch = base();
    let ways: [fn(&Scratch) -> &Scratch; 12] = [
        |scratch| scratch.write("pnpm-workspace.yaml", "packages: [api]"),
        |scratch| scratch.write(LOCK, "{"),
        |scratch| scratch.remove(LOCK),
        |scratch| scratch.link(LOCK, "/nowhere"),
        |scratch| scratch.edit(LOCK, |lock| lock["lockfileVersion"] = 9.into()),
        |scratch| scratch.write("yarn.lock", "web@*:\n  version \"1.0.0\"\n"),
        |scratch| scratch.write("bun.lockb", "\0"),
        |scratch| scratch.write("api/package-lock.json", "{}"),
        |scratch| scratch.write("mix.lock", "b"),
        |scratch| scratch.edit("package.json", |own| own["dependencies"]["evil"] = "1".into()),
        |scratch| scratch.write("api/package.json", "{,}"),
        |scratch| scratch.write(WORKFLOW, "on: ["),
    ];
    for hide in ways {
        hide(&scratch).run("diff HEAD").succeeds().prints("coverage.lost");
        scratch.run("diff HEAD --fail-on port.added").exits(7, "coverage.lost");
        scratch.undo();
    }
    scratch.run("diff HEAD --fail-on *").succeeds();
    scratch
        .configure(json!({"probes": {"ci": {"limits": {"fuel": 1}}}}))
        .run("diff HEAD --fail-on ci.*")
        .exits(7, "coverage.lost");
}

#[test]
fn a_broken_lockfile_is_no_removal_and_may_not_change_while_it_stays_broken() {
    let scratch = base();
    scratch.write(LOCK, "{").assert_changes(&["coverage.lost npm_lock.malformed"]);
    scratch.write(LOCK, "{").commit();
    scratch.run("diff HEAD --fail-on *").succeeds();
    scratch.write(LOCK, "{ ").assert_changes(&["coverage.lost npm_lock.malformed"]);
}

#[test]
fn what_cannot_be_judged_fails_only_a_gate_that_names_it() {
    let scratch = Scratch::fixture("node_typescript_helm");
    scratch.commit();
    scratch.write("notes.txt", "").run("diff HEAD --fail-on package.install_script_added").succeeds();
    scratch.write(
        "pnpm-lock.yaml",
        scratch
            .read("pnpm-lock.yaml")
            .replace("\npackages:\n", "\npackages:\n  a@1.0.0: {}\n")
            .replace("\nsnapshots:\n", "\nsnapshots:\n  a@1.0.0: {}\n"),
    );
    scratch.run("diff HEAD --fail-on package.install_script_added").exits(7, "does not record install scripts");
    scratch.run("diff HEAD --fail-on package.install*,ci.*").succeeds().prints("Cannot be judged");
    scratch.run("diff HEAD --fail-on package.add").exits(2, "did you mean `package.added`?");
}

#[test]
fn without_a_lockfile_declarations_are_compared() {
    let scratch = Scratch::healthy();
    scratch.write("requirements.txt", "flask==2.0\nsix").commit();
    scratch
        .write("requirements.txt", "flask==3.0")
        .edit("package.json", |own| own["dependencies"] = json!({"a": "github:x/a"}));
    scratch.run("diff HEAD --fail-on package.native_added").exits(7, "no lockfile covers");
    scratch.assert_changes(&[
        "package.source_changed a",
        "package.added a",
        "package.changed flask",
        "package.removed six",
    ]);
}

#[test]
fn a_side_is_a_revision_a_folder_or_earlier_output_and_never_guessed() {
    let scratch = base();
    scratch.gather("--out ../before");
    scratch.git("clone -q . ../copy");
    let expected = scratch.lock("ms", entry("ms", "3.0.0")).diff("main")["changes"].clone();
    for sides in ["dir:../copy", "context:../before dir:.", "main dir:. --repo ../copy"] {
        assert_eq!(scratch.diff(sides)["changes"], expected, "{sides}");
    }
    scratch.run("diff api").exits(1, "`dir:api`");
    assert!(!scratch.path(".codegenie").exists());
}

#[test]
fn the_head_reruns_only_probes_whose_files_differ() {
    let scratch = base();
    let log = scratch.write("Dockerfile", "FROM a").run("diff HEAD --log-format json").succeeds().stderr;
    assert_eq!(["probe.success", "probe.cache_hit"].map(|event| log.matches(event).count()), [12, 10]);
}

#[test]
fn the_summary_and_markdown_match_their_snapshot() {
    let scratch = base();
    scratch
        .lock("bcrypt", entry("bcrypt", "5.0.0"))
        .lock("bcrypt", json!({"hasInstallScript": true}))
        .lock("ms", entry("ms", "2.1.0"));
    scratch.write("Dockerfile", "FROM node:22\nUSER root").write("mix.lock", "b");
    let printed = ["summary", "markdown"]
        .map(|format| scratch.run(&format!("diff HEAD --fail-on package.i* --format {format}")).exits(7, "").stdout);
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, { insta::assert_snapshot!("diff", printed.join("\n---\n")) });
}
