//! Turns a git remote into the address of its web page. The host of an SSH remote may be an alias.

use std::time::Duration;

use codegenie_config::programs::{self, Programs};
use url::Url;

/// The hosts that the public forges take SSH on, and the site of each.
const PUBLIC_HOSTS: [(&str, &str); 4] = [
    ("github.com", "github.com"),
    ("ssh.github.com", "github.com"),
    ("gitlab.com", "gitlab.com"),
    ("altssh.gitlab.com", "gitlab.com"),
];
const SSH_TIME: Duration = Duration::from_secs(10);
const MAX_SSH_BYTES: u64 = 1 << 20;

/// Without credentials. None for a path, and for an alias that nothing explains.
pub(crate) fn web_address(remote: &str, programs: &Programs) -> Option<Url> {
    resolved(remote, |alias| configured_host(alias, programs))
}

fn resolved(remote: &str, configured_host: impl Fn(&str) -> Option<String>) -> Option<Url> {
    let whole = if remote.contains("://") {
        remote.to_owned()
    } else {
        let (host, path) = remote.split_once(':')?;
        format!("ssh://{host}/{}", path.trim_start_matches('/'))
    };
    let url = Url::parse(&whole).ok()?;
    let written = url.host_str()?;
    let host = if url.scheme().contains("ssh") {
        site_of(written, configured_host(written))?
    } else {
        Some(written).filter(|host| host.contains('.'))?.to_owned()
    };
    let port = url.port().filter(|_| url.scheme().starts_with("http")).map_or(String::new(), |port| format!(":{port}"));
    Url::parse(&format!("https://{host}{port}{}", url.path().trim_end_matches('/').trim_end_matches(".git"))).ok()
}

/// A real name comes before what SSH connects to, which may be a bare address or a gateway that serves no pages.
fn site_of(written: &str, configured: Option<String>) -> Option<String> {
    let public = |host: &str| PUBLIC_HOSTS.iter().find(|(ssh, _)| *ssh == host).map(|(_, site)| (*site).to_owned());
    let before_suffix = written.split(['-', '_']).next().unwrap_or(written);
    public(configured.as_deref().unwrap_or(written))
        .or(Some(written.to_owned()).filter(|host| is_host(host)))
        .or(configured.filter(|host| is_host(host)))
        .or(public(before_suffix))
}

/// `github.com-work` is none, since no top-level domain has a hyphen unless it is punycode.
fn is_host(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, last)| {
        last.starts_with("xn--")
            || last.bytes().all(|byte| byte.is_ascii_alphabetic())
            || name.parse::<std::net::Ipv4Addr>().is_ok()
    })
}

/// `ssh -G` prints the user's settings for a host, and connects to nothing.
fn configured_host(alias: &str, programs: &Programs) -> Option<String> {
    let mut ssh = programs.command("ssh", |_| true)?;
    let settings = programs::ask(ssh.args(["-G", "--", alias]), SSH_TIME, MAX_SSH_BYTES)?;
    settings.lines().find_map(|line| line.strip_prefix("hostname ")).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(remote: &str, configured: Option<&str>) -> Option<String> {
        resolved(remote, |_| configured.map(str::to_owned)).map(String::from)
    }

    #[test]
    fn a_remote_becomes_a_web_address_without_its_credentials() {
        for remote in [
            "git@git.example.test:a/b.git",
            "ssh://git@git.example.test:22/a/b",
            "https://me:pw@git.example.test/a/b.git/",
        ] {
            assert_eq!(address(remote, Some("192.0.2.1")).unwrap(), "https://git.example.test/a/b");
        }
        for remote in ["../remote.git", "file:///srv/b.git", "work:a/b", "git@git.example.test-work:a/b"] {
            assert_eq!(address(remote, None), None);
        }
    }

    #[test]
    fn an_alias_becomes_the_host_that_it_stands_for() {
        for (alias, configured, site) in [
            ("github.com-work", Some("github.com"), "github.com"),
            ("github.com-work", Some("github.com-work"), "github.com"),
            ("github.com-work", Some("git.example.test"), "git.example.test"),
            ("work.github.com", Some("ssh.github.com"), "github.com"),
            ("work", Some("git.example.test"), "git.example.test"),
            ("altssh.gitlab.com", None, "gitlab.com"),
        ] {
            assert_eq!(address(&format!("git@{alias}:a/b.git"), configured), Some(format!("https://{site}/a/b")));
        }
    }
}
