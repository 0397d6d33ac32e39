//! Compiles each probe to native code and asks it for its manifest, so that the binary does neither when it runs.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use codegenie_sandbox::{Limits, Precompiled, Sandbox, precompile};
use sha2::{Digest, Sha256};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let Err(error) = embed_probes() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn embed_probes() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // This script holds the compiler and its settings, so what an older one made is not reused.
    let compiler = format!("{:?}", env::current_exe()?.metadata()?.modified()?);
    let components = env::var_os("DEP_CODEGENIE_GUESTS_COMPONENTS").ok_or("the probes were not built")?;

    let mut table = String::from("&[");
    for component in env::split_paths(&components) {
        println!("cargo::rerun-if-changed={}", component.display());
        let entry = table_entry(&component, &out, &compiler);
        table.push_str(&entry.map_err(|error| format!("{}: {error}", component.display()))?);
    }
    Ok(fs::write(out.join("probes.rs"), table + "]")?)
}

/// One `Embedded`, as source. A component that has not changed is not compiled again.
fn table_entry(component: &Path, out: &Path, compiler: &str) -> Result<String> {
    let wasm = fs::read(component)?;
    let digest = hex::encode(Sha256::digest(&wasm));
    let stem = out.join(component.file_name().ok_or("it has no name")?);
    let entry_file = stem.with_extension("entry");
    let stamp = format!("// {digest} {compiler}\n");
    if let Ok(entry) = fs::read_to_string(&entry_file)
        && entry.starts_with(&stamp)
    {
        return Ok(entry);
    }

    // For the target's baseline processor, not this machine's, so that the binary can be copied.
    let target = env::var("TARGET")?;
    let code = precompile(&wasm, Some(&target))?;
    let manifest = if target == env::var("HOST")? { describe(&code)? } else { describe(&precompile(&wasm, None)?)? };
    let code_file = stem.with_extension("cwasm");
    fs::write(&code_file, code.bytes())?;
    let entry = format!(
        "{stamp}Embedded {{ manifest: {manifest:?}, digest: \"sha256:{digest}\", code: codegenie_sandbox::embed!({code_file:?}) }},\n"
    );
    fs::write(entry_file, &entry)?;
    Ok(entry)
}

/// The manifest on one line, since every run parses it.
fn describe(code: &Precompiled) -> Result<String> {
    let component = Sandbox::default().load(code)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let manifest = runtime.block_on(component.describe(Limits::default())).result?;
    Ok(serde_json::from_str::<serde_json::Value>(&manifest)?.to_string())
}
