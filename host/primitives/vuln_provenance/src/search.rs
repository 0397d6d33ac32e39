//! Judges the entries of many inventories against one question. Each is judged once, whichever repositories have it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_document::{Document, Ecosystem, Ecosystems, RepoIdentity, SCHEMA_VERSION, Snapshot, loosest_spelling};

use crate::asked::{Asked, left_open, locked_at, require_records};
use crate::deployed::ECOSYSTEM as IMAGES;
use crate::evidence::Evidence;
use crate::image_doubts;
use crate::inventory::{BlindSpot, Entry, Reach};
use crate::osv::{Advisories, Match, Scope};
use crate::outcome::{Cause, Doubt};
use crate::question::{advisory_id, may_be_affected, may_be_asked};
use crate::stand_ins::StandIn;
use crate::subject::Subject;

const NO_SYSTEM_PACKAGES: &str = "the system packages of images are not known; `why --sbom` can judge one image";

/// The last word of a name, loosely spelt, less a major version such as `/v4`. Every way to ask for a package holds this word, unless it has a `*`.
pub fn search_key(name: &str) -> String {
    let is_major = |word: &String| word.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    words(name).reduce(|before, word| if is_major(&word) { before } else { word }).unwrap_or_default()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|one: char| !one.is_alphanumeric() && !"-_.".contains(one));
    words.map(loosest_spelling).filter(|word| !word.is_empty())
}

/// What is asked of many repositories. It means what it does to [`why`](crate::why).
pub struct Question<'a> {
    asked: Option<&'a str>,
    advisories: Option<&'a Path>,
    ecosystems: Arc<Ecosystems>,
}

/// What a [`Question`] comes to.
pub struct Verdicts {
    /// For each entry; none if it makes no difference which repositories have it.
    pub entries: Vec<Option<Verdict>>,
    /// For each blind spot, whether it could hide what is asked about.
    pub blind_spots: Vec<bool>,
    /// Those that hold for every repository.
    pub doubts: Vec<Doubt>,
    /// What else to know.
    pub warnings: Vec<String>,
    /// The entries that have the name at any version, or are spelt alike.
    pub similar: Vec<String>,
}

/// What one entry is to a question.
pub struct Verdict {
    /// Whether it is what is asked about.
    pub is_found: bool,
    /// The advisories that affect it.
    pub advisories: Vec<Match>,
    /// Why it may be what is asked about.
    pub doubts: BTreeSet<Doubt>,
    naming: Naming,
    /// For a module, the length of its name.
    depth: Option<usize>,
}

/// How the question names an entry. In one repository, only the best way counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Plainly,
    AsImage,
    Loosely,
    /// It doesn't, but the image could be the same.
    Perhaps,
}

impl<'a> Question<'a> {
    /// About a package, or the id of one of the OSV records at `advisories`. With neither, about all of those.
    pub fn new(asked: Option<&'a str>, advisories: Option<&'a Path>, ecosystems: Arc<Ecosystems>) -> Result<Self> {
        let asked = asked.map(str::trim);
        if asked.map_or(advisories.is_none(), str::is_empty) {
            return Err(Error::usage("a package or advisories must be named"));
        }
        asked.iter().try_for_each(|word| require_records(word, advisories.is_some()))?;
        Ok(Self { asked, advisories, ecosystems })
    }

    /// The [`search_key`] of every entry and blind spot that could matter; none if any could.
    pub fn search_keys(&self) -> Option<BTreeSet<String>> {
        let text = self.asked.filter(|_| self.advisories.is_none())?;
        let name = Asked::name_in(text, &self.ecosystems);
        (!name.contains('*')).then(|| words(text).chain(words(&name)).chain([String::new()]).collect())
    }

    /// Judges those that [`Self::search_keys`] leads to.
    pub fn judge(&self, entries: &[Entry], blind_spots: &[BlindSpot]) -> Result<Verdicts> {
        let mut ecosystems: HashMap<String, Arc<Ecosystem>> = HashMap::new();
        let mut named =
            |name: &String| Arc::clone(ecosystems.entry(name.clone()).or_insert_with(|| self.ecosystems.named(name)));
        let subjects: Vec<Subject> =
            entries.iter().map(|one| Subject::new(named(&one.ecosystem), &one.name, one.version.as_deref())).collect();
        let stand_ins = blind_spots.iter().filter_map(|spot| self.stand_in(spot));

        let nothing = Snapshot::new(empty_document(), BTreeMap::new(), Arc::clone(&self.ecosystems))?;
        let mut evidence = Evidence::new(&nothing, None, None)?;
        evidence.subjects.extend(subjects.iter().cloned());
        evidence.ecosystems.extend(ecosystems.into_values());
        evidence.stand_ins.extend(stand_ins);

        let advisories = self.advisories.map(|path| Advisories::read(path, &evidence, self.asked)).transpose()?;
        let mut warnings = Vec::new();
        let id = advisory_id(self.asked, advisories.as_ref(), &mut warnings)?;
        let package = self.asked.filter(|_| id.is_none());
        let (asked, in_notation) = package.map(|text| Asked::readings(text, &evidence)).transpose()?.unzip();
        if let Some((all, asked)) =
            advisories.as_ref().zip(asked.as_ref()).filter(|(_, asked)| asked.any_version(&evidence).is_empty())
        {
            warnings.push(format!(
                "`{asked}` is taken for a package, since no record in `{}` has that id",
                all.path.display()
            ));
        }
        let judge = Judge { evidence, asked, in_notation: in_notation.flatten(), advisories, id };

        let mut verdicts: Vec<_> = entries.iter().zip(&subjects).map(|(entry, one)| judge.entry(entry, one)).collect();
        // A module at another version still takes an import path from the modules above it.
        let has_modules = subjects.iter().any(|one| judge.readings().any(|asked| asked.is_in(&one.name)));
        for verdict in &mut verdicts {
            verdict.take_if(|one| !one.is_found && one.doubts.is_empty() && !has_modules);
        }
        Ok(Verdicts {
            entries: verdicts,
            blind_spots: blind_spots.iter().map(|spot| judge.could_hide(self, spot)).collect(),
            doubts: judge.doubts(),
            warnings,
            similar: judge.similar(),
        })
    }

    fn stand_in(&self, BlindSpot { reach, doubt }: &BlindSpot) -> Option<StandIn> {
        let Reach::Package(Entry { ecosystem, name, version, .. }) = reach else { return None };
        let ecosystem = self.ecosystems.named(ecosystem);
        Some(StandIn { ecosystem, name: name.clone(), version: version.clone(), doubt: doubt.clone() })
    }
}

impl Verdict {
    /// Keeps, of what one repository has, the uses that the question means there. `of` gives each one's project.
    pub fn narrow<'v, T>(uses: &mut Vec<T>, of: impl Fn(&T) -> (i64, &'v Self)) {
        let best = uses.iter().map(|one| of(one).1.naming).min();
        let mut deepest: HashMap<i64, Option<usize>> = HashMap::new();
        for (project, verdict) in uses.iter().map(&of) {
            let known = deepest.entry(project).or_default();
            *known = verdict.depth.max(*known);
        }
        let is_found = uses.iter().any(|one| of(one).1.is_found);
        uses.retain(|one| match of(one) {
            (_, Self { naming: Naming::Perhaps, .. }) => !is_found,
            (project, Self { naming, depth, .. }) => {
                Some(*naming) == best && (depth.is_none() || *depth == deepest[&project])
            }
        });
    }

    fn new(naming: Naming) -> Self {
        Self { is_found: false, advisories: Vec::new(), doubts: BTreeSet::new(), naming, depth: None }
    }
}

struct Judge<'a> {
    /// Of no repository, with the packages of all.
    evidence: Evidence<'a>,
    asked: Option<Asked>,
    in_notation: Option<Asked>,
    advisories: Option<Advisories>,
    id: Option<&'a str>,
}

impl Judge<'_> {
    fn readings(&self) -> impl Iterator<Item = &Asked> {
        self.asked.iter().chain(&self.in_notation)
    }

    fn entry(&self, entry: &Entry, subject: &Subject) -> Option<Verdict> {
        let mut verdict = match &self.asked {
            Some(asked) => self.by_name(asked, entry, subject)?,
            None if entry.alias.is_some() => return None,
            None => Verdict { is_found: true, ..Verdict::new(Naming::Plainly) },
        };
        if let Some(all) = self.advisories.as_ref().filter(|_| verdict.is_found) {
            verdict.advisories = all.affecting(&self.evidence, subject, self.id, &mut verdict.doubts);
            verdict.is_found = !verdict.advisories.is_empty();
        }
        Some(verdict)
    }

    fn by_name(&self, asked: &Asked, entry: &Entry, subject: &Subject) -> Option<Verdict> {
        let in_notation = || {
            // What follows the colon after an image's name is its tag, and no range.
            let has_tag = subject.is_image() && asked.may_be_image(&subject.name, None);
            let verdict = by_reading(self.in_notation.as_ref().filter(|_| !has_tag)?, entry, subject)?;
            Some(Verdict { naming: Naming::Loosely, ..verdict })
        };
        // OSV has no records for images.
        let as_other_image = || respelt_image(asked, subject).filter(|_| self.advisories.is_none());
        by_reading(asked, entry, subject).or_else(in_notation).or_else(as_other_image)
    }

    fn is_asked(&self, ecosystem: &Ecosystem) -> bool {
        match &self.asked {
            Some(asked) => asked.could_be_of(ecosystem),
            None => self.advisories.as_ref().is_some_and(|all| all.concern(ecosystem)),
        }
    }

    fn could_hide(&self, question: &Question<'_>, spot: &BlindSpot) -> bool {
        let images = || question.ecosystems.named(IMAGES);
        let of_image = || self.asked.as_ref().filter(|asked| self.advisories.is_none() && asked.could_be_of(&images()));
        match &spot.reach {
            Reach::Anything => true,
            Reach::Ecosystem(name) => self.is_asked(&question.ecosystems.named(name)),
            Reach::Package(_) => question.stand_in(spot).is_some_and(|one| {
                let is_wanted = self.asked.is_none() || self.readings().any(|asked| may_be_asked(&one, asked));
                let is_affected = |all| may_be_affected(&one, &self.evidence, all, self.id);
                is_wanted && self.is_asked(&one.ecosystem) && self.advisories.as_ref().is_none_or(is_affected)
            }),
            Reach::AskedImage => of_image().is_some_and(|asked| asked.is_of(IMAGES)),
            Reach::ImageLike(written) => of_image().is_some_and(|asked| image_doubts::may_be(written, asked)),
        }
    }

    fn similar(&self) -> Vec<String> {
        if self.advisories.is_some() {
            return Vec::new();
        }
        let near = |asked: &Asked| [asked.any_version(&self.evidence), asked.similar(&self.evidence)];
        let subjects: BTreeSet<&Subject> = self.readings().flat_map(near).flatten().collect();
        subjects.into_iter().map(Subject::to_string).collect()
    }

    fn doubts(&self) -> Vec<Doubt> {
        let is_named = |name: &str| self.readings().any(|asked| asked.could_name(name));
        let (scope, is_of_system) = match (&self.asked, self.id) {
            (Some(asked), _) => (Scope::Naming(&is_named), asked.is_system()),
            (None, id) => {
                let has_system_packages = self.advisories.as_ref().is_some_and(|all| all.has_system_packages);
                (if id.is_some() { Scope::Called } else { Scope::All }, has_system_packages)
            }
        };
        let unused = self.advisories.iter().flat_map(|all| all.unused(&scope));
        unused.chain(is_of_system.then(|| Doubt::new(Cause::SbomMissing, NO_SYSTEM_PACKAGES))).collect()
    }
}

/// None unless `asked` names it.
fn by_reading(asked: &Asked, entry: &Entry, subject: &Subject) -> Option<Verdict> {
    let is_module = !subject.ecosystem.tooling && (asked.is_spelt(&subject.name) || asked.is_in(&subject.name));
    let naming = match &entry.alias {
        _ if !asked.could_be_of(&subject.ecosystem) => return None,
        Some(alias) => asked.is_spelt(alias).then_some(Naming::Plainly)?,
        None if asked.names(subject) && subject.is_image() && asked.prefers_packages() => Naming::AsImage,
        None if asked.names(subject) || is_module => Naming::Plainly,
        None => asked.names_in_other_case(subject).then_some(Naming::Loosely)?,
    };
    let mut verdict = Verdict { depth: is_module.then_some(subject.name.len()), ..Verdict::new(naming) };
    match (asked.versions(), &subject.version) {
        (None, _) => verdict.is_found = true,
        (Some(wanted), Some(own)) => {
            verdict.is_found = locked_at(subject, vec![own], wanted, &mut verdict.doubts).is_some();
        }
        (Some(wanted), None) => {
            let cause = left_open(subject, entry.specifier.as_deref(), wanted);
            let details = cause.map(|cause| format!("`{subject}` may be `{wanted}`: its manifest {cause}"));
            verdict.doubts.extend(details.map(|details| Doubt::new(Cause::VersionNotJudged, details)));
        }
    }
    Some(verdict)
}

fn respelt_image(asked: &Asked, subject: &Subject) -> Option<Verdict> {
    let is_image = subject.ecosystem.name == IMAGES && asked.could_be_of(&subject.ecosystem);
    (is_image && asked.may_be_image(&subject.name, subject.version.as_deref())).then(|| {
        let written = subject.image_reference().unwrap_or_else(|| subject.name.clone());
        let doubt = Doubt::new(Cause::VersionNotJudged, format!("it {}", image_doubts::may_name(&written, asked)));
        Verdict { doubts: [doubt].into(), ..Verdict::new(Naming::Perhaps) }
    })
}

fn empty_document() -> Document {
    Document {
        schema_version: SCHEMA_VERSION.to_owned(),
        generated_at: String::new(),
        repo: RepoIdentity { root: String::new(), git_commit: None },
        probes: BTreeMap::new(),
        probe_status: BTreeMap::new(),
        findings: Vec::new(),
        not_read: Vec::new(),
        diagnostics: Vec::new(),
    }
}
