//! One place that packages come from, and whether it is a given registry.

use codegenie_base::marks::MARK;
use url::Url;

use crate::public_url::{is_token, without_secrets};

const ARCHIVES: [&str; 8] = [".tgz", ".gz", ".bz2", ".xz", ".tar", ".zip", ".whl", ".egg"];
/// An index is the same with or without this end.
const INDEX_ENDS: [&str; 2] = ["simple", "+simple"];
/// The public Python index files each upload under its BLAKE2b-256, cut into folders of these lengths.
const DIGEST_FOLDERS: [usize; 3] = [2, 2, 60];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    /// A registry, a folder of packages or one package's file, as `file` writes it.
    Named { address: String, file: String },
    /// It can't be told, for this reason.
    Unknown(String),
}

/// The host, and the port unless it is the scheme's own. A move to HTTPS leaves it the same server.
fn server(url: &Url) -> Option<(&str, Option<u16>)> {
    Some((url.host_str()?, url.port()))
}

fn folders(url: &Url) -> Vec<&str> {
    let mut parts: Vec<&str> = url.path().split('/').filter(|part| !part.is_empty()).collect();
    parts.pop_if(|last| INDEX_ENDS.contains(last));
    parts
}

fn is_file(url: &Url) -> bool {
    // GitHub's registry gives its tarballs no ending.
    ARCHIVES.iter().any(|end| url.path().ends_with(end)) || url.path().starts_with("/download/@")
}

/// Whether gather took a token out of this part of a path, or the installer fills one in.
fn is_blank(part: &str) -> bool {
    let part = percent_encoding::percent_decode_str(part).decode_utf8_lossy();
    part.starts_with(MARK) || part.starts_with('$')
}

impl Place {
    pub(crate) fn at(address: &str, file: &str) -> Self {
        Self::Named { address: address.to_owned(), file: file.to_owned() }
    }

    pub(crate) fn address(&self) -> Option<&str> {
        match self {
            Self::Named { address, .. } => Some(address),
            Self::Unknown(_) => None,
        }
    }

    fn url(&self) -> Option<Url> {
        let (scheme, rest) = self.address()?.split_once("://")?;
        // A mark in place of credentials would not parse.
        let authority = rest.split('/').next()?;
        let rest = &rest[authority.rfind('@').map_or(0, |at| at + 1)..];
        Url::parse(&format!("{scheme}://{rest}")).ok().filter(Url::has_host)
    }

    pub(crate) fn is_on_server_of(&self, registry: &Url) -> bool {
        self.url().is_some_and(|own| server(&own) == server(registry))
    }

    /// One server may hold many registries, so paths must agree. Only its files may lie anywhere on it.
    pub(crate) fn is_at(&self, registry: &str) -> bool {
        let Some((own, registry)) = self.url().zip(Url::parse(registry).ok()) else { return false };
        let own_folders = folders(&own);
        let other_folders = folders(&registry);
        let agree = |(own, other): (&&str, &&str)| own == other || (is_blank(own) && is_token(other));
        let is_same_path =
            own_folders.len() == other_folders.len() && own_folders.iter().zip(&other_folders).all(agree);
        server(&own) == server(&registry) && (is_file(&own) || is_same_path)
    }

    /// Whether it is a file as the public index lays them out, there or on a mirror.
    pub(crate) fn is_public_python_file(&self) -> bool {
        let Some(url) = self.url() else { return false };
        let [.., "packages", first, second, rest, _file] = folders(&url)[..] else { return false };
        let is_digest =
            |(part, length): (&str, usize)| part.len() == length && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        [first, second, rest].into_iter().zip(DIGEST_FOLDERS).all(is_digest)
    }

    /// Why no registry is asked, and the way out. `flag` names the registry.
    pub(crate) fn warning(&self, flag: &str) -> String {
        match (self, self.url()) {
            (Self::Unknown(reason), _) => format!("no registry is asked, since {reason}"),
            (Self::Named { file, .. }, None) => {
                format!(
                    "no registry is asked, since `{file}` may take it from a folder, or an address that is not spelt out"
                )
            }
            (Self::Named { file, .. }, Some(url)) => format!(
                "no registry is asked, since `{file}` may take it from {}; name that registry with `{flag} URL`, \
                 or pass `--mirror-of URL` if yours serves the same packages",
                shown(url)
            ),
        }
    }
}

/// Only the server of a file, so that one warning stands for all its packages.
fn shown(url: Url) -> String {
    let url = without_secrets(url);
    let parts = url.path().split('/').filter(|part| !part.is_empty() && !is_file(&url));
    let path: String =
        parts.map(|part| if is_blank(part) || is_token(part) { "/…".to_owned() } else { format!("/{part}") }).collect();
    format!("{}{path}", &url[..url::Position::BeforePath])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_must_have_the_path_of_the_registry_and_a_file_only_its_server() {
        let registry = "https://a.example.test/team/Zx81Kq0PwLm3Tt7v/simple/";
        for (address, expected) in [
            ("http://A.example.test/team/Zx81Kq0PwLm3Tt7v", true),
            ("https://a.example.test:443/team/<REDACTED:withheld>/simple", true),
            ("https://<REDACTED:password>@a.example.test/team/${TOKEN}/simple", true),
            ("https://a.example.test/files/x-1.0.tar.gz#sha256=0", true),
            ("https://a.example.test/${TEAM}/${TOKEN}/simple", false),
            ("https://a.example.test/team/simple", false),
            ("https://a.example.test:8443/files/x-1.0.tar.gz", false),
            ("https://a.example.test.b.test/files/x-1.0.tar.gz", false),
            ("${INDEX}", false),
            ("./wheels", false),
        ] {
            assert_eq!(Place::at(address, "f").is_at(registry), expected, "{address}");
        }
    }

    #[test]
    fn a_warning_holds_no_token() {
        let warning = Place::at("https://me:pw@a.example.test/Zx81Kq0PwLm3Tt7v/simple?k=1", "f").warning("--flag");
        assert!(warning.contains("from https://a.example.test/…/simple;"), "{warning}");
    }
}
