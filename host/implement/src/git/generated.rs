//! Tells build output from source, for a repository that doesn't ignore it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::fields::{self, Patterns};

/// Folders that are never part of a change, wherever they lie.
pub(super) const NEVER_COMMITTED: [&str; 4] = ["node_modules", ".venv", "__pycache__", ".codegenie"];
/// A folder with one of these is a cache or a virtualenv.
const MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];
/// How programs start on Linux and macOS. `go build` leaves one beside its source.
const PROGRAM_STARTS: [[u8; 4]; 2] = [*b"\x7fELF", [0xcf, 0xfa, 0xed, 0xfe]];
const OUTPUTS: &str = r#"
- {beside: [Cargo.toml, pom.xml], made: [target]}
- {beside: ["{build,settings}.gradle*"], made: [build, .gradle, .kotlin]}
- {beside: [package.json], made: [dist, coverage, .next, .turbo, "*.tsbuildinfo", ".pnp.*", .yarn/install-state.gz, .yarn/unplugged]}
- beside: [pyproject.toml, setup.py, "requirements*.txt"]
  made: ["**/*.egg-info", "build/{lib,lib.*,bdist.*,temp.*}", "dist/*.{whl,tar.gz}", .coverage, htmlcov, .tox, .nox, .hypothesis]
- {beside: ["*.{csproj,fsproj,vbproj}"], made: [obj, "bin/{Debug,Release}", TestResults]}
- {beside: [composer.json], made: [vendor, ".phpunit.*cache"]}
- {beside: ["*.gemspec"], made: ["*.gem", "pkg/*.gem"]}
"#;

#[derive(Deserialize)]
struct Output {
    /// The manifests in whose folder it is made.
    beside: Patterns,
    made: Patterns,
}

pub(super) struct Generated<'a> {
    root: &'a Path,
    /// What the repository keeps a file in is no output, whatever its name.
    source_folders: BTreeSet<PathBuf>,
}

impl<'a> Generated<'a> {
    pub(super) fn new(root: &'a Path, tracked: &[PathBuf]) -> Self {
        let folders = tracked.iter().flat_map(|file| file.ancestors().skip(1)).chain([Path::new("")]);
        Self { root, source_folders: folders.map(Path::to_owned).collect() }
    }

    /// Whether a build made this file, which git doesn't have.
    pub(super) fn holds(&self, file: &Path) -> bool {
        let new: Vec<_> = file.ancestors().take_while(|path| !self.source_folders.contains(*path)).collect();
        new.into_iter().rev().any(|path| self.is_output(path)) || self.is_program(file)
    }

    fn is_output(&self, path: &Path) -> bool {
        static TABLE: LazyLock<Vec<Output>> = LazyLock::new(|| fields::table(OUTPUTS));
        let is_made_in = |folder: &Path| {
            let rest = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            TABLE.iter().any(|output| output.made.is_match(&rest) && self.has(folder, &output.beside))
        };
        MARKERS.iter().any(|marker| self.root.join(path).join(marker).is_file())
            || path.ancestors().skip(1).any(is_made_in)
    }

    fn has(&self, folder: &Path, names: &Patterns) -> bool {
        let mut entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        entries.any(|entry| names.is_match(&entry.file_name().to_string_lossy()))
    }

    fn is_program(&self, file: &Path) -> bool {
        let path = self.root.join(file);
        let mut start = [0; 4];
        path.symlink_metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o100 != 0)
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && PROGRAM_STARTS.contains(&start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_is_known_by_the_manifest_beside_it_unless_the_repository_keeps_files_there() {
        let root = tempfile::tempdir().unwrap();
        let tracked = ["Cargo.toml", "pyproject.toml", "web/package.json", "web/dist/kept.js", "src/lib.rs"];
        let built = [
            "target/debug/a",
            "src/a.egg-info/PKG-INFO",
            "build/lib/a.py",
            "dist/a.whl",
            "any/CACHEDIR.TAG",
            "web/coverage/a",
        ];
        let written = ["src/target/mod.rs", "build/release.py", "dist/notes.md", "web/dist/new.js", "new.rs"];
        for file in tracked.iter().chain(&built).chain(&written).map(|file| root.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        fs::copy("/bin/sh", root.path().join("shop")).unwrap();
        let generated = Generated::new(root.path(), &tracked.map(PathBuf::from));
        assert_eq!(built.map(|file| generated.holds(file.as_ref())), [true; 6]);
        assert_eq!(written.map(|file| generated.holds(file.as_ref())), [false; 5]);
        assert_eq!(generated.holds("shop".as_ref()), cfg!(target_os = "linux"));
    }
}
