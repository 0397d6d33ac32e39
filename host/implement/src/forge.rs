//! Opens or updates the one pull request of a branch, through `gh` or `glab`. No shell sees any text.

use std::fmt;
use std::path::Path;

use crate::untyped::items;
use codegenie_base::{Error, Result};
use serde_json::Value;
use url::Url;

use crate::git::{NETWORK_TIME, Repository};
use crate::options::ForgeKind;
use crate::process::{self, Deadline};

impl ForgeKind {
    fn program(self) -> &'static str {
        if self == Self::GitHub { "gh" } else { "glab" }
    }
}

pub(crate) struct Forge<'a> {
    kind: ForgeKind,
    repository: &'a Repository,
    /// Origin as a web address, without credentials. Left to themselves, both programs prefer `upstream`.
    address: Option<String>,
}

pub(crate) struct Proposal<'a> {
    pub(crate) branch: &'a str,
    /// None for the default branch.
    pub(crate) base: Option<&'a str>,
    pub(crate) title: &'a str,
    pub(crate) body: &'a str,
    pub(crate) body_file: &'a Path,
    pub(crate) is_ready: bool,
}

struct Open {
    number: String,
    url: String,
    is_draft: bool,
}

impl fmt::Display for Forge<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a pull request through {}", self.kind.program())
    }
}

fn web_address(remote: &str) -> Option<Url> {
    let whole = if remote.contains("://") {
        remote.to_owned()
    } else {
        format!("ssh://{}", remote.split_once(':').map(|(host, path)| format!("{host}/{path}"))?)
    };
    let url = Url::parse(&whole).ok()?;
    let port = url.port().filter(|_| url.scheme().starts_with("http")).map_or(String::new(), |port| format!(":{port}"));
    // An alias from `~/.ssh/config` is no host, and both programs can look it up themselves.
    let host = url.host_str().filter(|host| host.contains('.'))?;
    Url::parse(&format!("https://{host}{port}{}", url.path().trim_end_matches('/').trim_end_matches(".git"))).ok()
}

impl<'a> Forge<'a> {
    pub(crate) fn find(repository: &'a Repository, named: Option<ForgeKind>) -> Result<Self> {
        let remote = repository.read(["config", "--get", "remote.origin.url"]);
        let address = web_address(&remote.map_err(|_| Error::failed("there is no remote `origin` to push to"))?);
        let host = address.as_ref().and_then(Url::host_str).unwrap_or_default();
        let is_installed = |kind: &ForgeKind| repository.programs.find(kind.program()).is_some();
        let by_host = [("github", ForgeKind::GitHub), ("gitlab", ForgeKind::GitLab)]
            .into_iter()
            .find(|(word, _)| host.contains(word));
        let kind = named
            .or(by_host.map(|(_, kind)| kind))
            .or([ForgeKind::GitHub, ForgeKind::GitLab].into_iter().find(is_installed));
        let kind = kind.unwrap_or(ForgeKind::GitHub);
        if !is_installed(&kind) {
            return Err(Error::failed(format!("`--push-pr` needs `{}`, which is not on PATH", kind.program())));
        }
        Ok(Self { kind, repository, address: address.map(String::from) })
    }

    /// In the user's own work tree, so that the git calls that it makes see nothing of the model's.
    fn run(&self, words: &[&str]) -> Result<String> {
        let name = self.kind.program();
        let mut command = self
            .repository
            .programs
            .command(name, |_| true)
            .ok_or_else(|| Error::failed(format!("`{name}` is not on PATH")))?;
        command
            .current_dir(self.repository.root().path())
            .args(words)
            .args(self.address.iter().flat_map(|address| ["--repo", address]));
        command
            .envs(["GH_PROMPT_DISABLED", "GH_NO_UPDATE_NOTIFIER", "NO_COLOR"].map(|name| (name, "1")))
            .env("GLAB_CHECK_UPDATE", "false");
        let mut printed = String::new();
        let finished = process::converse(&mut command, String::new(), Deadline::after(NETWORK_TIME), &mut |line| {
            printed += line;
            true
        })?;
        let failed = || {
            Error::failed(format!(
                "`{name} {}` {}: {:.1000}",
                words[..2].join(" "),
                finished.ending(),
                finished.output.trim()
            ))
        };
        if finished.succeeded() { Ok(printed) } else { Err(failed()) }
    }

    fn open_one(&self, branch: &str) -> Result<Option<Open>> {
        let (words, [number, url, draft]) = match self.kind {
            ForgeKind::GitHub => (
                vec![
                    "pr",
                    "list",
                    "--head",
                    branch,
                    "--state",
                    "open",
                    "--json",
                    "number,url,isDraft,isCrossRepository",
                ],
                ["number", "url", "isDraft"],
            ),
            ForgeKind::GitLab => {
                (vec!["mr", "list", "--source-branch", branch, "-F", "json"], ["iid", "web_url", "draft"])
            }
        };
        let listed: Value = serde_json::from_str(&self.run(&words)?)
            .map_err(|error| Error::failed(format!("`{}` listed no JSON: {error}", self.kind.program())))?;
        // A stranger's fork may have a branch of the same name.
        let own = items(&listed)
            .iter()
            .find(|one| one["isCrossRepository"] != true && one["source_project_id"] == one["target_project_id"]);
        Ok(own.map(|one| Open {
            number: one[number].to_string(),
            url: one[url].as_str().unwrap_or_default().to_owned(),
            is_draft: one[draft] == true,
        }))
    }

    fn mark(&self, which: &str, is_ready: bool) -> Result<String> {
        match (self.kind, is_ready) {
            (ForgeKind::GitHub, true) => self.run(&["pr", "ready", which]),
            (ForgeKind::GitHub, false) => self.run(&["pr", "ready", which, "--undo"]),
            (ForgeKind::GitLab, _) => self.run(&["mr", "update", which, if is_ready { "--ready" } else { "--draft" }]),
        }
    }

    /// Pushes, and gives the pull request's address. It is a draft at every moment that its head has not passed.
    pub(crate) fn propose(&self, proposal: &Proposal<'_>) -> Result<String> {
        let Proposal { branch, base, title, body, is_ready, .. } = *proposal;
        let (open, body_file) = (self.open_one(branch)?, proposal.body_file.to_string_lossy());
        if let Some(open) = open.as_ref().filter(|open| !open.is_draft && !is_ready) {
            self.mark(&open.number, false)?;
        }
        self.repository.push(branch)?;

        let with_base =
            |words: &[&'_ str], flag| self.run(&[words, &base.map_or(Vec::new(), |base| vec![flag, base])].concat());
        let printed = match (self.kind, &open) {
            (ForgeKind::GitHub, Some(open)) => self.run(&["pr", "edit", &open.number, "--body-file", &body_file]),
            (ForgeKind::GitLab, Some(open)) => {
                self.run(&["mr", "update", &open.number, "--description", body, "--yes"])
            }
            (ForgeKind::GitHub, None) => with_base(
                &["pr", "create", "--draft", "--head", branch, "--title", title, "--body-file", &body_file],
                "--base",
            ),
            (ForgeKind::GitLab, None) => with_base(
                &[
                    "mr",
                    "create",
                    "--draft",
                    "--source-branch",
                    branch,
                    "--title",
                    title,
                    "--description",
                    body,
                    "--yes",
                ],
                "--target-branch",
            ),
        }?;
        let open = open.unwrap_or_else(|| {
            let url = printed.split_whitespace().rfind(|word| word.starts_with("http")).unwrap_or_default();
            let number = url.rsplit('/').next().filter(|number| number.parse::<u64>().is_ok()).unwrap_or(branch);
            Open { number: number.to_owned(), url: url.to_owned(), is_draft: true }
        });
        if is_ready && open.is_draft {
            self.mark(&open.number, true)?;
        }
        Ok(open.url)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_becomes_a_web_address_without_its_credentials() {
        for remote in [
            "git@git.example.test:a/b.git",
            "ssh://git@git.example.test:22/a/b",
            "https://me:pw@git.example.test/a/b.git/",
        ] {
            assert_eq!(web_address(remote).unwrap().as_str(), "https://git.example.test/a/b");
        }
        assert_eq!(["../remote.git", "file:///srv/b.git", "work:a/b"].map(web_address), [None, None, None]);
    }
}
