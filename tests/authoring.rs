//! Writing a probe: the templates, the examples, the guide, and `probe test`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::json;

use crate::support::*;

const TEST: &str = "probe test ../misfit.wasm ../cases";

/// A shell in `folder` with the user's own tools, this binary on `PATH`, and none of our settings.
fn author(scratch: &Scratch, folder: &Path, script: &str) -> Run {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    without_host_flags(&mut shell).args(["-ec", script]).current_dir(folder).env("PATH", path);
    Run::of(
        shell
            .env("XDG_DATA_HOME", scratch.home.join("data"))
            .env("XDG_CONFIG_HOME", scratch.home.join("config"))
            .env("CODEGENIE_NO_CACHE", "1"),
    )
}

/// Runs the shell blocks under one heading of the guide, and checks that they equal the template's own advice.
fn follow_the_guide(heading: &str) {
    let guide = fs::read_to_string(project("docs/writing-probes.md")).unwrap();
    let section = guide
        .split("\n#")
        .find(|section| section.trim_start_matches('#').starts_with(&format!(" {heading}\n")))
        .unwrap();
    let script: String = section.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    let scratch = Scratch::empty();
    let printed = author(&scratch, &scratch.repo, &script).succeeds().prints("1 passed, 0 failed").stdout;
    let advice: Vec<_> = printed.lines().skip(2).map_while(|line| line.strip_prefix("  ")).collect();
    assert!(advice.len() >= 3 && script.contains(&advice.join("\n")), "{advice:?}");
}

#[test]
fn the_guide_works_in_rust() {
    follow_the_guide("Rust");
}

#[test]
fn the_guide_works_in_python() {
    follow_the_guide("Python");
}

#[test]
fn the_guide_works_in_javascript() {
    follow_the_guide("JavaScript");
}

#[test]
fn the_examples_give_their_expected_output_under_the_default_limits() {
    let scratch = Scratch::empty();
    author(&scratch, &project(""), "probes/examples/check-scripts build").succeeds();
    let scripted =
        ["licenses", "dependency_updates"].map(|name| (name, project(&format!("target/examples/{name}.wasm"))));
    for (name, file) in scripted.into_iter().chain([("codeowners", build_guest("codeowners"))]) {
        let test = format!("codegenie probe test '{}' probes/examples/{name}/fixtures", file.display());
        author(&scratch, &project(""), &test).succeeds().prints(" passed, 0 failed");
    }
}

#[test]
fn new_overwrites_nothing_and_checks_the_name() {
    let scratch = Scratch::empty();
    scratch.run("probe new todos").succeeds().prints("local.todos");
    scratch.write("todos/src/lib.rs", "mine").run("probe new todos").exits(1, "`todos`");
    assert_eq!(scratch.read("todos/src/lib.rs"), "mine");
    scratch.run("probe new ../Todos").exits(2, "acme.todos");
}

fn with_case(act: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("../cases/one/a.md", "first").misfit(act, json!({"reads": ["*.md"]}));
    scratch
}

#[test]
fn test_compares_shows_the_difference_and_updates() {
    let scratch = with_case("read a.md");
    scratch.run(TEST).exits(1, "").prints("`--update` writes it");
    scratch.run(&format!("{TEST} --update")).succeeds().prints("updated");
    scratch.run(TEST).succeeds().prints(" fuel, ").prints("B of memory").prints("1 file read: a.md");
    scratch.write("../cases/one/a.md", "second").run(TEST).exits(1, "").prints(r#"+    "seen": "Ok(Ok(\"second\"))""#);
    scratch.run("probe test ../misfit.wasm ../cases/one").exits(1, "holds no fixture");
}

#[test]
fn test_shows_a_panic_and_never_accepts_it() {
    let scratch = with_case("panic the sky fell");
    scratch.run(&format!("{TEST} --update")).exits(1, "").prints("the sky fell");
    assert!(!scratch.path("../cases/one.expected.json").exists());
}

#[test]
fn test_names_the_glob_for_a_refused_read() {
    with_case("read docs/b.txt").run(TEST).prints(r#"add "docs/b.txt" to `reads`"#);
}
