//! The `repo` and `context` interfaces: passed on to a [`Host`], and charged to the meter.

use wasmtime::Result;

use crate::Refusal;
use crate::bindings::codegenie::probe::{context, repo, types};
use crate::state::State;

/// Answers a probe's questions. `wit/probe.wit` says what each means.
///
/// A call can't be interrupted, so each must be short whatever its arguments are.
pub trait Host: Send + Sync {
    /// `repo.files`
    fn files(&self, globs: Vec<String>) -> Result<Vec<String>, Refusal>;
    /// `repo.read`
    fn read(&self, path: String, max_bytes: u64) -> Result<Vec<u8>, Refusal>;
    /// `repo.read-json`
    fn read_json(&self, path: String, max_bytes: u64) -> Result<String, Refusal>;
    /// `context.slice`
    fn slice(&self, probe: String) -> Option<String>;
    /// `context.catalog`
    fn catalog(&self, name: String) -> Option<String>;
    /// `context.tool-version`
    fn tool_version(&self, tool: String) -> Option<String>;
    /// `context.config`
    fn config(&self) -> String;
}

impl types::Host for State {}

impl repo::Host for State {
    fn files(&mut self, globs: Vec<String>) -> Result<Result<Vec<String>, Refusal>> {
        self.meter.asked(weight(&globs))?;
        let answer = self.host.files(globs);
        self.meter.read(answer.as_deref().map_or(0, weight))?;
        Ok(answer)
    }

    fn read(&mut self, path: String, max_bytes: u64) -> Result<Result<Vec<u8>, Refusal>> {
        self.meter.asked(path.len())?;
        let answer = self.host.read(path, max_bytes);
        self.meter.read(answer.as_ref().map_or(0, Vec::len))?;
        Ok(answer)
    }

    fn read_json(&mut self, path: String, max_bytes: u64) -> Result<Result<String, Refusal>> {
        self.meter.asked(path.len())?;
        let answer = self.host.read_json(path, max_bytes);
        self.meter.read(answer.as_ref().map_or(0, String::len))?;
        Ok(answer)
    }
}

impl context::Host for State {
    fn slice(&mut self, probe: String) -> Result<Option<String>> {
        self.look_up(probe, Host::slice)
    }

    fn catalog(&mut self, name: String) -> Result<Option<String>> {
        self.look_up(name, Host::catalog)
    }

    fn tool_version(&mut self, tool: String) -> Result<Option<String>> {
        self.look_up(tool, Host::tool_version)
    }

    fn config(&mut self) -> Result<String> {
        let answer = self.host.config();
        self.meter.read(answer.len())?;
        Ok(answer)
    }
}

impl State {
    fn look_up(
        &mut self,
        name: String,
        ask: fn(&(dyn Host + 'static), String) -> Option<String>,
    ) -> Result<Option<String>> {
        self.meter.asked(name.len())?;
        let answer = ask(&*self.host, name);
        self.meter.read(answer.as_ref().map_or(0, String::len))?;
        Ok(answer)
    }
}

fn weight(strings: &[String]) -> usize {
    strings.iter().map(|string| string.len() + size_of::<String>()).sum()
}

/// The host of a `describe` call.
pub(crate) struct Nothing;

fn not_granted<T>() -> Result<T, Refusal> {
    Err(Refusal { kind: "not_granted".to_owned(), line: None, message: "nothing is granted to `describe`".to_owned() })
}

impl Host for Nothing {
    fn files(&self, _: Vec<String>) -> Result<Vec<String>, Refusal> {
        not_granted()
    }

    fn read(&self, _: String, _: u64) -> Result<Vec<u8>, Refusal> {
        not_granted()
    }

    fn read_json(&self, _: String, _: u64) -> Result<String, Refusal> {
        not_granted()
    }

    fn slice(&self, _: String) -> Option<String> {
        None
    }

    fn catalog(&self, _: String) -> Option<String> {
        None
    }

    fn tool_version(&self, _: String) -> Option<String> {
        None
    }

    fn config(&self) -> String {
        "{}".to_owned()
    }
}
