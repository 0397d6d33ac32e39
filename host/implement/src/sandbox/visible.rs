//! What a sandbox shows of this machine: the system, and the toolchains wherever they are installed.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use codegenie_config::programs::Programs;

use super::tools::expand;

/// Of `/etc`, only what programs need in order to start, look up names and check certificates.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /System /Library /etc/alternatives /etc/ld.so.cache \
                      /etc/ld.so.conf /etc/ld.so.conf.d /etc/passwd /etc/group /etc/hosts /etc/resolv.conf \
                      /etc/nsswitch.conf /etc/localtime /etc/os-release /etc/ssl/certs /etc/ssl/cert.pem \
                      /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/ca-trust /etc/pki/tls/certs /etc/pki/java \
                      /etc/crypto-policies /etc/maven/m2.conf /etc/maven/logging /etc/m2.conf /etc/dotnet /etc/php";
/// Distributions keep the JVM's own settings in folders of `/etc` whose names start so.
const JAVA_SETTINGS: &str = "java";
const PROGRAMS: &str = "node npm npx pnpm yarn corepack bun python3 python uv uvx poetry pdm pipenv cargo rustc go java \
                        mvn gradle dotnet ruby bundle php composer git make cc";
/// Not `share` or `etc`, and not the prefix itself: `~/.local` and `~/.cargo` hold credentials there.
const PARTS_OF_A_PREFIX: &str = "bin lib lib64 libexec include pyvenv.cfg boot conf/logging";
/// A folder with one of these is a toolchain and nothing else: Go's, a JDK, or .NET's.
const WHOLE_TOOLCHAINS: [&str; 3] = ["pkg/tool", "lib/jvm.cfg", "host/fxr"];
/// A conda prefix is shown without these, which may hold a channel's token, and other environments.
const CONDA_PRIVATE: [&str; 7] = ["conda-meta", ".condarc", "condarc", "condarc.d", "etc", "envs", "pkgs"];
/// Where installers put programs, for a shell that hasn't added them to `PATH`.
const USUAL_FOLDERS: &str = "$CARGO_HOME/bin ~/.cargo/bin $JAVA_HOME/bin $GOROOT/bin /usr/local/go/bin $DOTNET_ROOT ~/.dotnet \
                             ~/.local/bin ~/.bun/bin";
const UV_PYTHONS: [&str; 3] = ["$UV_PYTHON_INSTALL_DIR", "$XDG_DATA_HOME/uv/python", "~/.local/share/uv/python"];
/// A variable that tells a tool where it lies, its default, and the parts of that place which it needs.
const HOMES: [(&str, &str, &[&str]); 9] = [
    ("RUSTUP_HOME", "~/.rustup", &["toolchains", "settings.toml"]),
    ("JAVA_HOME", "", &[""]),
    ("GOROOT", "", &[""]),
    ("DOTNET_ROOT", "", &["dotnet", "host", "sdk", "sdk-manifests", "shared", "packs"]),
    ("PYENV_ROOT", "~/.pyenv", &[]),
    ("RBENV_ROOT", "~/.rbenv", &[]),
    ("ASDF_DATA_DIR", "~/.asdf", &[]),
    ("VOLTA_HOME", "~/.volta", &["bin", "tools", "layout.v4"]),
    ("PYTHONUSERBASE", "~/.local", &[]),
];
const MAX_FILES: usize = 400;

pub(super) struct Toolchains {
    /// The commands' `PATH`.
    pub(super) folders: Vec<PathBuf>,
    /// None holds the user's home, or lies in a repository.
    pub(super) readable: Vec<PathBuf>,
    pub(super) homes: Vec<(&'static str, PathBuf)>,
}

pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Without those that are missing, or that lie in another.
pub(super) fn outermost(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut kept: Vec<PathBuf> = Vec::new();
    for path in paths.into_iter().collect::<BTreeSet<_>>() {
        if path.exists() && !kept.last().is_some_and(|earlier| path.starts_with(earlier)) {
            kept.push(path);
        }
    }
    kept
}

/// Whether showing `path` would show the user's home, or something that a repository chose.
pub(super) fn is_private(path: &Path, programs: &Programs) -> bool {
    !programs.is_outside(path) || std::env::home_dir().is_some_and(|home| home.starts_with(path))
}

impl Toolchains {
    /// `commands` are those that will be run. `is_wanted` can keep a folder off `PATH`.
    pub(super) fn find(programs: &Programs, commands: &[&str], is_wanted: impl Fn(&Path) -> bool) -> Self {
        let pythons = UV_PYTHONS.into_iter().filter_map(expand).find(|folder| folder.is_dir());
        let pythons: Vec<_> =
            pythons.iter().flat_map(|folder| children(folder)).map(|python| python.join("bin")).collect();
        let usual = USUAL_FOLDERS.split_whitespace().filter_map(expand).chain(pythons.iter().cloned());
        let mut folders = programs.folders().to_vec();
        for folder in usual.filter(|folder| folder.is_dir() && programs.is_outside(folder)) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        folders.retain(|folder| is_wanted(folder));
        let mut toolchains = Self { folders, readable: Vec::new(), homes: Vec::new() };

        let stages = commands.iter().flat_map(|command| command.split(['&', '|', ';', '\n']));
        let named = stages.filter_map(|stage| stage.split_whitespace().find(|word| !word.contains('=')));
        let names = PROGRAMS.split_whitespace().chain(named.filter(|word| !word.contains('/')));
        let found =
            names.filter_map(|name| toolchains.program(name)).chain(pythons.iter().map(|bin| bin.join("python3")));
        let home = std::env::home_dir().unwrap_or_default();
        let mut needed: Vec<_> = with_helpers(found.collect()).iter().flat_map(|file| needed_by(file, &home)).collect();
        for (variable, default, parts) in HOMES {
            let place = expand(&format!("${variable}")).or_else(|| expand(default));
            let Some(place) = place.filter(|place| place.is_dir() && !is_private(place, programs)) else { continue };
            needed.extend(parts.iter().map(|part| place.join(part).components().collect()));
            toolchains.homes.push((variable, place));
        }
        needed.retain(|path| !is_private(path, programs));

        let is_java =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(JAVA_SETTINGS));
        let java = children("/etc".as_ref()).into_iter().filter(is_java);
        toolchains.readable = outermost(SYSTEM.split_whitespace().map(PathBuf::from).chain(java).chain(needed));
        toolchains
    }

    pub(super) fn program(&self, name: &str) -> Option<PathBuf> {
        let is_program =
            |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        self.folders.iter().map(|folder| folder.join(name)).find(is_program)
    }
}

/// The programs, each link on the way to them, and their interpreters.
fn with_helpers(mut pending: Vec<PathBuf>) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    while let Some(file) = pending.pop().filter(|_| files.len() < MAX_FILES) {
        if files.insert(file.clone()) {
            pending.extend(next_link(&file));
            pending.extend(interpreter(&file));
        }
    }
    files
}

/// As it is written if that is from the root, and with the links among its folders followed.
fn next_link(path: &Path) -> Vec<PathBuf> {
    let written = path.read_link().ok();
    let target = path.with_file_name(written.as_deref().or(path.file_name().map(Path::new)).unwrap_or(path));
    let real = || Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?));
    let is_plain = |written: &PathBuf| written.is_absolute() && written.iter().all(|part| part != "..");
    real().into_iter().chain(written.filter(is_plain)).collect()
}

/// The Python of a program's own environment, as pipx and `uv tool` make them, or what its first line names.
fn interpreter(program: &Path) -> Option<PathBuf> {
    if program.parent()?.with_file_name("pyvenv.cfg").exists() {
        return Some(program.with_file_name("python"));
    }
    let mut start = Vec::new();
    fs::File::open(program).ok()?.take(256).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(&start);
    Some(PathBuf::from(start.strip_prefix("#!")?.split_whitespace().next()?)).filter(|path| path.is_absolute())
}

fn needed_by(program: &Path, home: &Path) -> Vec<PathBuf> {
    let folder = program.parent().unwrap_or(program);
    let is_whole = |place: &Path| WHOLE_TOOLCHAINS.iter().any(|marker| place.join(marker).exists());
    match (program.ancestors().filter(|above| above.ends_with("node_modules")).last(), folder.parent()) {
        (Some(modules), _) => vec![modules.to_owned()],
        _ if is_whole(folder) => vec![folder.to_owned()],
        // `~/bin` is the user's own scripts, and no toolchain.
        (_, Some(prefix)) if prefix == home => vec![program.to_owned()],
        // A version manager, such as pyenv or asdf.
        (_, Some(prefix)) if folder.ends_with("shims") => vec![prefix.to_owned()],
        (_, Some(prefix)) if prefix.join("conda-meta").is_dir() => {
            let is_shown = |path: &PathBuf| !CONDA_PRIVATE.iter().any(|name| path.ends_with(name));
            children(prefix).into_iter().filter(is_shown).collect()
        }
        (_, Some(prefix)) if folder.ends_with("bin") && is_whole(prefix) => vec![prefix.to_owned()],
        (_, Some(prefix)) if folder.ends_with("bin") => {
            PARTS_OF_A_PREFIX.split(' ').map(|part| prefix.join(part)).collect()
        }
        _ => vec![program.to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_toolchain_in_the_home_shows_nothing_else_of_it() {
        let needed = |program: &str| needed_by(program.as_ref(), "/home/a".as_ref());
        assert_eq!(needed("/home/a/bin/node"), [Path::new("/home/a/bin/node")]);
        assert_eq!(needed("/home/a/.pyenv/shims/python"), [Path::new("/home/a/.pyenv")]);
        let shows = |program: &str, file: &str| needed(program).iter().any(|path| Path::new(file).starts_with(path));
        assert!(!shows("/home/a/.local/bin/uv", "/home/a/.local/share/keyrings"));
        assert!(!shows("/home/a/.cargo/bin/cargo", "/home/a/.cargo/credentials.toml"));
        assert!(!shows("/opt/maven/bin/mvn", "/opt/maven/conf/settings.xml"));
    }

    #[test]
    fn a_program_of_pipx_brings_its_environment_and_its_python() {
        let folder = tempfile::tempdir().unwrap();
        let path = |path: &str| folder.path().canonicalize().unwrap().join(path);
        for file in [
            "venv/pyvenv.cfg",
            "venv/bin/poetry",
            "conda/bin/python3",
            "conda/conda-meta/a",
            "conda/.condarc",
            "conda/ssl/a",
            "bin/a",
        ] {
            fs::create_dir_all(path(file).parent().unwrap()).unwrap();
            fs::write(path(file), "").unwrap();
        }
        std::os::unix::fs::symlink("../venv/bin/poetry", path("bin/poetry")).unwrap();
        std::os::unix::fs::symlink(path("conda/bin/python3"), path("venv/bin/python")).unwrap();
        let files = with_helpers(vec![path("bin/poetry")]);
        let shown = outermost(files.iter().flat_map(|file| needed_by(file, &path(""))));
        assert_eq!(shown, ["bin/poetry", "conda/bin", "conda/ssl", "venv/bin", "venv/pyvenv.cfg"].map(path));
    }
}
