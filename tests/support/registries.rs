//! Real registry servers on loopback. They have no upstream, and hold only what a test publishes.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::Scratch;

/// It ends when this is dropped.
pub struct Registry {
    process: Child,
    /// With no slash at the end.
    pub url: String,
}

impl Registry {
    /// `line` has `PORT` where the port belongs.
    fn start(scratch: &Scratch, line: &str) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let line = line.replace("PORT", &address.port().to_string());
        let (program, words) = line.split_once(' ').unwrap();
        let mut command = scratch.command(program);
        let process = command.args(words.split(' ')).stdout(Stdio::null()).spawn().expect("`make test` installs it");
        let mut registry = Self { process, url: format!("http://{address}") };
        while TcpStream::connect(address).is_err() {
            assert!(registry.process.try_wait().unwrap().is_none(), "{program} ended");
            std::thread::sleep(Duration::from_millis(50));
        }
        registry
    }

    /// It becomes the user's npm registry.
    pub fn verdaccio(scratch: &Scratch) -> Self {
        let anyone = json!({"access": "$all", "publish": "$all", "unpublish": "$all"});
        let config = json!({
            "storage": "storage", "auth": {"htpasswd": {"file": "htpasswd"}}, "web": {"enable": false},
            "uplinks": {}, "packages": {"@*/*": anyone, "**": anyone},
        });
        scratch.write("../verdaccio/config.yaml", config.to_string());
        let registry = Self::start(scratch, "verdaccio --config ../verdaccio/config.yaml --listen 127.0.0.1:PORT");
        let (url, key) = (&registry.url, registry.url.trim_start_matches("http:"));
        scratch.write(
            "../home/.npmrc",
            format!("registry={url}/\n{key}/:_authToken=x\naudit=false\nupdate-notifier=false\n"),
        );
        scratch.write("../home/.yarnrc", format!("registry \"{url}/\"\ndisable-self-update-check true\n"));
        registry
    }

    /// Serves the files of a folder, which is all that a Python index, a Go proxy or a registry of Cargo's need be.
    pub fn files(scratch: &Scratch, folder: &str) -> Self {
        std::fs::create_dir_all(scratch.path(folder)).unwrap();
        Self::start(scratch, &format!("python3 -m http.server --bind 127.0.0.1 --directory {folder} PORT"))
    }

    /// Its user `root` has no password.
    pub fn devpi(scratch: &Scratch) -> Self {
        scratch.tool("devpi-init --serverdir ../devpi --no-root-pypi").succeeds();
        Self::start(scratch, "devpi-server --serverdir ../devpi --offline-mode --host 127.0.0.1 --port PORT")
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

impl Scratch {
    /// Publishes a package with this manifest to the user's npm registry.
    pub fn publish(&self, manifest: Value) {
        self.write("../published/package.json", manifest.to_string());
        self.tool("npm publish ../published").succeeds();
    }
}
