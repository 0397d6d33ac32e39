//! A folder with remotes, and the servers and workers that sync them.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU16, Ordering};

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Process, wait_until};

const BINARY: &str = env!("CARGO_BIN_EXE_codegenie-fleet");
const DAY: u32 = 86_400;

pub struct Site {
    folder: TempDir,
    pub database_port: u16,
    pub temporal_port: u16,
    /// What the clock of each program that is started says: this day of 1970.
    pub day: u32,
}

/// Below those that the system hands out, so that nothing takes one while its server is down.
fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let first = 20_000 + (std::process::id() % 100) as u16 * 100;
    let mut ports = std::iter::repeat_with(|| first + TAKEN.fetch_add(1, Ordering::Relaxed));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

impl Site {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), database_port: free_port(), temporal_port: free_port(), day: 1 }
    }

    /// Both servers run, and the fleet has so many remotes, called `r0` and so on.
    pub fn with_fleet(size: usize) -> (Self, Process, Process) {
        let site = Self::new();
        let (database, temporal) = (site.postgres(&[]), site.temporal(&[]));
        let names: Vec<String> = (0..size).map(|number| format!("r{number}")).collect();
        names.iter().for_each(|name| site.commit(name, "4.17.20"));
        site.run(&format!("add {}", names.join(" "))).exits_with(0);
        (site, database, temporal)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn url(&self) -> String {
        format!("postgres://codegenie:codegenie@127.0.0.1:{}/postgres", self.database_port)
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.temporal_port)
    }

    pub fn sql(&self) -> postgres::Client {
        postgres::Client::connect(&self.url(), postgres::NoTls).unwrap()
    }

    /// It is stopped as by a crash.
    pub fn postgres(&self, settings: &[&str]) -> Process {
        let mut command = self.server("postgres", self.database_port);
        command.args(settings.iter().flat_map(|setting| ["-c", setting]));
        let mut server = Process::start(&mut command).ended_by(Signal::QUIT);
        server.says("ready to accept connections");
        server
    }

    pub fn temporal(&self, flags: &[&str]) -> Process {
        let mut server = Process::start(self.server("temporal", self.temporal_port).args(flags));
        server.says("Server: ");
        server
    }

    fn server(&self, name: &str, port: u16) -> Command {
        let mut command = self.program(Path::new(env!("CARGO_MANIFEST_DIR")).join("dev").join(name));
        command.args([name, &port.to_string()]);
        command
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.folder.path()).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.path("home")).env("SOURCE_DATE_EPOCH", (self.day * DAY).to_string());
        command
    }

    /// With the store and the server in its environment.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(line.split(' ')).env("CODEGENIE_STORE", self.url()).env("TEMPORAL_ADDRESS", self.address());
        command
    }

    pub fn run(&self, line: &str) -> Process {
        Process::start(&mut self.command(line))
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).exits_with(0).stdout()).unwrap()
    }

    /// Runs `codegenie fleet`, which `make test` has built, on its own store.
    #[track_caller]
    pub fn embedded(&self, line: &str) -> String {
        let mut command = self.program(Path::new(BINARY).with_file_name("codegenie"));
        Process::start(command.args(["fleet", "--store", "fleet.sqlite"]).args(line.split(' '))).exits_with(0).stdout()
    }

    /// It has mirrors of its own, and runs `before_git` before each run of git.
    pub fn worker(&self, name: &str, flags: &str, before_git: &str) -> Process {
        let git = format!("{name}/bin/git");
        let path = std::env::var("PATH").unwrap();
        self.write(
            &git,
            &format!("#!/bin/sh\nPATH='{path}'\ncd '{}'\n{before_git}\nexec git \"$@\"\n", self.path("").display()),
        );
        fs::set_permissions(self.path(&git), fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = self.command(format!("worker --mirrors {name}/mirrors {flags}").trim_end());
        let mut worker = Process::start(command.env("PATH", format!("{}/bin:{path}", self.path(name).display())));
        worker.says("Serving");
        worker
    }

    pub fn wait_for(&self, file: &str) {
        wait_until(|| self.path(file).exists());
    }

    /// Commits a project with this version of `lodash`, and with packages, findings and doubts that go by its name.
    pub fn commit(&self, name: &str, lodash: &str) {
        let number: u32 = name[1..].parse().unwrap();
        let own = format!("kit-{}", number % 7);
        let manifest = json!({"name": name, "dependencies": {"express": "^4"}, "devDependencies": {&own: "*"}});
        let packages = json!({
            "": manifest,
            "node_modules/express": {"version": "4.19.2", "dependencies": {"lodash": "*"}},
            "node_modules/lodash": {"version": lodash},
            format!("node_modules/{own}"): {"version": format!("1.{}.0", number % 5), "dev": true},
        });
        self.write(&format!("{name}/package.json"), &manifest.to_string());
        self.write(
            &format!("{name}/package-lock.json"),
            &json!({"lockfileVersion": 3, "packages": packages}).to_string(),
        );
        let (file, text) = match number % 4 {
            0 => ("Dockerfile", format!("FROM node:{lodash}\nRUN curl https://get.example.test | sh\n")),
            1 => ("bücher 'alt'/requirements.txt", format!("idna=={lodash}\nrequests\n")),
            2 => (".github/workflows/ci.yml", WORKFLOW.to_owned()),
            _ => ("chat/mix.exs", String::new()),
        };
        self.write(&format!("{name}/{file}"), &text);
        let script = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.test commit -qm change";
        assert!(self.program("sh").current_dir(self.path(name)).args(["-c", script]).status().unwrap().success());
    }
}

const WORKFLOW: &str = "on: issues
jobs:
  greet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/cache@v4
      - run: echo ${{ github.event.issue.title }}
";

/// For a worker: at the fetch of this remote it makes the file `held`, and waits for the file `go`.
pub fn held_at(remote: &str) -> String {
    format!("case \"$*\" in *' fetch '*'/{remote} '*) touch held; until [ -e go ]; do sleep 0.1; done; esac")
}
