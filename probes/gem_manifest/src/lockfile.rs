//! Reads `Gemfile.lock`: sections at the margin, and lines whose indentation says what they are.

use codegenie_probe_common::FastMap;
use codegenie_sdk::{Refusal, RefusalKind, text};

// Each of these is copied for every spec or edge that refers to it, so the caps keep the graph linear.
const MAX_ADDRESS: usize = 2048;
pub(crate) const MAX_WORD: usize = 256;
const MAX_BUILDS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Lockfile<'a> {
    pub(crate) sources: Vec<Source<'a>>,
    pub(crate) specs: Vec<Spec<'a>>,
    /// `DEPENDENCIES`, if the file has that section.
    pub(crate) declared: Option<Vec<Requirement<'a>>>,
    /// By name and build.
    checksums: FastMap<(&'a str, &'a str), &'a str>,
    /// Places in `specs`.
    by_name: FastMap<&'a str, Vec<usize>>,
}

#[derive(Debug)]
pub(crate) struct Source<'a> {
    pub(crate) kind: SourceKind,
    pub(crate) remotes: Vec<&'a str>,
    pub(crate) revision: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SourceKind {
    Registry,
    Git,
    Folder,
    /// Only a Bundler plugin knows what its specs are.
    Plugin,
}

/// One build of a gem.
#[derive(Debug)]
pub(crate) struct Spec<'a> {
    pub(crate) name: &'a str,
    /// The version, then the platform if there is one: `1.2.0-arm64-darwin`.
    pub(crate) build: &'a str,
    pub(crate) line: u32,
    /// A place in [`Lockfile::sources`].
    source: usize,
    pub(crate) needs: Vec<Requirement<'a>>,
}

#[derive(Debug)]
pub(crate) struct Requirement<'a> {
    pub(crate) name: &'a str,
    pub(crate) specifier: Option<&'a str>,
    /// Whether the Gemfile gives it a source of its own.
    pub(crate) has_own_source: bool,
}

#[derive(Clone, Copy)]
enum Section {
    Source,
    Dependencies,
    Checksums,
    Other,
}

pub(crate) fn parse(text: &str) -> Result<Lockfile<'_>, Refusal> {
    if let Some(line) = text::merge_marker(text) {
        return Err(Refusal::malformed(line, "it is not a lockfile").or_merge_conflict(text));
    }
    let mut lock = Lockfile::default();
    let mut section = None;
    for (number, line) in (1..).zip(text.lines()) {
        let content = line.trim();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let indent = line.bytes().take_while(|byte| *byte == b' ').count();
        let understood = match (section, indent) {
            (_, 0) => {
                section = lock.open(content);
                section.map(drop)
            }
            (Some(Section::Source), 2) => lock.add_option(content),
            (Some(Section::Source), 4) => lock.add_spec(content, number),
            (Some(Section::Source), 6) => lock.add_need(content),
            (Some(Section::Dependencies), 2) => lock.add_declared(content),
            (Some(Section::Checksums), 2) => lock.add_checksum(content),
            (Some(Section::Other), _) => Some(()),
            _ => None,
        };
        understood.ok_or_else(|| Refusal::malformed(number, "Bundler writes no such line here"))?;
    }
    if lock.sources.is_empty() && lock.declared.is_none() {
        return Err(Refusal::malformed(1, "it has neither a source nor `DEPENDENCIES`"));
    }
    if let Some(line) = lock.by_name.values().filter_map(|builds| Some(lock.specs[*builds.get(MAX_BUILDS)?].line)).min()
    {
        let message = format!("it lists one gem more than {MAX_BUILDS} times");
        return Err(Refusal { line: Some(line), ..Refusal::new(RefusalKind::SizeCapExceeded, message) });
    }
    Ok(lock)
}

impl<'a> Lockfile<'a> {
    fn open(&mut self, heading: &str) -> Option<Section> {
        let kind = match heading {
            "GEM" => SourceKind::Registry,
            "GIT" => SourceKind::Git,
            "PATH" => SourceKind::Folder,
            "PLUGIN SOURCE" | "SVN" => SourceKind::Plugin,
            "CHECKSUMS" => return Some(Section::Checksums),
            "DEPENDENCIES" => {
                self.declared.get_or_insert_default();
                return Some(Section::Dependencies);
            }
            // Bundler skips the sections of later releases too.
            _ => {
                return heading
                    .bytes()
                    .all(|byte| byte.is_ascii_uppercase() || b" _".contains(&byte))
                    .then_some(Section::Other);
            }
        };
        self.sources.push(Source { kind, remotes: Vec::new(), revision: None });
        Some(Section::Source)
    }

    fn add_option(&mut self, content: &'a str) -> Option<()> {
        let source = self.sources.last_mut()?;
        let (key, value) = content.split_once(':').filter(|_| content.len() <= MAX_ADDRESS)?;
        match key {
            "remote" => source.remotes.push(value.trim()),
            "revision" => source.revision = Some(value.trim()),
            _ => {}
        }
        Some(())
    }

    fn add_spec(&mut self, content: &'a str, line: u32) -> Option<()> {
        let Requirement { name, specifier, .. } = requirement(content)?;
        let build =
            specifier.filter(|build| is_word(build) && build.starts_with(|first: char| first.is_ascii_digit()))?;
        self.by_name.entry(name).or_default().push(self.specs.len());
        self.specs.push(Spec { name, build, line, source: self.sources.len().checked_sub(1)?, needs: Vec::new() });
        Some(())
    }

    fn add_need(&mut self, content: &'a str) -> Option<()> {
        let spec = self.specs.last_mut().filter(|spec| spec.source + 1 == self.sources.len())?;
        spec.needs.push(requirement(content)?);
        Some(())
    }

    fn add_declared(&mut self, content: &'a str) -> Option<()> {
        self.declared.as_mut()?.push(requirement(content)?);
        Some(())
    }

    fn add_checksum(&mut self, content: &'a str) -> Option<()> {
        let (name, rest) = content.split_once(" (")?;
        let (build, checksums) = rest.split_once(')')?;
        let mut checksums = checksums.split(',').map(str::trim).filter(|checksum| !checksum.is_empty());
        if let Some(checksum) = checksums.clone().find(|one| one.starts_with("sha256=")).or_else(|| checksums.next()) {
            self.checksums.insert((name, build), checksum);
        }
        Some(())
    }

    pub(crate) fn source_of(&self, spec: &Spec) -> &Source<'a> {
        &self.sources[spec.source]
    }

    /// `ALGORITHM=DIGEST`.
    pub(crate) fn checksum_of(&self, spec: &Spec<'a>) -> Option<&'a str> {
        self.checksums.get(&(spec.name, spec.build)).copied()
    }

    pub(crate) fn specs_named(&self, name: &str) -> impl Iterator<Item = &Spec<'a>> {
        self.by_name.get(name).into_iter().flatten().map(|&place| &self.specs[place])
    }

    /// The folder that a spec is taken from, as written.
    pub(crate) fn folder_of(&self, spec: &Spec) -> Option<&'a str> {
        let source = self.source_of(spec);
        (source.kind == SourceKind::Folder).then(|| source.remotes.first().copied().unwrap_or("."))
    }

    pub(crate) fn folder_specs(&self) -> impl Iterator<Item = (&'a str, &Spec<'a>)> {
        self.specs.iter().filter_map(|spec| Some((self.folder_of(spec)?, spec)))
    }

    /// The first sign that the file doesn't list all that would be installed, with its line.
    pub(crate) fn gap(&self) -> Option<(Option<u32>, String)> {
        if self.declared.is_none() {
            return Some((None, "`DEPENDENCIES` is missing, as if the file were cut short".to_owned()));
        }
        self.specs.iter().find_map(|spec| {
            if self.source_of(spec).kind == SourceKind::Plugin {
                return Some((Some(spec.line), format!("{} comes from a source that only a plugin knows", spec.name)));
            }
            // Bundler never locks itself.
            let missing =
                spec.needs.iter().find(|need| need.name != "bundler" && !self.by_name.contains_key(need.name))?;
            Some((Some(spec.line), format!("{} needs {}, which is not listed", spec.name, missing.name)))
        })
    }
}

impl<'a> Spec<'a> {
    /// RubyGems writes a version's own `-` as `.pre.`, so the first one starts the platform.
    pub(crate) fn version(&self) -> &'a str {
        self.build.split_once('-').map_or(self.build, |(version, _)| version)
    }
}

/// `name`, `name (~> 1.0, >= 1.0.2)`, or either with a final `!`.
fn requirement(content: &str) -> Option<Requirement<'_>> {
    let plain = content.strip_suffix('!').unwrap_or(content);
    let (name, specifier) = match plain.split_once(' ') {
        Some((name, rest)) => (name, Some(rest.strip_prefix('(')?.strip_suffix(')')?)),
        None => (plain, None),
    };
    let is_valid = is_word(name) && specifier.is_none_or(|specifier| specifier.len() <= MAX_WORD);
    is_valid.then_some(Requirement { name, specifier, has_own_source: plain.len() < content.len() })
}

fn is_word(text: &str) -> bool {
    (1..=MAX_WORD).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+".contains(&byte))
}
