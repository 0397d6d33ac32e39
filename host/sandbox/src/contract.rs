//! Tells, before the cost of compiling, whether some bytes could be a probe for this host.

use wasmparser::{Chunk, Parser, Payload};
use wasmtime::OutOfMemory;

/// The version of `wit/probe.wit`.
pub const WIT_VERSION: &str = "1.0.0";

const WASI_PACKAGES: [&str; 6] =
    ["wasi:cli", "wasi:clocks", "wasi:filesystem", "wasi:io", "wasi:random", "wasi:sockets"];

/// Why a component can't be run.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    /// The engine doesn't work on this machine, or with this code.
    #[error("the WebAssembly engine failed: {0}")]
    Engine(String),
    /// The bytes are something else entirely.
    #[error("it is not a WebAssembly component")]
    NotWasm,
    /// They are WebAssembly of the older kind.
    #[error("it is a core WebAssembly module, not a component")]
    CoreModule,
    /// They are damaged, or use a feature that is off.
    #[error("it is not a valid WebAssembly component: {0}")]
    Invalid(String),
    /// The engine was refused memory.
    #[error("there is not enough memory for it")]
    OutOfMemory,
    /// It was built against another WIT.
    #[error("it was built for codegenie:probe@{0:.40}, and this codegenie offers codegenie:probe@{WIT_VERSION}")]
    OtherVersion(String),
    /// It wants something that no probe gets.
    #[error("it imports `{0:.120}`, which codegenie does not offer")]
    UnknownImport(String),
    /// Its imports or exports aren't a probe's.
    #[error("it does not fit the probe contract: {0}")]
    Contract(String),
}

impl LoadError {
    pub(crate) fn engine(error: wasmtime::Error) -> Self {
        if error.is::<OutOfMemory>() { Self::OutOfMemory } else { Self::Engine(format!("{error:#}")) }
    }

    pub(crate) fn compiler(error: wasmtime::Error) -> Self {
        if error.is::<OutOfMemory>() { Self::OutOfMemory } else { Self::Invalid(format!("{error:#}")) }
    }

    /// The way out.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::Engine(_) => "check that the process may map executable memory",
            Self::NotWasm => "name the `.wasm` file that the probe's build makes",
            Self::CoreModule => "build it for `wasm32-wasip2`, or with componentize-py or jco",
            Self::Invalid(_) => "download or build it again",
            Self::OutOfMemory => "let the process have more",
            Self::OtherVersion(_) => {
                "upgrade codegenie, or build the probe against the WIT that `codegenie probe new` writes"
            }
            Self::UnknownImport(_) => {
                "build it without that import; with jco, pass `--disable http --disable fetch-event`"
            }
            Self::Contract(_) => "build it for the world `probe` of the WIT that `codegenie probe new` writes",
        }
    }
}

/// Checks the header, and the names of the imports. Their types are checked on loading.
pub fn check_contract(mut wasm: &[u8]) -> Result<(), LoadError> {
    if !Parser::is_component(wasm) {
        return Err(if Parser::is_core_wasm(wasm) { LoadError::CoreModule } else { LoadError::NotWasm });
    }
    let invalid = |error: wasmparser::BinaryReaderError| LoadError::Invalid(error.message().to_owned());
    let cut_off = || LoadError::Invalid("it is cut off".to_owned());
    let mut parser = Parser::new(0);
    loop {
        let Chunk::Parsed { consumed, payload } = parser.parse(wasm, true).map_err(invalid)? else {
            return Err(cut_off());
        };
        wasm = &wasm[consumed..];
        match payload {
            Payload::ComponentImportSection(imports) => {
                imports.into_iter().try_for_each(|import| check_import(import.map_err(invalid)?.name.name))?;
            }
            // What a nested part imports, it gets from the component around it.
            Payload::ModuleSection { unchecked_range, .. } | Payload::ComponentSection { unchecked_range, .. } => {
                wasm = wasm.get(unchecked_range.len()..).ok_or_else(cut_off)?;
            }
            Payload::End(_) => return Ok(()),
            _ => {}
        }
    }
}

fn check_import(name: &str) -> Result<(), LoadError> {
    let (interface, version) = name.split_once('@').unwrap_or((name, "0.0.0"));
    let major_and_minor = |version: &str| {
        let mut numbers = version.split('.').map(|number| number.parse::<u32>().ok());
        numbers.next().flatten().zip(numbers.next().flatten())
    };
    match (interface.split_once('/'), major_and_minor(version), major_and_minor(WIT_VERSION)) {
        (Some(("codegenie:probe", _)), Some(built), Some(ours)) if built.0 == ours.0 && built.1 <= ours.1 => Ok(()),
        (Some(("codegenie:probe", _)), ..) => Err(LoadError::OtherVersion(version.to_owned())),
        (Some((package, _)), Some((0, 2)), _) if WASI_PACKAGES.contains(&package) => Ok(()),
        // A bare name is a type that the world uses, or else is refused when the component is linked.
        (None, ..) => Ok(()),
        _ => Err(LoadError::UnknownImport(name.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_wits() {
        let declaration = format!("\npackage codegenie:probe@{};", super::WIT_VERSION);
        assert!(include_str!("../../../wit/probe.wit").contains(&declaration));
    }
}
