//! Package URLs, from and to names as OSV writes them.
//!
//! Both ways go through the type `generic`. The library's rules for other types would change the
//! case of a Go module's path, and refuse names that lockfiles really have.

use std::str::FromStr;
use std::sync::Arc;

use packageurl::PackageUrl;

use crate::ecosystem::Ecosystem;
use crate::ecosystems::Ecosystems;

const GENERIC: &str = "generic";

/// What a purl names.
#[derive(Debug)]
pub struct Purl {
    /// By its type.
    pub ecosystem: Arc<Ecosystem>,
    /// With its namespace, unless that is only a distribution's name.
    pub name: String,
    /// The version, if it has one.
    pub version: Option<String>,
}

impl Ecosystem {
    /// That of what no package manager knows.
    pub fn generic() -> Self {
        Self { name: GENERIC.to_owned(), ..Self::default() }
    }

    /// The purl of a package, with at most one qualifier. None for an empty name.
    pub fn purl(&self, name: &str, version: Option<&str>, qualifier: Option<(&str, &str)>) -> Option<String> {
        let name = self.canonical(name);
        let (namespace, last) = name.rsplit_once(self.separator()).unwrap_or(("", &name));
        let mut purl = PackageUrl::new(GENERIC, last).ok()?;
        if !namespace.is_empty() {
            purl.with_namespace(namespace).ok()?;
        }
        if let Some(version) = version.filter(|version| !version.is_empty()) {
            purl.with_version(version).ok()?;
        }
        if let Some((key, value)) = qualifier {
            purl.add_qualifier(key, value).ok()?;
        }
        let text = purl.to_string().replacen(GENERIC, &self.name, 1);
        // The library leaves these two bare in a version, where the specification escapes them.
        let (head, tail) = text.split_at(text.find('@').unwrap_or(text.len()));
        Some(head.to_owned() + &tail.replace('/', "%2F").replace('!', "%21"))
    }

    fn separator(&self) -> char {
        self.namespace_separator.unwrap_or('/')
    }
}

impl Ecosystems {
    /// Reads `pkg:type/namespace/name@version`.
    pub fn parse_purl(&self, text: &str) -> Option<Purl> {
        let (kind, rest) = text.strip_prefix("pkg:")?.trim_start_matches('/').split_once('/')?;
        // People leave the `@` of an npm scope unescaped.
        let purl = PackageUrl::from_str(&format!("pkg:{GENERIC}/{rest}").replace("/@", "/%40")).ok()?;
        let ecosystem = self.named(&kind.to_lowercase());
        let is_system = ecosystem.is_system() || purl.qualifiers().contains_key("distro");
        let name = match purl.namespace().filter(|_| !is_system) {
            Some(namespace) => format!("{namespace}{}{}", ecosystem.separator(), purl.name()),
            None => purl.name().to_owned(),
        };
        Some(Purl { ecosystem, name, version: purl.version().map(str::to_owned) })
    }
}

#[cfg(test)]
mod tests {
    use crate::ecosystems::tests::built_in;

    #[test]
    fn a_name_survives_the_way_there_and_back() {
        let ecosystems = built_in();
        for (kind, name, version, purl) in [
            ("npm", "@Scope/name", "1.0.0+a", "pkg:npm/%40Scope/name@1.0.0%2Ba"),
            ("npm", "a", "github:b/c", "pkg:npm/a@github:b%2Fc"),
            ("pypi", "a-b", "1!2", "pkg:pypi/a-b@1%212"),
            ("golang", "github.com/BurntSushi/toml/v2", "v2.0.0", "pkg:golang/github.com/BurntSushi/toml/v2@v2.0.0"),
            ("maven", "org.example:core", "1.0", "pkg:maven/org.example/core@1.0"),
            ("composer", "vendor/name", "1.0", "pkg:composer/vendor/name@1.0"),
            ("made-up", "generic", "1", "pkg:made-up/generic@1"),
        ] {
            assert_eq!(ecosystems.named(kind).purl(name, Some(version), None).unwrap(), purl);
            let parsed = ecosystems.parse_purl(purl).unwrap();
            assert_eq!(
                (&*parsed.ecosystem.name, &*parsed.name, parsed.version.as_deref()),
                (kind, name, Some(version))
            );
        }
    }

    #[test]
    fn a_distribution_is_no_part_of_a_name_and_a_bare_scope_is() {
        let name = |purl| built_in().parse_purl(purl).unwrap().name;
        assert_eq!(name("pkg:apk/alpine/zlib@1?arch=x86_64"), "zlib");
        assert_eq!(name("pkg:npm/@scope/name"), "@scope/name");
    }
}
