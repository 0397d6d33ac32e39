//! A scratch repository with a home folder beside it, and the binary run between them.

pub mod image;
pub mod manual;
mod misfit;
pub mod registries;
pub mod server;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub use misfit::*;

pub const BINARY: &str = env!("CARGO_BIN_EXE_codegenie");
pub const FIXTURES: [&str; 5] =
    ["node_monorepo_turbo", "node_pnpm_native", "node_typescript_helm", "node_yarn_legacy", "non_node_go"];
pub const CONTEXT: &str = ".codegenie/context";
pub const DOCUMENT: &str = ".codegenie/context/repo-context.yaml";
pub const WORKFLOW: &str = ".github/workflows/ci.yml";

/// A path in this project's checkout.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap().join(path)
}

/// Every file below `folder`, sorted.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(Result::unwrap);
    let mut files: Vec<_> = entries
        .flat_map(
            |entry| if entry.file_type().unwrap().is_dir() { files_below(&entry.path()) } else { vec![entry.path()] },
        )
        .collect();
    files.sort();
    files
}

/// A token of GitHub's shape, made at run time so that no scanner takes this file for a leak.
pub fn token() -> String {
    format!("ghp_{}", "Q7".repeat(18))
}

#[track_caller]
pub fn assert_valid(schema: &Value, value: &Value) {
    if let Err(error) = jsonschema::validate(schema, value) {
        panic!("at {}: {error}", error.instance_path());
    }
}

/// The items of a list; none if it is missing.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The given fields of each item.
pub fn fields(list: &Value, names: &[&str]) -> Value {
    items(list).iter().map(|item| names.iter().map(|name| item[name].clone()).collect::<Value>()).collect()
}

pub fn read_json(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

pub struct Scratch {
    _folder: TempDir,
    pub repo: PathBuf,
    pub home: PathBuf,
}

impl Scratch {
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [repo, home] = ["shop", "home"].map(|name| folder.path().canonicalize().unwrap().join(name));
        [&repo, &home].iter().for_each(|folder| fs::create_dir(folder).unwrap());
        Self { _folder: folder, repo, home }
    }

    /// A Node project with a workflow.
    pub fn healthy() -> Self {
        let scratch = Self::empty();
        scratch.scripts(json!({"build": "tsc"})).write("main.js", "");
        scratch.write(WORKFLOW, "on: push\njobs:\n  unit:\n    steps:\n      - run: npm test\n");
        scratch
    }

    pub fn fixture(name: &str) -> Self {
        let (scratch, fixture) = (Self::empty(), project("fixtures").join(name));
        // `make run` leaves its output in one.
        for file in files_below(&fixture).into_iter().filter(|file| !file.starts_with(fixture.join(".codegenie"))) {
            scratch.write(file.strip_prefix(&fixture).unwrap(), fs::read(&file).unwrap());
        }
        scratch
    }

    /// `path` starts at the repository, so `../x` lies beside it.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.repo.join(path)
    }

    /// Makes room for a new file at `path`.
    fn vacate(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&path);
        path
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.vacate(path), content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.path(path)).unwrap();
        self
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.vacate(path)).unwrap();
        self
    }

    pub fn pipe(&self, path: &str) -> &Self {
        Run::of(Command::new("mkfifo").arg(self.vacate(path))).succeeds();
        self
    }

    /// Written by another process: a file that one of our threads has open for writing can't be run.
    pub fn program(&self, path: &str, script: &str) -> &Self {
        let path = self.vacate(path);
        Run::of(Command::new("sh").args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0""#]).arg(&path).arg(script))
            .succeeds();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn scripts(&self, scripts: Value) -> &Self {
        self.write("package.json", json!({"name": "shop", "scripts": scripts}).to_string())
    }

    /// Writes the user's own configuration.
    pub fn configure(&self, config: Value) -> &Self {
        self.write("../home/.config/codegenie/config.yaml", config.to_string())
    }

    /// `program`, in the repository, with nothing of the real user's environment but `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let path = format!("{}:{}", project("target/tools/bin").display(), std::env::var("PATH").unwrap());
        let kept = std::env::vars_os().filter(|(name, _)| name == "LLVM_PROFILE_FILE");
        command.current_dir(&self.repo).env_clear().envs(kept).env("PATH", path).env("HOME", &self.home);
        command.env("SOURCE_DATE_EPOCH", "0").env("CODEGENIE_NO_EXEC", "1");
        command
    }

    /// Runs a program that `make test-all` installs, with the words of `line`.
    pub fn tool(&self, line: &str) -> Run {
        let mut words = line.split(' ');
        let mut tool = self.command(words.next().unwrap());
        Run::of(tool.args(words).env("SYFT_CHECK_FOR_APP_UPDATE", "false").env("NO_UPDATE_NOTIFIER", "1"))
    }

    /// A script that must succeed.
    pub fn sh(&self, script: &str) -> Run {
        Run::of(self.command("sh").args(["-c", script]).env("PIP_DISABLE_PIP_VERSION_CHECK", "1")).succeeds()
    }

    /// Runs git with the words of `line`, and gives what it printed.
    pub fn git(&self, line: &str) -> String {
        let settings =
            ["user.name=test", "user.email=test@example.test", "init.defaultBranch=main", "protocol.file.allow=always"];
        let mut git = self.command("git");
        git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(line.split(' '));
        Run::of(&mut git).succeeds().stdout.trim().to_owned()
    }

    /// Commits everything, and gives the commit.
    pub fn commit(&self) -> String {
        ["init -q", "add -A", "commit -q --allow-empty -m change", "rev-parse HEAD"].map(|line| self.git(line))[3]
            .clone()
    }

    /// The binary with the words of `line`. Past 2 GB of memory, it dies.
    pub fn codegenie(&self, line: &str) -> Command {
        let mut shell = self.command("sh");
        shell.args(["-c", r#"ulimit -d 2000000; exec "$0" "$@""#, BINARY]).args(line.split_whitespace());
        shell
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.codegenie(line))
    }

    #[track_caller]
    pub fn gather(&self, flags: &str) -> Document {
        Document(self.run(&format!("gather --format json {flags}")).succeeds().json())
    }

    /// The newest audit record.
    pub fn record(&self) -> Value {
        read_json(files_below(&self.path(CONTEXT).join("runs")).last().unwrap())
    }

    /// Gathers, and gives the probes that ran rather than came from the cache.
    #[track_caller]
    pub fn reruns(&self, flags: &str) -> Vec<String> {
        self.gather(flags);
        let record = self.record();
        let ran = |probe: &&Value| probe["cache_hit"] == false && probe["exit_status"] != "skipped";
        record["probes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(ran)
            .map(|probe| probe["name"].as_str().unwrap().to_owned())
            .collect()
    }

    /// Asserts that `text` is nowhere in the output, the cache or what `run` printed.
    #[track_caller]
    pub fn assert_hidden(&self, run: &Run, text: &str) {
        assert!(!run.stdout.contains(text) && !run.stderr.contains(text), "`{text}` was printed");
        for file in [self.path(".codegenie"), self.home.join(".cache")].iter().flat_map(|folder| files_below(folder)) {
            assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(text), "`{text}` is in {file:?}");
        }
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output =
            command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; `make test-all` installs the tools"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0, "")
    }

    /// Asserts the exit code, and that stderr holds `words`.
    #[track_caller]
    pub fn exits(self, code: i32, words: &str) -> Self {
        let Self { code: ended, stdout, stderr } = &self;
        assert!(
            *ended == Some(code) && stderr.contains(words),
            "wanted {code} and `{words}`, got {ended:?}\n{stdout:.2000}\n{stderr:.4000}"
        );
        self
    }

    /// Asserts that stdout holds `words`.
    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "`{words}` is not in\n{}", self.stdout);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[derive(Debug, PartialEq)]
pub struct Document(pub Value);

impl Document {
    /// The slice of a probe, or null.
    pub fn slice(&self, probe: &str) -> &Value {
        self.0["probes"][probe].as_object().and_then(|slices| slices.values().next()).unwrap_or(&Value::Null)
    }

    pub fn status(&self, probe: &str) -> &Value {
        &self.0["probe_status"][probe]["status"]
    }

    pub fn diagnostics(&self) -> &[Value] {
        self.0["diagnostics"].as_array().unwrap()
    }

    #[track_caller]
    pub fn diagnostic(&self, id: &str) -> &Value {
        let found = self.diagnostics().iter().find(|diagnostic| diagnostic["id"] == id);
        found.unwrap_or_else(|| panic!("there is no {id} in {:.3000}", self.0["diagnostics"].to_string()))
    }

    /// Asserts that the workflow of [`Scratch::healthy`] was read.
    #[track_caller]
    pub fn assert_rest_intact(&self) {
        assert_eq!(self.slice("ci")["unit_test_command"], "npm test");
    }
}
