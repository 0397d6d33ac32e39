//! Builds each probe for WebAssembly, compiles it to native code and asks it for its manifest, so
//! that the binary does none of that when it runs.
//!
//! A probe is a folder of `probes/` that has a schema in `schema/probes/`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use codegenie_sandbox::{Limits, Sandbox, precompile};
use sha2::{Digest, Sha256};

const GUEST_TARGET: &str = "wasm32-wasip2";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let Err(error) = embed_probes() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn embed_probes() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let names = probe_names(&root)?;
    let shared = ["probes/common", "probes/sdk", "schema/probes", "wit", "Cargo.toml", "Cargo.lock"].map(str::to_owned);
    for input in names.iter().map(|name| format!("probes/{name}")).chain(shared) {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    require_guest_target()?;

    let mut table = String::from("&[");
    for name in names {
        let wasm = build(&root, &out, &name)?;
        // For the target's baseline processor, not this machine's, so that the binary can be copied.
        let code = precompile(&wasm, Some(&env::var("TARGET")?))?;
        let manifest = if env::var("TARGET")? == env::var("HOST")? {
            describe(&code)
        } else {
            describe(&precompile(&wasm, None)?)
        };
        let manifest = manifest.map_err(|error| format!("probe `{name}`: {error}"))?;
        let digest: String = Sha256::digest(&wasm).iter().map(|byte| format!("{byte:02x}")).collect();
        let file = out.join(format!("{name}.cwasm"));
        fs::write(&file, code.bytes())?;
        table.push_str(&format!(
            "Embedded {{ manifest: {manifest:?}, digest: \"sha256:{digest}\", code: codegenie_sandbox::embed!({file:?}) }},"
        ));
    }
    Ok(fs::write(out.join("probes.rs"), table + "]")?)
}

fn require_guest_target() -> Result<()> {
    let printed =
        Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", GUEST_TARGET]).output()?;
    if Path::new(String::from_utf8(printed.stdout)?.trim()).is_dir() {
        return Ok(());
    }
    Err(format!("the probes need Rust's WebAssembly target\n  hint: run `rustup target add {GUEST_TARGET}`").into())
}

fn probe_names(root: &Path) -> Result<Vec<String>> {
    let folders = fs::read_dir(root.join("probes"))?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<String> =
        folders.filter(|name| root.join(format!("schema/probes/{name}.schema.json")).exists()).collect();
    names.sort();
    Ok(names)
}

fn build(root: &Path, out: &Path, name: &str) -> Result<Vec<u8>> {
    let target_dir = env::var_os("CODEGENIE_GUEST_TARGET_DIR").map_or_else(|| out.join("guests"), PathBuf::from);
    // Panic messages hold source paths, which would make the digest depend on where it was built.
    let cargo_home = env::var_os("CARGO_HOME").map(|home| format!("--remap-path-prefix={}=cargo", home.display()));
    let flags: Vec<String> = cargo_home.into_iter().chain(["-Ctarget-feature=+simd128".to_owned()]).collect();
    let status = Command::new(env::var("CARGO")?)
        // A probe is an ordinary library to its tests and fuzzers. Declaring both kinds would turn LTO off.
        .args(["rustc", "--lib", "--crate-type", "cdylib", "--locked", "--profile", "probe", "--target", GUEST_TARGET])
        .arg("--manifest-path")
        .arg(root.join("probes").join(name).join("Cargo.toml"))
        .arg("--target-dir")
        .arg(&target_dir)
        // What the outer build was given, such as clippy, coverage or a processor, is for the host.
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("CARGO_BUILD_BUILD_DIR", &target_dir)
        .env_remove("RUSTC_WRAPPER")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err(format!("probe `{name}` does not build").into());
    }
    Ok(fs::read(target_dir.join(format!("{GUEST_TARGET}/probe/codegenie_probe_{name}.wasm")))?)
}

/// The manifest on one line, since every run parses it.
fn describe(code: &codegenie_sandbox::Precompiled) -> Result<String> {
    let component = Sandbox::default().load(code)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let manifest = runtime.block_on(component.describe(Limits::default())).result?;
    Ok(serde_json::from_str::<serde_json::Value>(&manifest)?.to_string())
}
