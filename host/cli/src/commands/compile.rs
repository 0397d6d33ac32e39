//! The hidden command with which a binary compiles an outside probe in a child of its own.

use codegenie_base::Result;
use codegenie_config::CompileLimits;
use codegenie_loader::compile_stdin;

use crate::arguments::Compile;
use crate::exit::Exit;

impl Compile {
    /// Reads the component from stdin.
    pub fn run(self) -> Result<Exit> {
        let Self { memory_bytes, timeout_seconds } = self;
        compile_stdin(CompileLimits { memory_bytes, timeout_seconds }).map(|()| Exit::Done)
    }
}
