//! Builds every probe for WebAssembly, in one run of Cargo.
//!
//! A probe is a folder of `probes/` that has a `component.rs`. The components' paths reach the build
//! script of a dependent as `DEP_CODEGENIE_GUESTS_COMPONENTS`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const GUEST_TARGET: &str = "wasm32-wasip2";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let Err(error) = build_probes() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn build_probes() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let names = probe_names(&root)?;
    let shared = ["probes/common", "probes/facts", "probes/sdk", "schema/probes", "wit", "Cargo.toml", "Cargo.lock"];
    for input in names.iter().map(|name| format!("probes/{name}")).chain(shared.map(str::to_owned)) {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    require_guest_target()?;

    let target_dir = match env::var_os("CODEGENIE_GUEST_TARGET_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => Path::new(&env::var("OUT_DIR")?).join("guests"),
    };
    run_cargo(&root, &target_dir, &names)?;

    let built = target_dir.join(GUEST_TARGET).join("probe/examples");
    let components = env::join_paths(names.iter().map(|name| built.join(format!("{name}.wasm"))))?;
    println!("cargo::metadata=components={}", components.display());
    Ok(())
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
    let mut names = Vec::new();
    for entry in fs::read_dir(root.join("probes"))? {
        let entry = entry?;
        if entry.path().join("component.rs").exists() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}

fn run_cargo(root: &Path, target_dir: &Path, names: &[String]) -> Result<()> {
    // Panic messages hold source paths, which would make the digest depend on where it was built.
    let cargo_home = env::var_os("CARGO_HOME").map(|home| format!("--remap-path-prefix={}=cargo", home.display()));
    let flags: Vec<String> = cargo_home.into_iter().chain(["-Ctarget-feature=+simd128".to_owned()]).collect();
    let status = Command::new(env::var("CARGO")?)
        // A component is an example of its probe's crate. A library that is also a `cdylib` gets no LTO.
        .args(["build", "--locked", "--profile", "probe", "--target", GUEST_TARGET])
        .args(names.iter().map(|name| format!("--package=codegenie-probe-{}", name.replace('_', "-"))))
        .args(names.iter().map(|name| format!("--example={name}")))
        .arg("--manifest-path")
        .arg(root.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(target_dir)
        // What the outer build was given, such as clippy, coverage or a processor, is for the host.
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("CARGO_BUILD_BUILD_DIR", target_dir)
        .env_remove("CARGO_INCREMENTAL")
        .env_remove("RUSTC_WRAPPER")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if status.success() { Ok(()) } else { Err("the probes do not build".into()) }
}
