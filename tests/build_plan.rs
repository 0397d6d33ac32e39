//! The build plan: a language added by configuration, and commands that really install and test a project.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::manual::Page;
use crate::support::*;

const PYTHON_TEST: &str = "import unittest, prices, checks, shop
class Total(unittest.TestCase):
    def test_total(self):
        self.assertEqual(shop.TOTAL, 2)
";

fn main_project(scratch: &Scratch) -> Value {
    scratch.gather("").slice("build_plan")["projects"][0].clone()
}

/// Runs a line in a fresh shell, in which no package manager may use the network.
fn shell(scratch: &Scratch, cwd: &str, line: &str) -> Run {
    let toolchain = Path::new(env!("CARGO")).parent().unwrap();
    let mut shell = scratch.command("sh");
    shell.args(["-c", &format!("PATH=$0:$PATH; {line}")]).arg(toolchain).current_dir(scratch.path(cwd));
    shell.envs(["npm_config_offline", "CARGO_NET_OFFLINE", "UV_OFFLINE", "PIP_NO_INDEX"].map(|name| (name, "true")));
    Run::of(shell.env("PIP_DISABLE_PIP_VERSION_CHECK", "1").env("NO_UPDATE_NOTIFIER", "1"))
}

/// Asserts that the plan's commands install and pass, and that its test fails once `source` has a 3 for its 2.
fn assert_plan_works(scratch: &Scratch, manager: &str, source: &str) {
    let project = main_project(scratch);
    assert_eq!(project["manager"], manager);
    let run =
        |step: &str| shell(scratch, project[step]["cwd"].as_str().unwrap(), project[step]["run"].as_str().unwrap());
    run("install").succeeds();
    run("test").succeeds();
    // A longer file, so that no cache takes it for the old one.
    scratch.write(source, scratch.read(source).replace('2', "3") + "\n");
    assert_ne!(run("test").code, Some(0));
}

/// A project that needs the wheel `prices`, and `checks` for its tests.
fn python_project() -> Scratch {
    let scratch = Scratch::empty();
    for name in ["prices", "checks"] {
        let info = format!("../{name}/{name}-1.0.dist-info");
        scratch.write(format!("../{name}/{name}.py"), "").write(format!("{info}/RECORD"), "");
        scratch.write(format!("{info}/METADATA"), format!("Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"));
        scratch.write(format!("{info}/WHEEL"), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
        let pack = format!("python3 -m zipfile -c ../shop/{name}-1.0-py3-none-any.whl *");
        shell(&scratch, &format!("../{name}"), &pack).succeeds();
    }
    scratch.write("shop.py", "TOTAL = 2\n").write("tests/test_shop.py", PYTHON_TEST);
    scratch
}

#[test]
fn the_manuals_configuration_adds_elixir() {
    let scratch = Scratch::empty();
    let config = Page::read("docs/build-plan.md").section("Adding a language").blocks("yaml").remove(0);
    scratch.write("../home/.config/codegenie/config.yaml", config);
    scratch.write("mix.exs", "def project do\n  [app: :shop, elixir: \"~> 1.15\"]\nend\n");
    scratch.write("lib/shop.ex", "").write("test/shop_test.exs", "");
    scratch.write(WORKFLOW, "on: push\njobs:\n  unit:\n    steps:\n      - run: mix test --cover\n");
    let project = main_project(&scratch);
    assert_eq!(project["runtime"], json!({"name": "elixir", "version": "~> 1.15", "source": "mix.exs"}));
    assert_eq!(project["install"]["run"], "mix deps.get");
    assert_eq!(project["test"], json!({"run": "mix test --cover", "cwd": ".", "source": format!("{WORKFLOW}:5")}));
}

#[test]
fn it_agrees_with_node_build_system() {
    for fixture in FIXTURES {
        let document = Scratch::fixture(fixture).gather("");
        let node = document.slice("node_build_system");
        let plans = items(&document.slice("build_plan")["projects"]);
        if let Some(manager) = node["package_manager"].as_str() {
            let plan = plans.iter().find(|plan| plan["ecosystem"] == "npm" && plan["path"] == node["path"]).unwrap();
            assert_eq!((&plan["manager"], &plan["install"]["run"]), (&json!(manager), &node["install_command"]));
        }
    }
}

#[test]
#[ignore = "needs npm"]
fn the_plan_installs_and_tests_with_npm() {
    let scratch = Scratch::empty();
    let manifest = json!({"scripts": {"test": "node check.js"}, "devDependencies": {"prices": "file:prices"}});
    scratch.write("package.json", manifest.to_string()).write("index.js", "module.exports = 2;\n");
    scratch.write("prices/package.json", r#"{"name": "prices", "version": "1.0.0"}"#).write("prices/index.js", "");
    scratch.write("check.js", "require('prices'); require('assert').equal(require('./index.js'), 2);\n");
    assert_plan_works(&scratch, "npm", "index.js");

    shell(&scratch, ".", "rm -r node_modules").succeeds();
    scratch.write("index.js", "module.exports = 2;\n");
    assert_eq!(main_project(&scratch)["install"]["run"], "npm ci");
    assert_plan_works(&scratch, "npm", "index.js");
}

#[test]
#[ignore = "needs Python"]
fn the_plan_installs_and_tests_with_pip() {
    let scratch = python_project();
    scratch.write("requirements.txt", "./prices-1.0-py3-none-any.whl\n");
    scratch.write("requirements-dev.txt", "./checks-1.0-py3-none-any.whl\n");
    assert_plan_works(&scratch, "pip", "shop.py");
}

#[test]
#[ignore = "needs Python and uv"]
fn the_plan_installs_and_tests_with_uv() {
    let scratch = python_project();
    let manifest = r#"[project]
name = "shop"
version = "1.0"
dependencies = ["prices"]
optional-dependencies.test = ["checks"]
[tool.uv.sources]
prices.path = "prices-1.0-py3-none-any.whl"
checks.path = "checks-1.0-py3-none-any.whl"
"#;
    scratch.write("pyproject.toml", manifest);
    shell(&scratch, ".", "uv lock").succeeds();
    assert_plan_works(&scratch, "uv", "shop.py");
}

#[test]
#[ignore = "runs Cargo on another project"]
fn the_plan_installs_and_tests_with_cargo() {
    let scratch = Scratch::empty();
    let package = |name: &str| format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n");
    scratch.write("Cargo.toml", package("shop") + "[workspace]\n[dependencies]\nprices.path = 'prices'\n");
    scratch.write("src/main.rs", "fn main() { println!(\"{}\", prices::TOTAL); }\n");
    scratch.write("prices/Cargo.toml", package("prices"));
    scratch.write("prices/src/lib.rs", "pub const TOTAL: u8 = 2;\n#[test]\nfn total() { assert_eq!(TOTAL, 1 + 1); }\n");
    assert_plan_works(&scratch, "cargo", "prices/src/lib.rs");
}
