//! Gradle's names for libraries, versions and configurations.

/// A name or version is copied wherever it is used, so a cap keeps the graph linear.
pub(crate) const MAX_PART: usize = 256;

/// A library, and the version that is asked of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Coordinate {
    /// `group:artifact`.
    pub(crate) name: String,
    pub(crate) version: Version,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version {
    pub(crate) written: Option<String>,
    pub(crate) exact: Option<String>,
}

/// A plugin, by its id.
#[derive(Debug)]
pub(crate) struct Plugin {
    pub(crate) id: String,
    pub(crate) version: Option<String>,
}

impl Coordinate {
    pub(crate) fn new(group: &str, artifact: &str, version: Version) -> Option<Self> {
        (is_part(group) && is_part(artifact)).then(|| Self { name: [group, ":", artifact].concat(), version })
    }

    /// `group:artifact[:version[:classifier]][@extension]`.
    pub(crate) fn parse(notation: &str) -> Option<Self> {
        let mut parts = notation.split_once('@').map_or(notation, |(before, _)| before).split(':');
        Self::new(parts.next()?, parts.next()?, Version::first_exact(parts.next())?)
    }
}

impl Version {
    /// Of constraints given strongest first. `STRICT!!PREFERRED` is two. None if one is too long.
    pub(crate) fn first_exact<'a>(constraints: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let constraints: Vec<&str> = constraints.into_iter().filter(|constraint| !constraint.is_empty()).collect();
        let exact = constraints.iter().flat_map(|constraint| constraint.split("!!")).find_map(exact);
        let version =
            Self { written: constraints.first().map(|&first| first.to_owned()), exact: exact.map(str::to_owned) };
        constraints.iter().all(|constraint| constraint.len() <= MAX_PART).then_some(version)
    }
}

fn exact(constraint: &str) -> Option<&str> {
    let constraint = constraint.trim();
    let version = constraint.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(constraint);
    (is_part(version) && !version.ends_with('+') && !version.starts_with("latest.")).then_some(version)
}

pub(crate) fn is_part(text: &str) -> bool {
    (1..=MAX_PART).contains(&text.len()) && text.chars().all(|one| one.is_alphanumeric() || "._-+~".contains(one))
}

/// Whether "test" is a word of its name, as in `debugUnitTestRuntimeClasspath` and not in `latestApi`.
pub(crate) fn is_for_tests(configuration: &str) -> bool {
    let bytes = configuration.as_bytes();
    bytes.windows(4).enumerate().any(|(at, word)| {
        let starts_word = word == b"Test" || (word == b"test" && (at == 0 || !bytes[at - 1].is_ascii_alphabetic()));
        starts_word && !bytes.get(at + 4).is_some_and(u8::is_ascii_lowercase)
    })
}
