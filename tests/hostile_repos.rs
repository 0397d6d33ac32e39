//! Repositories made to hurt the scanner. Each costs the bad file and nothing else.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::support::*;

const OUTSIDE: &str = "text-from-outside";

/// Anchors `z0` to `z10`, each ten times the last.
fn laughs() -> String {
    let level = |n: usize| format!("z{}: &z{0} [{}]\n", n + 1, format!("*z{n},").repeat(10));
    format!("z0: &z0 ha\n{}", (0..10).map(level).collect::<String>())
}

#[track_caller]
fn assert_reported(scratch: &Scratch, path: &str, id: &str) {
    let document = scratch.gather("");
    assert_eq!(document.diagnostic(id)["path"], path);
    document.assert_rest_intact();
    assert!(!document.0["probe_status"].to_string().contains("failed"));
}

macro_rules! bad_files {
    ($($name:ident: $path:literal, $id:literal, $content:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_reported(Scratch::healthy().write($path, $content), $path, $id);
        }
    )*};
}

bad_files! {
    aliases_that_multiply_in_a_lockfile: "pnpm-lock.yaml", "pnpm_lock.depth_cap_exceeded", laughs();
    aliases_that_multiply_in_chart_values: "k8s/Chart.yaml", "deployment.depth_cap_exceeded", laughs();
    aliases_that_multiply_in_a_pipeline: ".gitlab-ci.yml", "ci.depth_cap_exceeded", laughs();
    deeply_nested_json: "package.json", "package_json.depth_cap_exceeded", "{\"k\":".repeat(10_000) + "0" + &"}".repeat(10_000);
    deeply_nested_jsonc: "bun.lock", "bun_lock.depth_cap_exceeded", "[".repeat(200_000);
    deeply_nested_block_yaml: "pnpm-lock.yaml", "pnpm_lock.depth_cap_exceeded", "- ".repeat(200_000) + "x";
    deeply_nested_toml: "pyproject.toml", "pyproject.malformed", format!("a = {}", "[".repeat(200_000));
    one_huge_string: "package.json", "package_json.size_cap_exceeded", json!({"name": "n".repeat(5_000_000)}).to_string();
    a_tag_that_builds_an_object: "pnpm-lock.yaml", "pnpm_lock.malformed", "packages: !!python/object/apply:os.system [id]";
    a_yarn_header_with_no_end: "yarn.lock", "yarn_lock.malformed", "left@1, ".repeat(500_000);
    a_yarn_string_of_escapes: "yarn.lock", "yarn_lock.malformed", format!("\"{}", "\\\\".repeat(1_000_000));
    comments_and_a_string_that_never_close: "tsconfig.json", "tsconfig.malformed", "/* /* */".repeat(100_000) + "{\"open";
    a_tsconfig_that_extends_itself: "tsconfig.json", "tsconfig.extends_cycle", r#"{"extends": "./tsconfig"}"#;
    a_kustomization_that_climbs_out: "kustomization.yaml", "kustomization.resource_outside_repo", "resources: [../../etc/passwd]";
    requirements_that_climb_out: "requirements.txt", "requirements.include_unresolved", "-r ../../etc/passwd";
    port_ranges_without_end: "compose.yaml", "ports.too_many", format!("services: {{web: {{image: a, ports: [{}]}}}}", "'1-65535',".repeat(5000));
    a_dockerfile_of_stages: "Dockerfile", "dockerfile.size_cap_exceeded", "FROM a\n".repeat(100_000);
    binary_junk: "package-lock.json", "npm_lock.malformed", (0..=255u8).cycle().skip(128).take(100_000).collect::<Vec<_>>();
}

#[test]
fn an_oversized_lockfile_is_refused_unread() {
    let scratch = Scratch::healthy();
    // Sparse, and larger than the memory that the run may use.
    std::fs::File::create(scratch.path("pnpm-lock.yaml")).unwrap().set_len(8 << 30).unwrap();
    assert_reported(&scratch, "pnpm-lock.yaml", "pnpm_lock.size_cap_exceeded");
}

#[test]
fn a_pipe_or_a_link_to_itself_is_never_opened() {
    assert_reported(Scratch::healthy().pipe("yarn.lock"), "yarn.lock", "yarn_lock.not_a_file");
    assert_reported(Scratch::healthy().link("yarn.lock", "yarn.lock"), "yarn.lock", "yarn_lock.symlink_refused");
}

#[test]
fn a_link_reveals_nothing_outside_the_repository_or_the_grant() {
    let content = json!({"scripts": {"build": OUTSIDE}}).to_string();
    for target in ["../secret", ".env", "notes.txt"] {
        let scratch = Scratch::healthy();
        scratch.write(target, &content).link("package.json", target).link(".nvmrc", scratch.path(target));
        assert_reported(&scratch, "package.json", "package_json.symlink_refused");
        scratch.assert_hidden(&scratch.run("gather -v --no-cache"), OUTSIDE);
    }
}

#[test]
fn a_link_to_a_readable_file_is_followed_and_one_to_a_folder_is_not() {
    let scratch = Scratch::healthy();
    scratch.write("tools/.nvmrc", "22").link(".nvmrc", "tools/.nvmrc");
    scratch.write("../elsewhere/Dockerfile", "FROM a").link("vendor", "../elsewhere");
    let document = scratch.gather("");
    assert_eq!(document.slice("node_build_system")["node_version_pinned"], "22");
    assert_eq!(document.status("dockerfile"), "not_applicable");
}

#[test]
fn a_name_that_is_not_text_is_reported() {
    assert_reported(Scratch::healthy().write(OsStr::from_bytes(b"a\xff.js"), ""), "a\u{fffd}.js", "repo.name_not_utf8");
}

#[test]
fn the_repositorys_node_is_never_run_and_the_users_gets_no_secrets() {
    let scratch = Scratch::healthy();
    scratch.program("bin/node", "echo v1.0.0").program("../tools/node", r#"echo "v2.0.${DEPLOY_KEY:-0}""#);
    let path =
        format!("bin:{}:{}:/usr/bin:/bin", scratch.path("bin").display(), scratch.home.join("../tools").display());
    let version = |flags: &str| {
        let mut gather = scratch.codegenie(&format!("gather --format json {flags}"));
        gather.env_remove("CODEGENIE_NO_EXEC").env("PATH", &path).env("DEPLOY_KEY", "9");
        Document(Run::of(&mut gather).succeeds().json()).slice("node_build_system")["node_version_resolved_locally"]
            .clone()
    };
    assert_eq!([version(""), version("--no-exec")], [json!("v2.0.0"), json!(null)]);
}

#[test]
fn no_program_in_gits_configuration_runs() {
    let scratch = Scratch::healthy();
    scratch.commit();
    scratch.program("../hook", &format!("touch {}", scratch.home.join("ran").display()));
    scratch.git(&format!("config core.fsmonitor {}", scratch.path("../hook").display()));
    scratch.gather("").assert_rest_intact();
    assert!(!scratch.home.join("ran").exists());
}

#[test]
fn pipes_in_place_of_gits_files_are_reported() {
    let scratch = Scratch::healthy();
    scratch.commit();
    assert_reported(scratch.pipe(".git/index"), ".git", "git.index_unreadable");
    assert_reported(scratch.pipe(".git/HEAD"), ".git", "git.head_unreadable");
    assert_reported(scratch.write(".gitignore", "a\n".repeat(20_000)), ".gitignore", "git.ignore_file_skipped");
}

#[test]
fn a_git_link_to_another_repository_is_not_followed() {
    let (scratch, other) = (Scratch::healthy(), Scratch::healthy());
    let commit = other.commit();
    assert_reported(
        scratch.write(".git", format!("gitdir: {}", other.path(".git").display())),
        ".git",
        "git.link_refused",
    );
    scratch.assert_hidden(&scratch.run("gather"), &commit);
}

#[test]
fn secrets_and_the_machines_paths_reach_no_output() {
    let scratch = Scratch::healthy();
    let script = format!("deploy --key {} --password=hunter22 {}/dist", token(), scratch.repo.display());
    scratch.scripts(json!({"build": script})).write(format!("{}/package.json", token()), "{");
    let run = scratch.run("gather -v").succeeds().prints("<REDACTED:github_token>");
    for secret in [&token(), "hunter22", scratch.repo.to_str().unwrap()] {
        scratch.assert_hidden(&run, secret);
    }
}

#[test]
fn a_secret_is_found_however_its_command_is_written() {
    let scratch = Scratch::healthy();
    let scripts = json!({"a": "curl \\\n  -u me:hunter22 \\\n  https://example.test", "b": "mysql -phunter22 shop"});
    scratch.scripts(scripts).write("Dockerfile", "FROM a\nCMD [\"db\", \"--password\", \"hunter22\"]\n");
    // The address is longer than a line, and has lost its shape if it is cut before the `@`.
    let address = format!("https://me:hunter22{}@example.test/a.zip", "x".repeat(100));
    scratch.write("requirements.txt", format!("{address}\nnot a requirement {address}\n"));
    let run = scratch.run("gather --format json").succeeds().prints("<REDACTED:option>");
    scratch.assert_hidden(&run, "hunter22");
}

#[test]
fn terminal_escapes_are_spelt_out() {
    let scratch = Scratch::healthy();
    scratch.scripts(json!({"build": "\u{1b}[2J\u{9b}\u{202e}"})).write("\u{1b}]0;x\u{7}/package.json", "{");
    for flags in ["--no-cache -v", "--format json", "--format yaml", "--log-format json --no-cache"] {
        let Run { stdout, stderr, .. } = scratch.run(&format!("gather {flags}")).succeeds();
        assert!(!(stdout + &stderr).contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{flags}");
    }
}

#[test]
fn output_is_never_written_through_a_link() {
    for planted in [".codegenie", CONTEXT, ".codegenie/context/raw", ".codegenie/context/runs"] {
        let scratch = Scratch::healthy();
        scratch.link(planted, &scratch.home).run("gather --no-cache").exits(5, "--out");
        assert!(files_below(&scratch.home).is_empty(), "{planted}");
    }
    let scratch = Scratch::healthy();
    scratch.write("../precious", "kept").link(DOCUMENT, scratch.path("../precious")).gather("");
    assert_eq!(scratch.read("../precious"), "kept");
    scratch.link("out", "../home").run("gather --out out").exits(5, "symbolic link");
}

#[test]
fn a_cache_or_configuration_in_the_repository_needs_trust() {
    let scratch = Scratch::healthy();
    scratch.write("settings.yaml", "jobs: 1");
    for flag in ["--cache-dir cache", "--config settings.yaml"] {
        scratch.run(&format!("gather {flag}")).exits(2, "--trust-repo");
        scratch.gather(&format!("{flag} --trust-repo")).assert_rest_intact();
    }
}
