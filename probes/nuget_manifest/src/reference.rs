//! A package that a file asks for, and NuGet's way of writing versions.

use codegenie_sdk::graph::{Dependency, Origin, Package, Source};

#[derive(Clone, Debug)]
pub struct Reference {
    pub name: String,
    pub specifier: Option<String>,
    /// The file whose set holds it, from the repository's root.
    pub file: String,
    /// None if another file declares it on that one's behalf.
    pub line: Option<u32>,
    /// The file that sets its version, if that is another, such as `Directory.Packages.props`.
    pub version_file: Option<String>,
    /// Whether it is there under every condition.
    pub is_certain: bool,
    /// Whether its version is the same under every condition.
    pub has_certain_version: bool,
}

impl Reference {
    /// Whether its name holds something that only MSBuild could fill in.
    pub fn has_unknown_name(&self) -> bool {
        self.name.contains(['$', '@', '%', '*', '&'])
    }

    /// What it declares. `file` is its file from the project's folder.
    pub fn dependency(&self, file: &str) -> Dependency {
        let mut dependency = Dependency::new(&self.name);
        dependency.specifier.clone_from(&self.specifier);
        dependency.file = Some(file.to_owned());
        dependency
    }

    /// Its package, if it names one exactly.
    pub fn package(&self, file: &str) -> Option<Package> {
        let version = exact_version(self.specifier.as_deref()?).filter(|_| !self.has_unknown_name())?;
        let mut origin = Origin::default();
        origin.file = Some(file.to_owned());
        origin.line = self.line;
        let mut package = Package::new(&self.name, version);
        package.source = Some(Source::Registry);
        package.direct = Some(true);
        package.origins.push(origin);
        Some(package)
    }
}

/// The version of `1.2` or `[1.2]`. The first is a lower bound, but NuGet takes the lowest that fits.
pub fn exact_version(specifier: &str) -> Option<&str> {
    let version = specifier.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(specifier).trim();
    let is_plain = version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+".contains(&byte));
    (is_plain && version.starts_with(|first: char| first.is_ascii_digit())).then_some(version)
}

/// The lowest version that `specifier` allows, spelled so that equal ones match, as `1.0` and `[1.0.0, )` do.
pub fn lower_bound(specifier: &str) -> String {
    let version = specifier.trim_start_matches(['[', '(']).split([',', ']', '+']).next().unwrap_or_default().trim();
    let (numbers, label) = version.split_once('-').unwrap_or((version, ""));
    let numbers: Vec<&str> = numbers.split('.').map(|number| number.trim_start_matches('0')).collect();
    format!("{}-{}", numbers.join(".").trim_end_matches('.'), label.to_ascii_lowercase())
}
