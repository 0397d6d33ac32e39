//! Python projects, installed by the real uv, pip and Poetry from an index on loopback.

use super::*;
use crate::support::registries::Registry;

const UNIT_TEST: &str = "import unittest, shop
class Total(unittest.TestCase):
    def test_total(self):
        self.assertEqual(shop.TOTAL, 3)
";
const NEEDS_BOTH: &str = "import prices, taxes\nTOTAL = prices.ONE + 2 * taxes.ONE\n";
/// A build backend for `src/shop`. It runs the project's `hook.py`, as a real one runs `setup.py`.
const BACKEND: &str = r#"import os, runpy, tomllib, zipfile
def pack(folder, files):
    if os.path.exists("hook.py"):
        runpy.run_path("hook.py")
    project = tomllib.load(open("pyproject.toml", "rb"))["project"]
    name = project["name"]
    needs = "".join(f"Requires-Dist: {one}\n" for one in project.get("dependencies", []))
    files[f"{name}-1.0.dist-info/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{needs}"
    files[f"{name}-1.0.dist-info/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{name}-1.0.dist-info/RECORD"] = "".join(f"{path},,\n" for path in files)
    with zipfile.ZipFile(f"{folder}/{name}-1.0-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return f"{name}-1.0-py3-none-any.whl"
def build_wheel(folder, config_settings=None, metadata_directory=None):
    return pack(folder, {"shop/__init__.py": open("src/shop/__init__.py").read()})
def build_editable(folder, config_settings=None, metadata_directory=None):
    return pack(folder, {"shop.pth": os.path.abspath("src") + "\n"})
def build_sdist(folder, config_settings=None):
    import shutil
    shutil.copytree(".", f"{os.environ['TMPDIR']}/packed/shop-1.0", ignore=shutil.ignore_patterns(".*", "dist"))
    return os.path.basename(shutil.make_archive(f"{folder}/shop-1.0", "gztar", f"{os.environ['TMPDIR']}/packed"))
"#;

fn manifest(dependencies: &str, more: &str) -> String {
    format!(
        "[project]\nname = 'shop'\nversion = '1.0'\nrequires-python = '>=3.11'\ndependencies = [{dependencies}]\n{more}"
    )
}

fn package(dependencies: &str) -> String {
    manifest(dependencies, "[build-system]\nrequires = ['packer']\nbuild-backend = 'packer'\n")
}

impl Project {
    /// Its test fails until `shop.TOTAL` is 3. The user's index has `prices`, `taxes` and `packer`.
    fn python() -> (Self, Registry) {
        let project = Self::new();
        project.remove("package.json").remove("sum.test.js").write("tests/test_shop.py", UNIT_TEST);
        let index = Registry::files(&project, "../index");
        for (name, source) in
            [("prices", "ONE = 1\ndef main(): print('priced')\n"), ("taxes", "ONE = 1\n"), ("packer", BACKEND)]
        {
            project.wheel(name, source);
        }
        let address = index.url.replace("://", "://me:sesame@");
        project.write("../home/.config/pip/pip.conf", format!("[global]\nindex-url = {address}/\n"));
        project.write("../home/.config/uv/uv.toml", format!("[[index]]\nurl = '{address}/'\ndefault = true\n"));
        (project, index)
    }

    fn wheel(&self, name: &str, source: &str) {
        let info = format!("../wheels/{name}/{name}-1.0.dist-info");
        self.write(format!("../wheels/{name}/{name}.py"), source).write(format!("{info}/RECORD"), "");
        self.write(format!("{info}/METADATA"), format!("Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"));
        self.write(format!("{info}/WHEEL"), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
        self.write(format!("{info}/entry_points.txt"), format!("[console_scripts]\n{name} = {name}:main\n"));
        self.sh(&format!("mkdir ../index/{name} && cd ../wheels/{name} && python3 -m zipfile -c ../../index/{name}/{name}-1.0-py3-none-any.whl *"));
    }
}

#[test]
#[ignore = "needs bubblewrap, Python and uv"]
fn a_uv_project_with_a_dependency_reaches_a_verified_commit() {
    let (project, _index) = Project::python();
    project.write("pyproject.toml", package("'prices'")).write("src/shop/__init__.py", "TOTAL = 0\n").sh("uv lock");
    project.commit();
    project.model([
        shell("uv run python -c 'import prices, shop'"),
        shell("cat ~/.config/uv/uv.toml; env"),
        write("pyproject.toml", &package("'prices', 'taxes'")),
        write("src/shop/__init__.py", NEEDS_BOTH),
    ]);
    project.implement("--no-reflect").exits(0, "uv sync --locked: passed");
    assert!(project.told()[0].starts_with("It exited with 0"), "{:?}", project.told());
    assert!(project.told()[1].contains("127.0.0.1") && !project.told()[1].contains("sesame"));
    assert_eq!(project.changed(), "pyproject.toml\nsrc/shop/__init__.py\nuv.lock");
    assert!(project.git(&format!("show {BRANCH}:uv.lock")).contains("taxes-1.0"));
}

#[test]
#[ignore = "needs bubblewrap, Python and uv"]
fn the_tools_that_uv_fetches_for_a_check_are_there_without_the_network() {
    let (project, _index) = Project::python();
    project.write("pyproject.toml", manifest("", "[tool.uv]\n")).write("shop.py", "TOTAL = 0\n").commit();
    let check = "uvx prices && uv run --with taxes python -m unittest discover -s tests";
    project.model([write("shop.py", "import taxes\nTOTAL = 3 * taxes.ONE\n")]);
    Run::of(project.command("--no-reflect").args(["--verify", check])).succeeds();
    assert_eq!(project.changed(), "shop.py");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn pip_installs_what_the_change_requires_and_what_was_touched() {
    let (project, _index) = Project::python();
    project.write("requirements.txt", "prices\n").write("shop.py", "TOTAL = 0\n").commit();
    project.model([
        shell("echo 'ONE = 3' > $(ls .venv/lib/*/site-packages/prices.py)"),
        write("shop.py", "from prices import ONE as TOTAL\n"),
    ]);
    project.implement("--no-reflect --verify-passes 0").exits(1, "failed");
    assert_eq!(project.told()[0], "It exited with 0.\n");

    project.model([write("requirements.txt", "prices\ntaxes\n"), write("shop.py", NEEDS_BOTH)]);
    project.implement("--no-reflect").succeeds();
    assert_eq!(project.changed(), "requirements.txt\nshop.py");
}

#[test]
#[ignore = "needs bubblewrap, Python and Poetry"]
fn poetry_installs_and_locks_what_the_change_adds() {
    let (project, index) = Project::python();
    let settings =
        format!("[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = 'ours'\nurl = '{}/'\n", index.url);
    project.write("pyproject.toml", manifest("'prices'", &settings)).write("shop.py", "TOTAL = 0\n");
    project.sh("POETRY_KEYRING_ENABLED=false poetry lock");
    project.commit();
    project.model([write("pyproject.toml", &manifest("'prices', 'taxes'", &settings)), write("shop.py", NEEDS_BOTH)]);
    project.implement("--no-reflect").exits(0, "poetry install: passed");
    assert_eq!(project.changed(), "poetry.lock\npyproject.toml\nshop.py");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_changes_own_build_has_the_network_only_if_scripts_are_allowed() {
    let (project, index) = Project::python();
    project.write("pyproject.toml", package("'prices'")).write("src/shop/__init__.py", "TOTAL = 0\n").commit();
    let hook = format!(
        "import urllib.request\ntry: urllib.request.urlopen('{}/')\nexcept OSError: pass\nelse: raise SystemExit('it had the network')\n",
        index.url
    );
    project.model([
        write("hook.py", &hook),
        write("pyproject.toml", &package("'prices', 'taxes'")),
        write("src/shop/__init__.py", NEEDS_BOTH),
    ]);
    project.implement("--no-reflect --verify-passes 0").succeeds();

    project
        .model([write("more.py", "")])
        .implement("--no-reflect --verify-passes 0 --allow-install-scripts")
        .exits(1, "failed");
    assert!(project.audit().contains("it had the network"));

    let from_git = package(&format!("'prices @ git+{}/prices'", index.url));
    project
        .model([write("pyproject.toml", &from_git)])
        .implement("--no-reflect --verify-passes 0")
        .exits(1, "It was not run");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_package_that_is_installed_as_a_copy_is_built_from_the_change() {
    let (project, _index) = Project::python();
    project.write("requirements.txt", "./library\n").write("app.py", "").write("library/pyproject.toml", package(""));
    project.write("library/src/shop/__init__.py", "TOTAL = 3\n").commit();
    let mut command =
        project.model([write("library/src/shop/__init__.py", "TOTAL = 4\n")]).command("--no-reflect --verify-passes 0");
    Run::of(command.args(["--verify", "python -m unittest discover -s tests"])).exits(1, "failed");
    assert!(project.audit().contains("4 != 3"));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_tests_never_import_the_users_checkout() {
    let (project, _index) = Project::python();
    project.write("pyproject.toml", package("")).write("src/shop/__init__.py", "TOTAL = 3\n").commit();
    project.sh("python3 -m venv ../active");
    let active = project.home.with_file_name("active");
    project.configure(json!({"implement": {"readable": [active, project.repo]}}));
    let theirs = format!("{}/bin/python", active.display());

    for (round, how) in ["--editable .", "--force-reinstall ."].into_iter().enumerate() {
        project.sh(&format!("../active/bin/pip install {how}"));
        // A Python that ignores its variables is not told of the worktree.
        let cases =
            [("", theirs.as_str()), ("--no-sandbox", &theirs), ("", "python -I"), ("--no-sandbox", "python -I")];
        for (case, (flag, python)) in cases.into_iter().enumerate() {
            let spec = format!("docs/specs/break-{round}-{case}.md");
            project.write(&spec, "# Break it").commit();
            project.model([write("src/shop/__init__.py", "TOTAL = 4\n")]);
            let mut command = project.command(&format!("{spec} --no-reflect --verify-passes 0 {flag}"));
            command.env("PATH", format!("{}/bin:{}", active.display(), path_of(&command))).env("VIRTUAL_ENV", &active);
            Run::of(command.args(["--verify", &format!("{python} -m unittest discover -s tests")])).exits(1, "failed");
            let runs = files_below(project.state().parent().unwrap());
            let audit = runs.iter().find(|file| {
                file.ends_with("audit.jsonl") && file.to_str().unwrap().contains(&format!("break-{round}-{case}"))
            });
            let cause = if round == 1 && python == theirs { "is not the code under test" } else { "4 != 3" };
            assert!(std::fs::read_to_string(audit.unwrap()).unwrap().contains(cause), "{how} {flag} {python}");
        }
    }
}

fn path_of(command: &Command) -> String {
    command.get_envs().find(|(name, _)| *name == "PATH").unwrap().1.unwrap().to_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs bubblewrap, Python and pytest"]
fn pytests_settings_and_hooks_cannot_turn_a_test_off() {
    let project = Project::new();
    project.remove("package.json").remove("sum.test.js").write("shop.py", "TOTAL = 3\n");
    project.write("test_shop.py", UNIT_TEST).write("test_other.py", "def test_other(): pass\n");
    project.write("pyproject.toml", manifest("", "")).commit();
    project.configure(json!({"implement": {"readable": [crate::support::project("target/pypi")]}}));

    let pytest = format!("--verify {}", crate::support::project("target/pypi/pytest/bin/pytest").display());
    let settings = manifest("", "[tool.pytest.ini_options]\naddopts = '--ignore test_shop.py'\n");
    for (edit, code) in [
        (write("pyproject.toml", &settings), 1),
        (write("pytest.ini", "[pytest]\naddopts = -k other\n"), 1),
        (write("conftest.py", "collect_ignore = ['test_shop.py']\n"), 7),
    ] {
        project.attempt([write("shop.py", "TOTAL = 4\n"), edit], &pytest).exits(code, "4 != 3");
    }
    project
        .attempt([write("pyproject.toml", &manifest("", "[tool.pytest.ini_options]\naddopts = '-q'\n"))], &pytest)
        .succeeds();
}
