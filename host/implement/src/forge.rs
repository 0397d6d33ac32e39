//! Opens or updates the one pull request of a branch, through `gh` or `glab`. No shell sees any text.

use std::fmt;
use std::path::Path;

use codegenie_base::{Error, Result};
use codegenie_sdk::text::excerpt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use crate::git::{NETWORK_TIME, Repository};
use crate::options::ForgeKind;
use crate::process::{self, Deadline};
use crate::remote_address::web_address;
use crate::spec::BRANCH_PREFIX;

impl ForgeKind {
    fn program(self) -> &'static str {
        if self == Self::GitHub { "gh" } else { "glab" }
    }
}

pub(crate) struct Forge<'a> {
    kind: ForgeKind,
    repository: &'a Repository,
    /// Origin as a web address, without credentials. Left to themselves, both programs prefer `upstream`.
    address: Option<Url>,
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PullRequest {
    number: u64,
    #[serde(default)]
    url: String,
    #[serde(default)]
    is_draft: bool,
    #[serde(default)]
    is_cross_repository: bool,
}

#[derive(Deserialize)]
struct MergeRequest {
    iid: u64,
    #[serde(default)]
    web_url: String,
    #[serde(default)]
    draft: bool,
    source_project_id: Option<u64>,
    target_project_id: Option<u64>,
}

impl fmt::Display for Forge<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a pull request through {}", self.kind.program())
    }
}

impl<'a> Forge<'a> {
    pub(crate) fn find(repository: &'a Repository, named: Option<ForgeKind>) -> Result<Self> {
        let remote = repository.read(["config", "--get", "remote.origin.url"]);
        let remote = remote.map_err(|_| Error::failed("there is no remote `origin` to push to"))?;
        let address = web_address(&remote, &repository.programs);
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
        Ok(Self { kind, repository, address })
    }

    /// `auth status` also fails for a spare account that has lapsed, and for a token that is only in a variable. So
    /// its failure stands only if a call that needs a login fails too.
    pub(crate) fn check_login(&self) -> Result<()> {
        let host = self.address.as_ref().map(Url::authority);
        let for_host = host.map_or(Vec::new(), |host| vec!["--hostname", host]);
        let Err(error) = self.call(&[&["auth", "status"], &for_host[..]].concat(), None) else { return Ok(()) };
        let confirmed = match self.kind {
            ForgeKind::GitHub => self.run(&["pr", "list", "--limit", "1", "--json", "number"]),
            // Anyone may list the merge requests of a public project.
            ForgeKind::GitLab => self.call(&["api", "user"], host),
        };
        let name = self.kind.program();
        let login = [&[name, "auth", "login"], &for_host[..]].concat().join(" ");
        confirmed.map(drop).map_err(|_| {
            error
                .context(format!("`{name}` is not logged in, or can't reach its server"))
                .hint(format!("run `{login}`"))
        })
    }

    /// A call about origin's repository.
    fn run(&self, words: &[&str]) -> Result<String> {
        let for_origin = self.address.as_ref().map_or(Vec::new(), |address| vec!["--repo", address.as_str()]);
        self.call(&[words, &for_origin].concat(), None)
    }

    /// In the user's own work tree, so that the git calls that it makes see nothing of the model's.
    /// `gitlab_host` goes by a variable, since `glab api --hostname` takes no port.
    fn call(&self, words: &[&str], gitlab_host: Option<&str>) -> Result<String> {
        let name = self.kind.program();
        let mut command = self
            .repository
            .programs
            .command(name, |_| true)
            .ok_or_else(|| Error::failed(format!("`{name}` is not on PATH")))?;
        command.current_dir(self.repository.root().path()).args(words);
        command.envs(gitlab_host.map(|host| ("GITLAB_HOST", host)));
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
                "`{name} {}` {}: {}",
                words[..2].join(" "),
                finished.ending(),
                excerpt(&finished.output.split_whitespace().collect::<Vec<_>>().join(" "))
            ))
        };
        if finished.succeeded() { Ok(printed) } else { Err(failed()) }
    }

    fn list<T: DeserializeOwned>(&self, words: &[&str]) -> Result<Vec<T>> {
        let listed: Option<Vec<T>> = serde_json::from_str(&self.run(words)?)
            .map_err(|error| Error::failed(format!("`{}` listed no JSON: {error}", self.kind.program())))?;
        Ok(listed.unwrap_or_default())
    }

    /// A stranger's fork may have a branch of the same name.
    fn open_one(&self, branch: &str) -> Result<Option<Open>> {
        Ok(match self.kind {
            ForgeKind::GitHub => {
                let fields = "number,url,isDraft,isCrossRepository";
                let all: Vec<PullRequest> =
                    self.list(&["pr", "list", "--head", branch, "--state", "open", "--json", fields])?;
                let own = all.into_iter().find(|one| !one.is_cross_repository);
                own.map(|one| Open { number: one.number.to_string(), url: one.url, is_draft: one.is_draft })
            }
            ForgeKind::GitLab => {
                let all: Vec<MergeRequest> = self.list(&["mr", "list", "--source-branch", branch, "-F", "json"])?;
                let own = all.into_iter().find(|one| one.source_project_id == one.target_project_id);
                own.map(|one| Open { number: one.iid.to_string(), url: one.web_url, is_draft: one.draft })
            }
        })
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
        // An open one keeps the base that the user may have given it, unless it is now stacked.
        let is_stacked = base.is_some_and(|base| base.starts_with(BRANCH_PREFIX));
        let update = |words: &[&'_ str], flag| if is_stacked { with_base(words, flag) } else { self.run(words) };
        let printed = match (self.kind, &open) {
            (ForgeKind::GitHub, Some(open)) => {
                update(&["pr", "edit", &open.number, "--body-file", &body_file], "--base")
            }
            (ForgeKind::GitLab, Some(open)) => {
                update(&["mr", "update", &open.number, "--description", body, "--yes"], "--target-branch")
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
