use std::time::Duration;

use codegenie_document::Status;

use super::*;
use crate::summary::{ProbeCost, cost_table, costs_in_short};

#[test]
fn it_leads_with_the_main_projects_and_ends_with_what_was_not_read() {
    let mut web = plan("web", "main");
    web["test"] = Value::Null;
    web["install"]["cwd"] = ".".into();
    let mut run = Run::planned([plan(".", "main"), web, plan("site", "docs"), plan("playwright", "e2e")]);
    run.graph(
        "cargo",
        [json!({"path": ".", "lockfile": "Cargo.lock", "packages": [{"name": "a", "version": "1", "dev": true}]})],
    );
    run.finding("ci.yml", "it is unsafe");
    run.unread("hex", "mix.exs");
    let expected = "  Project     rust 1.88.0 (rust-toolchain.toml) with cargo
    install   cargo fetch
    test      cargo test  # from ci.yml:31
  Project     web: rust 1.88.0 (rust-toolchain.toml) with cargo
    install   cargo fetch  # in the root
    test      none found
  Others      docs in site (cargo); end-to-end tests in playwright (cargo)

  Packages    cargo in Cargo.lock: 1 package, 1 dev; a@1
  Findings    high: ci.yml:3: it is unsafe [ci.x]
  Not read    hex: mix.exs
";
    assert_eq!(run.summary(100), expected);
}

#[test]
fn many_projects_take_two_lines_each_up_to_a_bound() {
    let summary = Run::planned((0..40).map(|number| plan(&format!("s{number}"), "main"))).summary(120);
    assert_has(
        &summary,
        "s14: rust 1.88.0 (rust-toolchain.toml) with cargo\n              install `cargo fetch`, test",
    );
    assert_has(&summary, "Projects    and 25 more: s15, s16,");
    assert_eq!(summary.lines().count(), 31);
}

#[test]
fn a_project_of_another_role_stands_in_where_none_is_main() {
    let summary = Run::planned([plan("site", "docs")]).summary(120);
    assert_has(&summary, "site: rust 1.88.0 (rust-toolchain.toml) with cargo, for docs\n    install   cargo fetch");
    assert_has(&summary, "Plan        no known package manager builds the product's own source");
}

#[test]
fn tooling_that_builds_beside_a_main_project_has_its_commands_shown() {
    let mut assets = plan(".", "tooling");
    assets["build"] = json!({"run": "npm run build", "cwd": ".", "source": "convention"});
    assert_has(&Run::planned([plan(".", "main"), assets]).summary(120), "build     npm run build");
}

#[test]
fn a_long_fact_wraps_at_spaces_and_loses_nothing() {
    let command = format!("run {} ::error::x", ["--a-b=c/d", "构建构建"].repeat(20).join(" "));
    let mut project = plan(".", "main");
    project["test"]["run"] = command.as_str().into();
    let run = Run::planned([project]);
    for width in 40..90 {
        let summary = run.summary(width);
        assert!(summary.lines().all(|line| textwrap::core::display_width(line) <= width), "{summary}");
        let words = Vec::from_iter(summary.split_whitespace()).join(" ");
        assert_has(&words, &command.replace(" ::", r" \u{3a}:"));
    }
}

#[test]
fn a_remark_that_does_not_fit_beside_its_command_stays_a_comment() {
    let mut project = plan(".", "main");
    project["test"]["run"] = "cargo test --workspace --all".into();
    let summary = Run::planned([project]).summary(52);
    assert_has(&summary, "    test      cargo test --workspace --all\n                # from ci.yml:31\n");
}

#[test]
fn each_lockfile_of_a_python_project_is_counted() {
    let lockfiles = json!([{"name": "dev.txt", "package_count": 2}, {"name": "main.txt", "package_count": 30}]);
    let project = json!({"path": "api", "manager": "pip", "other_lockfiles": lockfiles, "dependencies": []});
    let mut run = Run::planned([]);
    run.slice("python_manifest", json!({"projects": [project]}));
    assert_has(&run.summary(120), "pypi in api/dev.txt: 2 packages\n              pypi in api/main.txt: 30 packages\n");
}

#[test]
fn without_a_plan_it_says_why_and_does_not_pass_node_off_as_the_product() {
    let mut run = Run::new();
    for (status, told) in [("not_applicable", "no project of a known"), ("failed", "`build_plan` failed\n")] {
        run.status("build_plan", status);
        assert_has(&run.summary(120), told);
    }
    run.status("build_plan", "skipped");
    run.node("e2e", json!({"test": "jest"}));
    for report in [run.summary(120), run.brief()] {
        assert_has(&report, "`build_plan` was skipped; this Node project may not be the main one");
        assert_has(&report, "pnpm run test");
        assert_has(&report, "e2e");
    }
}

#[test]
fn many_projects_of_an_ecosystem_share_a_line_that_keeps_their_gaps() {
    let project = |count: usize| {
        let packages = Vec::from_iter((0..count).map(|number| json!({"name": format!("p{number}"), "version": "1"})));
        json!({"path": format!("s{count}"), "packages": packages})
    };
    let mut run = Run::planned([]);
    run.graph("nuget", (1..=4).map(project));
    assert_has(
        &run.summary(200),
        "nuget in 4 places: s4 (4), s3 (3), s2 (2), s1 (1); in 4 of them, indirect packages may be missing (nothing locks it)",
    );
}

#[test]
fn a_lockfile_that_was_not_read_has_no_count() {
    let project = |path: &str, lockfile: Value| {
        json!({
            "path": path, "direct_dependencies": {"runtime": 1, "dev": 1}, "declared_engines": {}, "overrides": {},
            "optional_dependencies": 0, "bundled_dependencies": [], "lockfile": lockfile,
            "native_modules": {"detected": false, "packages": [], "suspected": []},
        })
    };
    let primary = project("package.json", json!({"name": "yarn.lock", "package_count": 1200}));
    let others = [project("a/package.json", json!({"name": "bun.lockb"})), project("b/package.json", Value::Null)];
    let mut run = Run::planned([]);
    run.slice("node_manifest", json!({"primary": primary, "others": others, "catalog_version": 1}));
    let expected = "  Packages    npm in yarn.lock: 1,200 packages
              npm in a/bun.lockb: not read
              npm in b: 2 packages declared; indirect packages may be missing (nothing locks it)
";
    assert_has(&run.summary(120), expected);
}

#[test]
fn containers_for_development_and_tests_are_not_the_deployment() {
    let service = |path: &str, purpose: Option<&str>, port: u16| {
        let container = json!({"init": false, "ports": [port], "env": [], "env_from": []});
        json!({"path": path, "kind": "ComposeService", "purpose": purpose, "containers": [container]})
    };
    let mut slice = json!({
        "type": "compose", "types": ["compose"], "environments": [], "charts": [], "kustomizations": [],
        "workloads": [service("e2e/compose.yaml", Some("test"), 5432)], "exposed_ports": [80, 5432],
        "required_env_vars": [], "platforms": [], "sample_env_vars": [], "terraform_files": [],
        "kustomization_resource_path_outside_repo": false,
    });
    let file = json!({"path": "dev/Dockerfile", "purpose": "development", "stages": [], "base_image": "php", "exposed_ports": []});
    let mut run = Run::planned([]);
    run.slice("dockerfile", json!({"files": [file]}));
    run.slice("deployment", slice.clone());
    let local = "  Dev only    development: dev/Dockerfile; test: e2e/compose.yaml\n";
    assert_has(&run.summary(120), &format!("  Deployment  none found\n{local}"));
    assert_has(&run.brief(), "- Deployment: none found\n- Dev only: development: `dev/Dockerfile`");

    slice["workloads"].as_array_mut().unwrap().push(service("compose.yaml", None, 80));
    run.slice("deployment", slice);
    assert_has(&run.summary(120), &format!("  Deployment  compose: 1 workload\n    ports     80\n{local}"));
}

#[test]
fn test_files_are_counted_by_ecosystem_even_in_an_older_document() {
    let mut slice = json!({
        "framework": "jest", "frameworks": ["jest"], "unit_test_file_count": 2, "unit_test_count_is_file_count": true,
        "test_files": {"unit": 2, "e2e": 0}, "commands": {}, "coverage_data": {"present": false, "parse_error": false},
    });
    let mut run = Run::planned([]);
    run.slice("test_inventory", slice.clone());
    assert_has(&run.summary(120), "Test files  2 for npm (jest)\n");
    slice["ecosystems"] = json!([
        {"ecosystem": "npm", "frameworks": ["jest"], "test_files": 2},
        {"ecosystem": "pypi", "frameworks": ["pytest"], "test_files": 9},
    ]);
    run.slice("test_inventory", slice);
    assert_has(&run.summary(120), "Test files  9 for pypi (pytest), 2 for npm (jest)\n");
}

#[test]
fn the_probes_take_one_line_that_names_those_that_gave_nothing() {
    let probe = |name, status, cached| ProbeCost { name, status, cached, elapsed: Duration::from_millis(2), fuel: 500 };
    let probes = [
        probe("a", Status::Ok, false),
        probe("b", Status::Ok, true),
        probe("ci", Status::Failed, false),
        probe("d", Status::Skipped, false),
    ];
    let line = "Probes: 1 ran, 1 cached, 1 failed (ci), 1 skipped (d); 8.0 ms and 2.0 k fuel in all\n";
    assert_eq!(costs_in_short(&probes), line);
    assert_eq!(cost_table(&probes[2..]), "  ci  failed     2.0 ms     500  fuel\n  d   skipped\n");
}

#[test]
fn every_kind_of_diagnostic_comes_before_any_is_repeated() {
    let mut run = Run::new();
    for path in ["a", "a", "b", "c", "d", "e"] {
        run.diagnostic("warning", "x.odd", path);
        run.diagnostic("error", "x.malformed", path);
    }
    let snapshot = run.snapshot();
    let ranking = crate::diagnostics::rank(&snapshot.document, |_| true);
    let ids = Vec::from_iter(ranking.ranked.iter().map(|one| one.id.as_str()));
    assert_eq!(ids, [&["x.malformed", "x.odd"][..], &["x.malformed"; 4], &["x.odd"; 2]].concat());
    assert_eq!(ranking.repeats, 2);
}
