//! What a sandbox shows of this machine: the system, and the toolchains wherever they are installed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use codegenie_config::programs::Programs;

/// Of `/etc`, only what programs need in order to start, look up names and check certificates.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /System /Library /etc/alternatives /etc/ld.so.cache \
                      /etc/ld.so.conf /etc/ld.so.conf.d /etc/passwd /etc/group /etc/hosts /etc/resolv.conf \
                      /etc/nsswitch.conf /etc/localtime /etc/os-release /etc/ssl/certs /etc/ssl/cert.pem \
                      /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/ca-trust /etc/pki/tls/certs";
const TOOLS: [&str; 10] = ["node", "npm", "npx", "pnpm", "yarn", "bun", "python3", "python", "git", "make"];
/// Not `share` or `etc`, and not the prefix itself: `~/.local` and `~/.cargo` hold credentials there.
const PARTS_OF_A_PREFIX: [&str; 5] = ["bin", "lib", "libexec", "include", "pyvenv.cfg"];

/// None lies in another, and none holds the user's home or `repository`.
pub(super) fn toolchains(programs: &Programs, commands: &[&str], repository: &Path) -> Vec<PathBuf> {
    let named =
        commands.iter().filter_map(|command| command.split_whitespace().next()).filter(|word| !word.contains('/'));
    let found = TOOLS.into_iter().chain(named).filter_map(|name| programs.find(name));
    // Each link on the way to a program must be there too.
    let steps = found.flat_map(|program| std::iter::successors(Some(program), |path| next_link(path)).take(40));
    let home = std::env::home_dir().unwrap_or_default();
    let needed = steps
        .flat_map(|file| needed_by(&file, &home))
        .filter(|path| !home.starts_with(path) && !repository.starts_with(path));

    let mut visible: Vec<PathBuf> = Vec::new();
    for path in SYSTEM.split(' ').map(PathBuf::from).chain(needed).collect::<BTreeSet<_>>() {
        if path.exists() && !visible.last().is_some_and(|earlier| path.starts_with(earlier)) {
            visible.push(path);
        }
    }
    visible
}

fn next_link(path: &Path) -> Option<PathBuf> {
    let target = path.parent()?.join(path.read_link().ok()?);
    Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
}

fn needed_by(program: &Path, home: &Path) -> Vec<PathBuf> {
    let folder = program.parent().unwrap_or(program);
    match (program.ancestors().filter(|above| above.ends_with("node_modules")).last(), folder.parent()) {
        (Some(modules), _) => vec![modules.to_owned()],
        // `~/bin` is the user's own scripts, and no toolchain.
        (_, Some(prefix)) if prefix == home => vec![program.to_owned()],
        // A version manager, such as pyenv or asdf.
        (_, Some(prefix)) if folder.ends_with("shims") => vec![prefix.to_owned()],
        (_, Some(prefix)) if folder.ends_with("bin") => {
            PARTS_OF_A_PREFIX.iter().map(|part| prefix.join(part)).collect()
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
        assert!(
            needed("/home/a/.local/bin/uv")
                .iter()
                .all(|path| !Path::new("/home/a/.local/share/keyrings").starts_with(path))
        );
    }
}
