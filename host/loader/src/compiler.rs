//! Compiles a component in a child process. No fuel meters the compiler, and a component can be
//! made to cost it any amount of time or memory.

use std::any::Any;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use codegenie_base::{Error, Result};
use codegenie_config::CompileLimits;
use codegenie_sandbox::{LoadError, Precompiled, precompile};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::file::ComponentFile;

/// The first byte that the child writes.
const CODE_FOLLOWS: u8 = b'+';
const CAUSE_FOLLOWS: u8 = b'-';

/// What the program around this crate supplies.
#[derive(Clone, Copy)]
pub struct Compiler {
    /// The subcommand of the running program that calls [`compile_stdin`]. It is given the memory
    /// and time limits as its two arguments.
    pub subcommand: &'static str,
    /// Shows that this file is being compiled, until the result is dropped.
    pub announce: fn(&Path) -> Box<dyn Any>,
}

impl Compiler {
    pub(crate) fn compile(self, file: &ComponentFile, limits: CompileLimits) -> Result<Precompiled> {
        let _shown = (self.announce)(&file.path);
        let child = self.start(limits).map_err(|error| file.error(format!("the compiler does not start: {error}")))?;
        let past = |limit: &str, cause: String| {
            file.error(cause).hint(format!("if you trust it, raise `compile_limits.{limit}` in your configuration"))
        };
        let Some((succeeded, mut reply)) = converse(child, &file.wasm, Duration::from_secs(limits.timeout_seconds))
        else {
            return Err(past("timeout_seconds", format!("it did not compile within {} s", limits.timeout_seconds)));
        };
        match (succeeded && !reply.is_empty()).then(|| reply.remove(0)) {
            #[allow(unsafe_code)]
            // SAFETY: the child is this same program. It wrote the output of `precompile`, and ended well.
            Some(CODE_FOLLOWS) => Ok(unsafe { Precompiled::restored(reply) }),
            Some(_) => {
                let cause = String::from_utf8_lossy(&reply);
                Err(file.error(format!("{cause:.300}")).hint(LoadError::Invalid(String::new()).hint()))
            }
            None => Err(past(
                "memory_bytes",
                format!("the compiler crashed on it, or needed more than {} bytes", limits.memory_bytes),
            )),
        }
    }

    fn start(self, limits: CompileLimits) -> io::Result<Child> {
        Command::new(std::env::current_exe()?)
            .arg(self.subcommand)
            .args([limits.memory_bytes, limits.timeout_seconds].map(|limit| limit.to_string()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
    }
}

/// Whether the child succeeded, and what it wrote. None if it had to be killed.
fn converse(mut child: Child, input: &[u8], patience: Duration) -> Option<(bool, Vec<u8>)> {
    let (mut stdin, mut stdout) = child.stdin.take().zip(child.stdout.take())?;
    let (sender, receiver) = mpsc::channel();
    thread::scope(|threads| {
        threads.spawn(move || {
            // A child that stops reading has died, which its status shows.
            let _ = stdin.write_all(input);
            drop(stdin);
            let mut reply = Vec::new();
            sender.send(stdout.read_to_end(&mut reply).map_or(Vec::new(), |_| reply))
        });
        let reply = receiver.recv_timeout(patience).inspect_err(|_| drop(child.kill()));
        let succeeded = child.wait().is_ok_and(|status| status.success());
        Some((succeeded, reply.ok()?))
    })
}

/// The child's side: limits this process, and compiles stdin to stdout.
pub fn compile_stdin(limits: CompileLimits) -> Result<()> {
    let compile = || -> io::Result<()> {
        let mut wasm = Vec::new();
        io::stdin().read_to_end(&mut wasm)?;
        // The parent keeps the time. The limit on processor time is for when the parent is killed.
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
        let processor_seconds = limits.timeout_seconds.saturating_add(1).saturating_mul(cores);
        for (resource, limit) in
            [(Resource::Core, 0), (Resource::Cpu, processor_seconds), (Resource::Data, limits.memory_bytes)]
        {
            let limit = Some(limit.min(getrlimit(resource).current.unwrap_or(u64::MAX)));
            setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
        }
        let mut stdout = io::stdout().lock();
        match precompile(&wasm, None) {
            Ok(code) => [&[CODE_FOLLOWS], code.bytes()].iter().try_for_each(|part| stdout.write_all(part))?,
            // The parent takes silence for the limit, as when an allocation aborts.
            Err(LoadError::OutOfMemory) => {}
            Err(error) => write!(stdout, "{}{}", char::from(CAUSE_FOLLOWS), error.to_string().replace('\n', " "))?,
        }
        stdout.flush()
    };
    compile().map_err(Error::failed)
}
