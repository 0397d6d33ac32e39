//! Turns the links that a publisher wrote into sources. Nothing is guessed from a name.

use codegenie_http::guard;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::manifest::{Code, Discovery, Kind, Source, Trust};
use crate::package::Researched;
use crate::public_url::without_secrets;

/// npm's short forms, and the hosts on which a repository is the first two parts of a path.
const FORGES: [(&str, &str); 3] = [("github", "github.com"), ("gitlab", "gitlab.com"), ("bitbucket", "bitbucket.org")];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Role {
    Homepage,
    Documentation,
    Repository,
    Issues,
    Changelog,
    ReleaseNotes,
}

/// A link, as it was written.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Link {
    pub(crate) role: Role,
    /// Its path in the registry's reply.
    pub(crate) field: String,
    pub(crate) written: String,
}

/// An error completes "the link …".
pub(crate) fn page(written: &str) -> Result<Url, &'static str> {
    let url = Url::parse(written).map_err(|_| "is no address")?;
    // A plain HTTP link is kept as it is, and never fetched.
    let mut secure = url.clone();
    if url.scheme() == "http" {
        secure.set_scheme("https").map_err(|()| "is no address")?;
    }
    guard::check(&secure).map(|()| without_secrets(url))
}

/// The HTTPS address of a repository, from any of the forms that git and npm take.
pub(crate) fn repository(written: &str) -> Result<Url, &'static str> {
    let written = written.trim_start_matches("git+");
    let whole = match written.split_once(':') {
        Some((_, rest)) if rest.starts_with("//") => written.to_owned(),
        Some(("gist", id)) => format!("https://gist.github.com/{id}"),
        Some((host, path)) => {
            let host = FORGES.iter().find(|(short, _)| *short == host).map_or(host, |(_, long)| long);
            format!("ssh://{host}/{path}")
        }
        None if written.split('/').next().is_some_and(|first| first.contains('.')) => format!("https://{written}"),
        None => format!("https://github.com/{written}"),
    };
    // People write `ssh://git@host:owner/repo`, where a port belongs.
    let mended = || whole.rsplit_once(':').and_then(|(start, path)| Url::parse(&format!("{start}/{path}")).ok());
    let url = Url::parse(&whole).ok().or_else(mended).ok_or("is no address")?;
    let host = url.host_str().ok_or("names no host")?.to_lowercase();
    let host = host.strip_prefix("www.").filter(|host| FORGES.iter().any(|(_, long)| long == host)).unwrap_or(&host);
    let port = url.port().filter(|_| url.scheme() == "https").map_or(String::new(), |port| format!(":{port}"));

    let parts: Vec<&str> =
        url.path().split('/').filter(|part| !part.is_empty()).take_while(|part| *part != "-").collect();
    let parts = match host {
        // GitLab has subgroups.
        "github.com" | "bitbucket.org" => parts.get(..2).ok_or("names no repository")?,
        _ => &parts[..],
    };
    page(&format!("https://{host}{port}/{}", parts.join("/").trim_end_matches(".git")))
}

/// Fills in the package's links from what the reply `from` holds.
pub(crate) fn add(package: &mut Researched, from: &str, links: &[Link]) {
    let source = |package: &Researched, role: &str, kind, url: &Url, supports, link: &Link| Source {
        discovered_from: Some(Discovery { source_id: from.to_owned(), field: link.field.clone() }),
        ..Source::new(package.source_id(role), kind, url.to_string(), &[supports])
    };
    let refuse = |package: &mut Researched, code, what, how| {
        package.warn(code, Some(from), format!("the link to its {what} {how}"))
    };

    for (role, name) in [
        (Role::Documentation, "documentation"),
        (Role::Homepage, "homepage"),
        (Role::Issues, "issues"),
        (Role::Changelog, "changelog"),
        (Role::ReleaseNotes, "releaseNotes"),
    ] {
        let Some(link) = links.iter().find(|link| link.role == role) else { continue };
        let url = match page(&link.written) {
            Ok(url) => url,
            Err(how) => {
                if role == Role::Documentation {
                    refuse(package, Code::DocumentationNotFound, name, how);
                }
                continue;
            }
        };
        let metadata = &mut package.record.metadata;
        *match role {
            Role::Documentation => &mut metadata.documentation_url,
            Role::Homepage => &mut metadata.homepage_url,
            Role::Changelog => &mut metadata.changelog_url,
            Role::ReleaseNotes => &mut metadata.release_notes_url,
            Role::Issues | Role::Repository => &mut metadata.issues_url,
        } = Some(url.to_string());
        match package.sources.iter_mut().find(|known| known.url == url.as_str()) {
            Some(known) => known.supports.push(name),
            None => package.sources.push(source(package, name, Kind::OfficialDocumentation, &url, name, link)),
        }
    }

    let mut repositories: Vec<Source> = Vec::new();
    for link in links.iter().filter(|link| link.role == Role::Repository) {
        match repository(&link.written) {
            Ok(url) if repositories.iter().any(|known| known.url.eq_ignore_ascii_case(url.as_str())) => {}
            Ok(url) => {
                let role = if repositories.is_empty() {
                    "repository".to_owned()
                } else {
                    format!("repository:{}", repositories.len() + 1)
                };
                repositories.push(source(package, &role, Kind::SourceRepository, &url, "repository", link));
            }
            Err(how) => refuse(package, Code::RepositoryNotFound, "repository", how),
        }
    }
    let ids: Vec<String> = repositories.iter().map(|one| one.id.clone()).collect();
    match &mut repositories[..] {
        [] => {}
        [only] => package.record.metadata.repository_url = Some(only.url.clone()),
        several => {
            for one in several {
                one.conflicts_with = ids.iter().filter(|id| **id != one.id).cloned().collect();
                one.trust = Trust::Unknown;
            }
            package.warn(
                Code::SourceConflict,
                Some(&ids[0]),
                format!("the publisher names {} different repositories", ids.len()),
            );
        }
    }
    package.sources.extend(repositories);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_a_repository_gives_one_address() {
        let forms = "acme/web github:acme/web github:acme/web#main git://github.com/acme/web.git git@github.com:acme/web.git \
                     git+ssh://git@github.com/acme/web.git git+ssh://git@github.com:acme/web.git github.com/acme/web \
                     git+https://user:secret@github.com/acme/web.git http://www.GitHub.com/acme/web/tree/main/packages/a";
        for form in forms.split(' ') {
            assert_eq!(repository(form).map(String::from).as_deref(), Ok("https://github.com/acme/web"), "{form}");
        }
        assert_eq!(repository("gitlab:a/b/c/-/tree/main").unwrap().as_str(), "https://gitlab.com/a/b/c");
        for form in ["web", "https://github.com/acme", "file:///srv/web", "git@localhost:a/b", "git://10.0.0.1/a/b"] {
            assert!(repository(form).is_err(), "{form}");
        }
    }

    #[test]
    fn a_plain_http_page_is_a_link_unless_its_host_is_private() {
        assert_eq!(page("http://a.example.test/docs").unwrap().as_str(), "http://a.example.test/docs");
        for link in ["http://localhost/", "http://me:pw@a.example.test/", "ftp://a.example.test/"] {
            assert!(page(link).is_err(), "{link}");
        }
    }

    #[test]
    fn a_signed_link_loses_its_query() {
        assert_eq!(page("https://a.example.test/?X-Amz-Signature=1&a=2").unwrap().as_str(), "https://a.example.test/");
        assert_eq!(page("https://a.example.test/?page=2#top").unwrap().as_str(), "https://a.example.test/?page=2#top");
    }
}
