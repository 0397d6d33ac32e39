//! Lockfiles that hold `web` 2.0, under manifests that may ask for something else.

use super::*;

const UV: (&str, &str) = (
    "uv.lock",
    "version = 1\nrequires-python = '>=3.10'\n[[package]]\nname = 'web'\nversion = '2.0'\n\
    [[package]]\nname = 'shop'\nsource = { virtual = '.' }\nmetadata.requires-dist = [{ name = 'web', extras = ['fast'] }]",
);
const POETRY_2: (&str, &str) = (
    "poetry.lock",
    "[[package]]\nname = 'web'\nversion = '2.0'\nextras = { fast = ['win ; os_name == \"nt\"'], typed = ['stubs (>=1)'] }\n\
    [metadata]\nlock-version = '2.1'\npython-versions = '^3.10'",
);
const PDM: (&str, &str) = (
    "pdm.lock",
    "[[metadata.targets]]\nrequires_python = '>=3.10'\n[[package]]\nname = 'web'\nversion = '2.0'\nextras = ['fast']",
);
const PYLOCK: (&str, &str) =
    ("pylock.toml", "lock-version = '1.0'\ndependency-groups = ['test']\n[[packages]]\nname = 'web'\nversion = '2.0'");

/// What the diagnostics say is declared and not locked.
fn unmet(files: &[(&str, &str)]) -> Vec<String> {
    let diagnostics = gather::<Subject>(files).diagnostics;
    diagnostics.iter().map(|one| one.message.split_once("declares: ").unwrap().1.to_owned()).collect()
}

fn project(dependencies: &[&str], rest: &str) -> String {
    format!("[project]\nname = 'shop'\nrequires-python = '>=3.10'\ndependencies = {dependencies:?}\n{rest}")
}

#[test]
fn every_lockfile_is_held_to_each_range() {
    for lockfile in [UV, POETRY_2, PDM, PYLOCK] {
        for (dependencies, rest, expected) in [
            (&["Web[fast]>=2,<3"][..], "", &[][..]),
            (&["web==3.0", "kit"], "", &["kit", "web==3.0"]),
            (&[], "[dependency-groups]\ntest = ['web<2']", &["web<2"]),
            (&["web==3.0; os_name != 'none'"], "", &["web==3.0"]),
            (&["web<2; python_version < '3.10'", "web>=2; python_version >= '3.10'"], "", &[]),
            (&["old; python_version < '3.10'"], "", &[]),
        ] {
            let manifest = project(dependencies, rest);
            assert_eq!(unmet(&[("pyproject.toml", &manifest), lockfile]), expected, "{} {manifest}", lockfile.0);
        }
    }
    let message = &gather::<Subject>(&[("pyproject.toml", &project(&["web==3"], "")), UV]).diagnostics[0].message;
    assert_eq!(message, "it lacks what pyproject.toml declares: web==3");
}

#[test]
fn only_a_lockfile_for_all_platforms_must_have_what_one_of_them_needs() {
    let manifest = project(&["web>=2; os_name != 'nt'", "web<2; os_name == 'nt'", "win; os_name == 'nt'"], "");
    for lockfile in [UV, POETRY_2, PDM] {
        assert_eq!(unmet(&[("pyproject.toml", &manifest), lockfile]), ["web<2", "win"]);
    }
    assert!(unmet(&[("pyproject.toml", &manifest), PYLOCK]).is_empty());
    let forked = format!("{}\n[[package]]\nname = 'web'\nversion = '1.0'", UV.1);
    assert_eq!(unmet(&[("pyproject.toml", &manifest), (UV.0, &forked)]), ["win"]);
}

#[test]
fn an_extra_that_was_never_resolved_is_unmet() {
    for lockfile in [UV, POETRY_2, PDM] {
        assert_eq!(unmet(&[("pyproject.toml", &project(&["web[typed]"], "")), lockfile]), ["web[typed]"]);
    }
}

#[test]
fn an_override_excuses_only_what_it_explains() {
    for (lockfile, settings, expected) in [
        (UV, "[tool.uv]\noverride-dependencies = ['web==2.0']\nexclude-dependencies = ['kit']", &[][..]),
        (UV, "[tool.uv]\noverride-dependencies = ['web>=4', \"kit; python_version < '0'\"]", &["web==3"]),
        (UV, "[tool.uv]\noverride-dependencies = ['web-kit==2.0']\nsources.web.index = 'own'", &["kit", "web==3"]),
        (PDM, "[tool.pdm.resolution]\noverrides.web = '2.0'\nexcludes = ['kit']", &[]),
        (PDM, "[tool.pdm.resolution]\noverrides.web = '>=4'", &["kit", "web==3"]),
    ] {
        let manifest = project(&["web==3", "kit"], settings);
        assert_eq!(unmet(&[("pyproject.toml", &manifest), lockfile]), expected, "{settings}");
    }
    let settings = ("uv.toml", "override-dependencies = ['web<3']");
    assert!(unmet(&[("pyproject.toml", &project(&["web==3"], "")), UV, settings]).is_empty());
}

#[test]
fn a_limit_binds_only_what_is_locked() {
    let manifest = project(&["web"], "[tool.uv]\nconstraint-dependencies = ['web>2', 'kit>2']");
    assert_eq!(unmet(&[("pyproject.toml", &manifest), UV]), ["web>2"]);
    let manifest = project(&["web"], "[tool.poetry.dependencies]\npython = '^3.10'\nweb = '^3'");
    assert_eq!(unmet(&[("pyproject.toml", &manifest), POETRY_2]), ["web ^3"]);
}

#[test]
fn poetrys_own_constraints_are_judged() {
    for (constraint, expected) in [
        ("'^2'", &[][..]),
        ("'~2.1'", &["web~2.1"][..]),
        ("'1.0'", &["web 1.0"]),
        ("[{ version = '^1', python = '<3.10' }, { version = '^2', python = '>=3.10' }]", &[]),
        ("{ version = '^1', python = '^3.11' }", &["web ^1"]),
    ] {
        let manifest = format!("[tool.poetry.group.test.dependencies]\nweb = {constraint}");
        assert_eq!(unmet(&[("pyproject.toml", &manifest), POETRY_2]), expected, "{constraint}");
    }
}

#[test]
fn a_marker_in_a_pipfile_hides_no_moved_pin() {
    let lockfile = ("Pipfile.lock", r#"{"default": {"web": {"version": "==2.0"}}}"#);
    let pipfile = "[packages]\nweb = { version = '==3', os_name = \"!= 'none'\" }\nwin = { os_name = \"== 'nt'\" }";
    assert_eq!(unmet(&[("Pipfile", pipfile), lockfile]), ["web==3"]);
}

#[test]
fn compiled_output_is_held_to_every_input_but_for_what_it_says_was_overridden() {
    let compiled = "# generated by uv\nkit==1\n  # via\n  #   --override o.txt\n  #   -r requirements.in\n\
        web==2.0\n  # via -r base.in\n";
    let files = [("requirements.txt", compiled), ("requirements.in", "-r base.in\nkit==2"), ("base.in", "web==3")];
    assert_eq!(unmet(&files), ["web==3"]);
}
