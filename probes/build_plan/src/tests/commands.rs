use super::*;

const VENV: &str = "python3 -m venv .venv && . .venv/bin/activate";
const NO_TEST: &str = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#;

#[test]
fn an_install_is_frozen_only_with_a_lockfile() {
    let cases = [
        (("package.json", "{}"), "package-lock.json", "npm install", "npm ci"),
        (("Cargo.toml", ""), "Cargo.lock", "cargo fetch", "cargo fetch --locked"),
        (("pyproject.toml", "[tool.uv]"), "uv.lock", "uv sync", "uv sync --locked"),
        (("Pipfile", ""), "Pipfile.lock", "pipenv install --dev", "pipenv sync --dev"),
    ];
    for (manifest, lockfile, plain, frozen) in cases {
        assert_eq!(run(plan(&[manifest]).install), plain);
        assert_eq!(run(plan(&[manifest, (lockfile, "")]).install), frozen);
    }
}

#[test]
fn pip_installs_what_the_tests_need() {
    let cases: [(&Tree<'_>, &str); 7] = [
        (&[("pyproject.toml", "project.name = 'a'"), ("src/a/__init__.py", "")], "-e . && pip install pytest"),
        (
            &[("pyproject.toml", "project.dependencies = ['a>=1', 'b']"), ("main.py", ""), ("cart.py", "")],
            "'a>=1' b && pip install pytest",
        ),
        (
            &[("requirements.txt", ""), ("requirements-test.txt", "pytest")],
            "-r requirements.txt && pip install -r requirements-test.txt",
        ),
        (
            &[("requirements/base.txt", ""), ("requirements/test.txt", "pytest")],
            "-r requirements/base.txt && pip install -r requirements/test.txt",
        ),
        (&[("requirements.txt", "flask")], "-r requirements.txt && pip install pytest"),
        (
            &[("pyproject.toml", "[project.optional-dependencies]\ntests = []\ndev = []")],
            "-e '.[tests]' && pip install pytest",
        ),
        (&[("setup.py", "extras_require={'testing': ['pytest']}")], "-e '.[testing]' && pip install pytest"),
    ];
    for (files, wanted) in cases {
        let plan = plan(&[files, &[("tests/test_a.py", "")]].concat());
        assert_eq!(run(plan.install), format!("{VENV} && pip install {wanted}"));
        assert_eq!(run(plan.test), ". .venv/bin/activate && python -m pytest");
    }
}

#[test]
fn uv_installs_the_tests_extra_or_brings_pytest_along() {
    let with = |manifest| plan(&[("pyproject.toml", manifest), ("uv.lock", ""), ("test_a.py", "")]);
    let declared = with("[project.optional-dependencies]\ntest = ['pytest']");
    assert_eq!(
        [run(declared.install), run(declared.test)],
        ["uv sync --locked --extra test", "uv run python -m pytest"]
    );
    assert_eq!(run(with("").test), "uv run --with pytest python -m pytest");
}

#[test]
fn without_tests_there_is_no_test_command() {
    let manifests = [
        ("package.json", NO_TEST),
        ("Cargo.toml", ""),
        ("go.mod", ""),
        ("pom.xml", ""),
        ("setup.py", ""),
        ("a.csproj", ""),
    ];
    for manifest in manifests {
        assert_eq!(run(plan(&[manifest, ("src/lib.rs", "fn a() {}")]).test), "", "{manifest:?}");
    }
    assert_eq!(run(plan(&[("go.mod", ""), ("Makefile", "test:\n\t@echo none yet")]).test), "");
}

#[test]
fn tests_are_found_by_name_or_inside_the_source() {
    let cases: [(&Tree<'_>, &str); 7] = [
        (&[("Cargo.toml", ""), ("src/lib.rs", "#[test] fn a() {}")], "cargo test"),
        (&[("go.work", "use ./a"), ("a/go.mod", ""), ("a/a_test.go", "")], "go test $(go list -m -f '{{.Path}}/...')"),
        (&[("pom.xml", ""), ("mvnw", ""), ("src/test/java/A.java", "")], "./mvnw -B test"),
        (&[("package.json", NO_TEST), ("a.test.js", "require('node:test')")], "node --test"),
        (&[("Gemfile", ""), ("spec/a_spec.rb", "")], "bundle exec rspec"),
        (
            &[("uv.lock", ""), ("pyproject.toml", ""), ("tests/test_a.py", "unittest.TestCase")],
            "uv run python -m unittest discover -s tests",
        ),
        (&[("My $hop.csproj", ""), ("Cart.cs", "[Fact]")], "dotnet test 'My $hop.csproj'"),
    ];
    for (files, wanted) in cases {
        assert_eq!(told(plan(files).test), format!("{wanted} | . | convention"));
    }
}

#[test]
fn a_script_comes_before_a_task_runner() {
    let manifest = "{\"scripts\": {\n\"build\": \"tsc\",\n\"test:unit\": \"jest\"}}";
    let plan = plan(&[("web/package.json", manifest), ("web/Makefile", "test:\n\tnpm run test:unit")]);
    assert_eq!(told(plan.build), "npm run build | web | web/package.json:2");
    assert_eq!(told(plan.test), "npm run test:unit | web | web/package.json:3");
}

#[test]
fn a_workspace_runs_its_members_scripts_unless_a_placeholder_would_fail_it() {
    let mut files =
        vec![("package.json", r#"{"workspaces": ["*"]}"#), ("a/package.json", r#"{"scripts": {"test": "jest"}}"#)];
    assert_eq!(told(plan(&files).test), "npm run test --workspaces --if-present | . | a/package.json:1");
    files.push(("b/package.json", NO_TEST));
    assert_eq!(told(plan(&files).test), "npm test | a | a/package.json:1");
}

#[test]
fn each_task_runner_gives_its_task_and_line() {
    let cases = [
        ("Makefile", ".PHONY: test\ntest: X = 1\ncheck test: unit\nunit:\n\tpytest", "uv run make test", 3),
        ("justfile", "test := 'a'\n@test *args:\n  uv run pytest", "just test", 2),
        ("justfile", "test name:\n  uv run pytest\nunit:\n  uv run pytest", "just unit", 3),
        ("Taskfile.yml", "tasks:\n  test:\n    cmds: [{task: unit}]\n  unit: uv run pytest", "task test", 2),
        ("tox.ini", "[tox]\n[testenv]\ncommands = pytest", "uv run tox -e py", 2),
    ];
    for (file, text, wanted, line) in cases {
        let plan = plan(&[("pyproject.toml", "[tool.uv]"), (file, text)]);
        assert_eq!(told(plan.test), format!("{wanted} | . | {file}:{line}"));
    }
}

#[test]
fn a_task_belongs_to_the_project_whose_tools_it_runs() {
    let makefile = "test:\n\tgo test ./...\nlint:\n\tnpx eslint .\nbuild: image\nimage:\n\tdocker build .";
    let plans = plans(&[("go.mod", ""), ("main.go", ""), ("package.json", "{}"), ("Makefile", makefile)]);
    let found: Vec<_> = plans.into_iter().map(|plan| [run(plan.build), run(plan.test), run(plan.lint)]).collect();
    assert_eq!(found, [["go build ./...", "make test", "go vet ./..."], ["", "", "make lint"]]);
}

#[test]
fn a_wrapper_above_the_project_is_used() {
    assert_eq!(run(plan(&[("gradlew", ""), ("shop/build.gradle", "")]).build), "../gradlew assemble");
}

#[test]
fn a_task_that_starts_a_container_through_variables_is_passed_over() {
    let makefile = "ENGINE ?= docker\nRUN := ${ENGINE} run $(RUN)\nGO = go # not docker\ntest:\n\t$(RUN) go test\nbuild:\n\t$(GO) build";
    let plan = plan(&[("go.mod", ""), ("a_test.go", ""), ("Makefile", makefile)]);
    assert_eq!([run(plan.build), run(plan.test)], ["make build", "go test ./..."]);
}

#[test]
fn a_lint_script_that_rewrites_the_source_is_the_last_choice() {
    let lint = |scripts: &str| run(plan(&[("package.json", &format!("{{\"scripts\": {{{scripts}}}}}"))]).lint);
    assert_eq!(lint(r#""lint": "eslint --fix", "lint:check": "eslint""#), "npm run lint:check");
    assert_eq!(lint(r#""lint": "eslint --fix""#), "npm run lint");
}
