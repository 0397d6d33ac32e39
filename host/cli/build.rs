//! Embeds the project templates, each with all that it needs outside this checkout: the WIT and,
//! for Rust, the SDK's source. It also tells the linker what the C library can load.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The SDK, and the types that it re-exports. It finds the WIT two folders up, as it does here.
const VENDORED: [&str; 2] = ["sdk", "facts"];
/// What a member of this workspace can't say for itself.
const STANDALONE: &str = "\n[profile.release]\nlto = true\nstrip = true\n\n[workspace]\n";

fn main() -> Result<()> {
    if env::var("TARGET")? == env::var("HOST")? && glibc_version().is_some_and(|version| version >= (2, 36)) {
        // Every start would else read two megabytes of relocations.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    embed_templates()
}

fn glibc_version() -> Option<(u32, u32)> {
    let printed = String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = printed.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

fn embed_templates() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let workspace = watched(&root.join("Cargo.toml"))?;
    let mut table = String::from("&[");
    for template in ["rust", "python", "js"] {
        let mut files = files_below(&root.join("probes/templates").join(template), "")?;
        files.push(("wit/probe.wit".to_owned(), watched(&root.join("wit/probe.wit"))?));
        if template == "rust" {
            for name in VENDORED {
                files.extend(files_below(&root.join("probes").join(name), &format!("vendor/{name}/"))?);
                files.push((format!("vendor/{name}/LICENSE"), watched(&root.join("LICENSE"))?));
            }
        }
        for (path, text) in files {
            let text = match path.strip_suffix("Cargo.toml") {
                Some("") => text.replace("../../sdk", "vendor/sdk") + STANDALONE,
                Some(_) => without_inheritance(&text, &workspace)?.replace("path = \"probes/", "path = \"../"),
                None => text,
            };
            table.push_str(&format!("({template:?}, {path:?}, {text:?}),"));
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("templates.rs"), table + "]")?)
}

fn watched(file: &Path) -> Result<String> {
    println!("cargo::rerun-if-changed={}", file.display());
    Ok(fs::read_to_string(file)?)
}

/// The files, without what a build in place leaves behind.
fn files_below(folder: &Path, prefix: &str) -> Result<Vec<(String, String)>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .git_ignore(true)
        .require_git(false)
        .sort_by_file_name(Ord::cmp)
        .build()
    {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((format!("{prefix}{}", path.strip_prefix(folder)?.display()), fs::read_to_string(&path)?));
        }
    }
    Ok(files)
}

/// Puts the workspace's line in place of each `key.workspace = true`.
fn without_inheritance(manifest: &str, workspace: &str) -> Result<String> {
    let mut own = String::new();
    for line in manifest.replace("[lints]\nworkspace = true\n\n", "").lines() {
        let inherited = |key: &str| {
            workspace
                .lines()
                .find(|line| line.starts_with(&format!("{key} = ")))
                .ok_or(format!("the workspace has no `{key}`"))
        };
        own.extend([line.strip_suffix(".workspace = true").map_or(Ok(line), inherited)?, "\n"]);
    }
    Ok(own)
}
