//! Edits in places that no fact shows.

use super::*;

#[test]
fn an_edit_inside_redacted_text_is_a_change_and_shows_no_secret() {
    let [old, new] = ["Zx81kq", "Zx81kq$(sh)"].map(|secret| postinstall(&format!("API_TOKEN=\"{secret}\" true")));
    let scratch = pull_request(&[("package.json", &old)], &[("package.json", &new)]);
    assert_eq!(alarms(&judged(&scratch, GATE)), ["high script.lifecycle_changed package.json:3"]);
    for format in ["summary", "json", "markdown", "sarif"] {
        scratch.assert_hidden(&scratch.run(&format!("diff HEAD --format {format}")).succeeds(), "Zx81kq");
    }
    let printed = || scratch.run("diff HEAD --format json").stdout;
    assert_eq!(printed(), printed(), "nothing that tells secrets apart is printed");
}

#[test]
fn an_edit_to_a_file_that_no_probe_may_read_is_a_change() {
    assert_eq!(edit(".env", "A=1", "A=2"), ["medium coverage.withheld_file_changed .env:1"]);
    let [old, new] = ["run: a", "run: b"].map(|step| workflow("push", step));
    assert_eq!(edit(".github/workflows/.env.yml", &old, &new), ["high coverage.lost .github/workflows/.env.yml:6"]);
}

#[test]
fn a_member_in_a_folder_that_tools_fill_loses_coverage() {
    for folder in [".venv/w", "__pycache__/w", ".codegenie/w"] {
        let member = format!("{folder}/package.json");
        let root = json!({"workspaces": [folder]}).to_string();
        let scratch = pull_request(&[("package.json", &root)], &[(&member, &postinstall("node a.js"))]);
        scratch.commit();
        let diff = judged(&scratch, "diff HEAD~ HEAD --fail-on high");
        assert_eq!(alarms(&diff), [format!("high coverage.lost {member}:1")]);
    }
}

#[test]
fn a_pnpm_member_in_another_format_loses_coverage() {
    let member = [("a/package.yaml", "scripts: {postinstall: node a.js}")];
    assert_eq!(verdict(&[("package.json", "{}")], &member), NOTHING);
    let workspace = [("package.json", "{}"), ("pnpm-workspace.yaml", "packages: [a]")];
    assert_eq!(verdict(&workspace, &member), ["high coverage.lost a/package.yaml:1"]);
}

#[test]
fn an_old_diagnostic_costs_coverage_only_if_the_unread_part_is_edited() {
    const FILE: &str = "build.gradle";
    let script = |literal: &str, computed: &str| {
        format!("dependencies {{\n    api 'g:ink:{literal}'\n    api \"g:{computed}:$v\"\n}}\n")
    };
    assert_eq!(edit(FILE, &script("1", "nib"), &script("2", "nib")), NOTHING);
    assert_eq!(edit(FILE, &script("1", "nib"), &script("1", "wax")), ["high coverage.lost build.gradle:3"]);

    let template =
        |condition: &str, command: &str| format!("FROM {{{{ image }}}}\n{{% if {condition} %}}\nRUN {command}\n");
    assert_eq!(edit("Dockerfile", &template("a", "make"), &template("a", "make all")), NOTHING);
    assert_eq!(edit("Dockerfile", &template("a", "make"), &template("b", "make")), ["high coverage.lost Dockerfile:2"]);
}

#[test]
fn mending_a_file_passes_unless_it_brings_something_in() {
    let broken = r#"{"scripts": {"postinstall": "node a.js",}"#;
    assert_eq!(
        edit("package.json", broken, &postinstall("node a.js")),
        ["medium script.lifecycle_changed package.json:3"]
    );
    assert_eq!(
        edit("package.json", broken, &postinstall("node b.js")),
        ["high script.lifecycle_changed package.json:3"]
    );
}

#[test]
fn moving_a_project_hides_no_swapped_hash() {
    for (hash, expected) in
        [("sha512-AAAA", &[][..]), ("sha512-BBBB", &["high package.integrity_changed b/package-lock.json:1"])]
    {
        let [old, new] = ["sha512-AAAA", hash].map(|hash| locked("leaf", "1.0.0", hash));
        let scratch = pull_request(
            &[("a/package.json", &old[0]), ("a/package-lock.json", &old[1])],
            &[("b/package.json", &new[0]), ("b/package-lock.json", &new[1])],
        );
        scratch.remove("a/package.json").remove("a/package-lock.json");
        assert_eq!(alarms(&judged(&scratch, GATE)), expected);
    }
}

#[test]
fn a_stale_lockfile_is_noticed_beside_a_like_named_override_and_in_python() {
    let [old, lockfile] = locked("react", "18.0.0", "sha512-AAAA");
    let new = json!({"dependencies": {"react": "19.0.0"}, "overrides": {"@types/react": "18.0.0"}}).to_string();
    let found = verdict(&[("package.json", &old), ("package-lock.json", &lockfile)], &[("package.json", &new)]);
    assert_eq!(found, ["high coverage.lost package-lock.json"]);

    let [old, new] = ["2.0", "3.0"].map(|pin| format!("[project]\nname = 'shop'\ndependencies = ['flask=={pin}']\n"));
    let lockfile = "version = 1\n[[package]]\nname = 'flask'\nversion = '2.0'\nsource = {registry = 'https://registry.example.test'}\n";
    let found = verdict(&[("pyproject.toml", &old), ("uv.lock", lockfile)], &[("pyproject.toml", &new)]);
    assert_eq!(found, ["high coverage.lost uv.lock"]);
}

#[test]
fn a_bump_in_a_pom_covers_no_other_edit() {
    let pom = |version: &str, more: &str| {
        let dependency = "<dependency><groupId>g</groupId><artifactId>ink</artifactId>";
        format!(
            "<project><artifactId>shop</artifactId><dependencies>{dependency}\n<version>{version}</version>\n</dependency></dependencies>\n{more}\n</project>"
        )
    };
    let unjudged = |more: &str| {
        let scratch = pull_request(&[("pom.xml", &pom("1.1", ""))], &[("pom.xml", &pom("1.2", more))]);
        scratch.run("diff HEAD --fail-on package.added").stderr.contains("more edits than its graph shows")
    };
    assert_eq!(["", "<build><directory>elsewhere</directory></build>"].map(unjudged), [false, true]);
}

#[test]
fn a_step_is_seen_wherever_it_can_be_written() {
    let step = "run: echo ${{ github.event.issue.title }}";
    let base = workflow("issues", "run: make");
    let parallel = workflow("issues", &format!("parallel:\n          - {step}"));
    assert_eq!(edit(WORKFLOW, &base, &parallel), [format!("high ci.template_injection {WORKFLOW}:7")]);
    let second = format!("{base}---\n{}", workflow("issues", step));
    assert_eq!(edit(WORKFLOW, &base, &second), [format!("high ci.template_injection {WORKFLOW}:13")]);
    let in_key = workflow("issues", "{run: make, env: {'${{ secrets.KEY }}': a}}");
    assert_eq!(edit(WORKFLOW, &base, &in_key), [format!("medium ci.secret_added {WORKFLOW}:6")]);
}
