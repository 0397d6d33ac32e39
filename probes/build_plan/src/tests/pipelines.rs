use super::*;

/// The test command of a Go project in `api`, whose workflow has this job from line 4 on.
fn with_job(job: &str) -> String {
    let workflow = format!("on: [push]\njobs:\n  unit:\n{job}");
    told(plan(&[("api/go.mod", ""), ("api/a_test.go", ""), (WORKFLOW, &workflow)]).test)
}

#[test]
fn a_command_keeps_its_folder_and_line() {
    let cases = [
        ("    steps:\n      - working-directory: ./api\n        run: go test -race ./...", 6),
        ("    defaults: {run: {working-directory: api}}\n    steps:\n      - run: |\n          go test -race ./...", 7),
        (
            "    steps:\n      - run: |\n          (cd web && ls)\n          cd api\n\n          go test \\\n            -race ./...",
            9,
        ),
        ("    steps:\n      - run: >-\n          cd api &&\n          go test -race ./... | tee log", 6),
    ];
    for (job, line) in cases {
        assert_eq!(with_job(job), format!("go test -race ./... | api | {WORKFLOW}:{line}"), "{job}");
    }
}

#[test]
fn a_command_that_would_not_run_here_or_covers_a_part_is_passed_over() {
    let scripts = [
        "go test ${{ matrix.flags }} ./...",
        "go test $PACKAGES",
        "go test -run TestOne ./...",
        "go test ./internal/cart",
        "go test -tags=integration ./...",
        "sudo go test -v ./...",
        "for a in b c; do go test -v; done",
        "cd $FOLDER && go test -v ./...",
        "echo go test -v ./...",
    ];
    for script in scripts {
        let job = format!("    steps:\n      - working-directory: api\n        run: {script}");
        assert_eq!(with_job(&job), "go test ./... | api | convention", "{script}");
    }
    let windows = "    runs-on: windows-latest\n    steps: [{run: cd api && go test -v}]";
    assert_eq!(with_job(windows), "go test ./... | api | convention");
}

#[test]
fn a_job_without_services_is_preferred() {
    let jobs = "    services: {db: {}}\n    steps: [{run: cd api && go test}]\n  plain:\n    steps: [{run: cd api && go test -short ./...}]";
    assert_eq!(with_job(jobs), format!("go test -short ./... | api | {WORKFLOW}:7"));
}

#[test]
fn other_providers_are_read_too() {
    let cases = [
        (".gitlab-ci.yml", "unit:\n  before_script: [cd api]\n  script:\n    - go test -v ./...", "api", 4),
        (
            ".circleci/config.yml",
            "jobs:\n  a:\n    working_directory: ~/p\n    steps:\n      - run: {command: go test -v ./..., working_directory: api}",
            "api",
            5,
        ),
        ("azure-pipelines.yml", "steps:\n  - script: go test -v ./...\n    workingDirectory: api", "api", 2),
        ("Jenkinsfile", "dir('web') {\n  sh 'cd api && go test'\n}\nsh 'cd api && go test -v ./...'", "api", 4),
    ];
    for (file, text, cwd, line) in cases {
        let plan = plan(&[("api/go.mod", ""), (file, text)]);
        assert_eq!(told(plan.test), format!("go test -v ./... | {cwd} | {file}:{line}"));
    }
}

#[test]
fn a_command_is_fitted_to_a_fresh_shell() {
    let cases: [(&Tree<'_>, &str, &str); 5] = [
        (&[("requirements.txt", "")], "pytest -q", ". .venv/bin/activate && pytest -q"),
        (&[("pyproject.toml", "[tool.poetry]")], "TZ=UTC pytest", "TZ=UTC poetry run pytest"),
        (&[("pyproject.toml", ""), ("pdm.lock", "")], "pdm run pytest", "pdm run pytest"),
        (&[("pom.xml", ""), ("mvnw", "")], "mvn verify", "./mvnw verify"),
        (&[("a.sln", "")], "dotnet test --no-build -v q", "dotnet test -v q"),
    ];
    for (files, written, wanted) in cases {
        let workflow = format!("jobs: {{a: {{steps: [{{run: {written}}}]}}}}");
        assert_eq!(run(plan(&[files, &[(WORKFLOW, &workflow)]].concat()).test), wanted);
    }
}

#[test]
fn conventions_follow_the_solution_and_the_features_that_ci_tests() {
    let with =
        |files: &Tree<'_>, script| plan(&[files, &[(".gitlab-ci.yml", &format!("a: {{script: {script}}}"))]].concat());
    assert_eq!(
        run(with(&[("All.sln", ""), ("Web.slnf", "")], "dotnet test Web.slnf").install),
        "dotnet restore Web.slnf"
    );
    assert_eq!(run(with(&[("Cargo.toml", "")], "cargo test --features sqlite").build), "cargo build --features sqlite");
}

#[test]
fn a_command_of_another_manager_than_the_projects_is_passed_over() {
    let test = |files: &Tree<'_>, command: &str| {
        let workflow = format!("jobs:\n  a:\n    steps:\n      - run: {command}\n");
        run(plan(&[files, &[(WORKFLOW, workflow.as_str())]].concat()).test)
    };
    let java = [("pom.xml", ""), ("build.gradle", ""), ("src/test/java/A.java", "")];
    assert_eq!(test(&java, "mvn verify"), "gradle test");
    assert_eq!(test(&java, "gradle check"), "gradle check");
    let python = [("requirements.txt", ""), ("test_a.py", "")];
    assert_eq!(test(&python, "uv run pytest"), ". .venv/bin/activate && python -m pytest");
}
