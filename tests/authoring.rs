//! Writing a probe: the templates, the examples, the guide, and `probe test`.

use std::env;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::manual::Page;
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
/// Then puts the guide's probe in `language` in place of `source`, and checks what the guide says that it prints.
fn follow_the_guide(heading: &str, language: &str, source: &str) {
    let guide = Page::read("docs/writing-probes.md");
    let script = guide.section(heading).blocks("sh").concat();
    let scratch = Scratch::empty();
    let printed = author(&scratch, &scratch.repo, &script).succeeds().prints("1 passed, 0 failed").stdout;
    let advice: Vec<_> = printed.lines().skip(2).map_while(|line| line.strip_prefix("  ")).collect();
    assert!(advice.len() >= 3 && script.contains(&advice.join("\n")), "{advice:?}");

    let walk = guide.section("A graph and a finding");
    scratch.write(format!("acme.todos/{source}"), &walk.blocks(language)[0]);
    let (build, test) = script.split_once('\n').unwrap().1.split_once("codegenie probe test ").unwrap();
    author(&scratch, &scratch.repo, build).succeeds();
    let built = scratch.path("acme.todos").join(test.split(' ').next().unwrap());

    let sample = Scratch::empty();
    sample.run(&format!("probe add {}", built.display())).succeeds();
    sample.write("README.md", "").commit();
    sample.write("plugins.lock", &walk.blocks("text")[0]);
    sample.assert_prints(&walk.blocks("console")[0]);
}

#[test]
fn the_guide_works_in_rust() {
    follow_the_guide("Rust", "rust", "src/lib.rs");
}

#[test]
#[ignore = "needs Python and componentize-py"]
fn the_guide_works_in_python() {
    follow_the_guide("Python", "python", "app.py");
}

#[test]
#[ignore = "needs Node and componentize-js"]
fn the_guide_works_in_javascript() {
    follow_the_guide("JavaScript", "js", "probe.js");
}

fn assert_passes_its_fixtures(example: &str, component: &Path) {
    let test = format!("codegenie probe test '{}' probes/examples/{example}/fixtures", component.display());
    author(&Scratch::empty(), &project(""), &test).succeeds().prints(" passed, 0 failed");
}

#[test]
fn the_rust_examples_give_their_expected_output_under_the_default_limits() {
    for name in ["codeowners", "pubspec"] {
        assert_passes_its_fixtures(name, &build_guest(name));
    }
}

#[test]
#[ignore = "needs Python, Node and their componentizers"]
fn the_other_examples_do_too() {
    author(&Scratch::empty(), &project(""), "probes/examples/check-scripts build").succeeds();
    for name in ["licenses", "dependency_updates"] {
        assert_passes_its_fixtures(name, &project(&format!("target/examples/{name}.wasm")));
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
