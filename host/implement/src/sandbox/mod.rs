//! Runs a shell command that can write only the worktree, and sees no home, secret or network.

mod checkout;
mod environment;
mod git_view;
mod kind;
pub(crate) mod network;
mod setup;
mod store;
mod tools;
mod visible;

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;
use signal_hook::consts::SIGXFSZ;

use crate::process::{self, Deadline, Finished};
use environment::{Environment, Route};
pub(crate) use kind::Kind;
use kind::View;
use network::{Allowed, FORWARD, Gateway, Listening, Place};
use store::Scratch;

const DEFAULT_FILE_BYTES: u64 = 4 << 30;
/// The unit of `ulimit -f`.
const BLOCK_BYTES: u64 = 512;
/// Takes the limit, then the script. It fails to set only a limit that is higher than the user's own.
const LIMITED_SHELL: &str = r#"ulimit -c 0; ulimit -f "$1" 2>/dev/null; exec /bin/sh -c -- "$2""#;
/// Where the forwarder and the proxy's socket lie in bubblewrap.
const FORWARDER: &str = "/run/codegenie/forwarder";
const PROXY_SOCKET: &str = "/run/codegenie/proxy";
const FIRST_PROXY_PORT: u16 = 3128;

#[derive(Clone, Copy)]
pub(crate) enum Network<'a> {
    Closed,
    /// For the install alone, which can also write the store. With no gateway it has the machine's network.
    Open(Option<&'a Gateway>),
}

pub(crate) struct Sandbox<'a> {
    kind: &'a Kind,
    programs: Programs,
    checkout: PathBuf,
    environment: Environment,
    readable: Vec<PathBuf>,
    /// Files of ours, each with its place inside.
    placed: Vec<[PathBuf; 2]>,
    memory_bytes: Option<u64>,
    file_bytes: Option<NonZeroU64>,
    /// Holds the store and each command's home.
    folder: Scratch,
    _store: Scratch,
    _support: Scratch,
}

/// The proxy, for the length of one command.
struct Connection {
    port: u16,
    /// What runs the command, if the proxy needs a forwarder.
    launcher: Vec<OsString>,
    placed: Vec<[PathBuf; 2]>,
    _listening: Listening,
    _socket_folder: Option<tempfile::TempDir>,
}

impl Sandbox<'_> {
    /// Whether commands can find the program `name`.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.environment.toolchains.program(name).is_some()
    }

    /// The registries that the user has set for these tools of `tools.yaml`.
    pub(crate) fn registries(&self, tools: &[String]) -> Vec<Place> {
        self.environment.places(tools)
    }

    /// A way out for these tools. `files` are the paths and texts of the base's settings, which may name a proxy.
    pub(crate) fn gateway(
        &self,
        tools: &[String],
        files: &[(String, String)],
        allowed: Allowed,
        is_open: bool,
    ) -> Result<Gateway> {
        // A port on the machine's own loopback is open to its other users.
        let is_private = matches!(self.kind, Kind::Bubblewrap(_));
        Ok(Gateway::new(allowed, is_open, self.environment.upstream(tools, files, is_private)?))
    }

    pub(crate) fn run(&self, script: &str, network: Network<'_>, deadline: Deadline) -> Result<Finished> {
        let (route, connection) = match network {
            Network::Closed => (Route::Offline, None),
            Network::Open(None) => (Route::Direct, None),
            Network::Open(Some(gateway)) => {
                let connection = self
                    .connect(gateway)
                    .map_err(|error| Error::failed("cannot start the install's proxy").because(error))?;
                (Route::Proxy(connection.port), Some(connection))
            }
        };
        let launcher = connection.as_ref().map_or(&[][..], |connection| &connection.launcher);
        let home = Scratch::new(self.folder.0.join("home"))?;
        let inside = self.kind.home_inside(&home.0);
        self.environment.furnish_home(&home, inside, route)?;

        let named = self.named_in_settings(route);
        let view = View {
            worktree: &self.environment.worktree,
            checkout: &self.checkout,
            home: &home.0,
            readable: self.readable.iter().chain(&named).collect(),
            writable: (route != Route::Offline).then_some(&self.environment.store),
            placed: self
                .placed
                .iter()
                .chain(connection.iter().flat_map(|connection| &connection.placed))
                .cloned()
                .collect(),
            shares_network: route != Route::Offline && launcher.is_empty(),
        };
        let file_bytes = self.file_bytes.map_or(DEFAULT_FILE_BYTES, NonZeroU64::get);
        let mut command = self.kind.command(&view);
        command.args(launcher).args([
            "/bin/sh",
            "-c",
            LIMITED_SHELL,
            "sh",
            &file_bytes.div_ceil(BLOCK_BYTES).to_string(),
            script,
        ]);
        command.current_dir(view.worktree).env_clear().envs(self.environment.variables(inside, route));
        let mut finished = match self.memory_bytes {
            Some(limit) => process::run_within(&mut command, deadline, limit)?,
            None => process::run(&mut command, deadline)?,
        };
        if finished.code == Some(128 + SIGXFSZ) {
            finished.note(&format!(
                "It was ended for writing a file of more than {file_bytes} bytes (`implement.file_bytes`)."
            ));
        }
        Ok(finished)
    }

    /// Certificates and folders of packages. One in a folder that is shown can't be mounted again if it is a link.
    fn named_in_settings(&self, route: Route) -> Vec<PathBuf> {
        let named = self.environment.given(route).flat_map(tools::Settings::paths);
        let real = named.flat_map(|path| path.canonicalize().ok().into_iter().chain([path]));
        let is_shown = |path: &PathBuf| self.readable.iter().any(|shown| path.starts_with(shown));
        visible::outermost(real.filter(|path| !is_shown(path) && !visible::is_private(path, &self.programs)))
    }

    fn connect(&self, gateway: &Gateway) -> std::io::Result<Connection> {
        if !matches!(self.kind, Kind::Bubblewrap(_)) {
            let (listening, port) = gateway.listen_on_loopback()?;
            return Ok(Connection {
                port,
                launcher: Vec::new(),
                placed: Vec::new(),
                _listening: listening,
                _socket_folder: None,
            });
        }
        // A socket's path is too short for the run's folder.
        let folder =
            tempfile::Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700)).tempdir()?;
        let socket = folder.path().join("proxy");
        let locals = gateway.locals();
        let is_free = |port: &u16| locals.iter().all(|place| place.port() != *port);
        let port = (FIRST_PROXY_PORT..u16::MAX).find(is_free).unwrap_or(FIRST_PROXY_PORT);
        let mut launcher = [FORWARDER, FORWARD, PROXY_SOCKET, &port.to_string()].map(OsString::from).to_vec();
        launcher.extend(locals.iter().map(|place| place.to_string().into()));
        launcher.push("--".into());
        Ok(Connection {
            port,
            launcher,
            _listening: gateway.listen_at(&socket)?,
            placed: vec![[std::env::current_exe()?, FORWARDER.into()], [socket, PROXY_SOCKET.into()]],
            _socket_folder: Some(folder),
        })
    }
}
