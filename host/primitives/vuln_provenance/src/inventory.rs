//! All that a repository has and may have, in a form that can be stored before any question is known.

use std::collections::{BTreeSet, HashSet};

use codegenie_base::Result;
use codegenie_document::Snapshot;
use codegenie_document::graph::Package;

use crate::app::{App, shipping_rank, written_in};
use crate::blind_spots::BlindSpots;
use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};
use crate::{image_doubts, stand_ins};

/// What one repository has.
#[derive(Debug)]
pub struct Inventory {
    /// Its packages, actions and images.
    pub projects: Vec<ProjectUses>,
    /// Where it may have more.
    pub blind_spots: Vec<BlindSpot>,
}

/// A folder's packages of one ecosystem.
#[derive(Debug)]
pub struct ProjectUses {
    /// Their purl type.
    pub ecosystem: String,
    /// The folder.
    pub folder: String,
    /// The file that lists most of them.
    pub file: String,
    /// One entry may be there several times, and its first use then counts.
    pub uses: Vec<Use>,
}

/// A package, as any number of repositories may have it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    /// Its purl type.
    pub ecosystem: String,
    /// As its registry writes it.
    pub name: String,
    /// None if nothing locks it.
    pub version: Option<String>,
    /// What its manifest asks for, if nothing locks it.
    pub specifier: Option<String>,
    /// Another name under which a manifest declares it. Such an entry is found by that name alone.
    pub alias: Option<String>,
}

/// An entry, in one project.
#[derive(Clone, Debug)]
pub struct Use {
    /// The package.
    pub entry: Entry,
    /// The place, among the project's uses, of the one before it on its first chain.
    pub parent: Option<usize>,
    /// Whether only development needs it, if that is known.
    pub dev: Option<bool>,
    /// The file that lists it.
    pub listed_in: String,
    /// The first manifest that declares it, if it is direct.
    pub declared_in: Option<String>,
}

/// A doubt, and the questions that it bears on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlindSpot {
    /// What it could hide.
    pub reach: Reach,
    /// Why.
    pub doubt: Doubt,
}

/// What a [`BlindSpot`] could hide.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reach {
    /// A package of any ecosystem.
    Anything,
    /// Any package of this purl type.
    Ecosystem(String),
    /// This package, at any version if it has none.
    Package(Entry),
    /// Any image. That would doubt every bare name, so it counts only where a purl asks for one.
    AskedImage,
    /// An image that this text, which holds a variable, could stand for.
    ImageLike(String),
}

impl Inventory {
    /// It costs one pass over each graph.
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        let evidence = Evidence::new(snapshot, None, None)?;
        let mut blind_spots = of_ecosystems(&evidence);
        blind_spots.extend(of_names(&evidence));
        blind_spots.extend(of_images(&evidence));
        Ok(Self { projects: evidence.apps.iter().map(project_uses).collect(), blind_spots })
    }
}

/// The locked packages come first, each at the place that it has in the graph.
fn project_uses(app: &App) -> ProjectUses {
    let project = &app.project;
    let mut uses: Vec<Use> = project.packages.iter().zip(0..).map(|(one, place)| locked(app, one, place)).collect();
    uses.extend(aliased(app, &uses));
    uses.extend(unlocked(app));
    ProjectUses {
        ecosystem: project.ecosystem.name.clone(),
        folder: project.path.clone(),
        file: project.lockfile.clone().unwrap_or_else(|| project.manifest_in(&project.path)),
        uses,
    }
}

fn entry(app: &App, name: &str, version: Option<&str>) -> Entry {
    let ecosystem = &app.project.ecosystem;
    Entry {
        ecosystem: ecosystem.name.clone(),
        name: ecosystem.canonical(name).into_owned(),
        version: version.map(str::to_owned),
        ..Entry::default()
    }
}

fn locked(app: &App, package: &Package, place: usize) -> Use {
    Use {
        entry: entry(app, &package.name, Some(&package.version)),
        parent: app.parent(place),
        dev: app.is_dev(place),
        listed_in: app.project.listing(package).0,
        declared_in: app.first_declaration(place).map(|one| one.manifest_path.clone()),
    }
}

fn aliased(app: &App, locked: &[Use]) -> Vec<Use> {
    let key = |name| app.project.ecosystem.key(name);
    let aliases = app.project.declared().filter_map(|(importer, dependency)| {
        let real = &locked[app.place_of(dependency.resolved.as_ref()?)?];
        (key(&dependency.name) != key(&real.entry.name)).then(|| Use {
            entry: Entry { alias: Some(dependency.name.clone()), ..real.entry.clone() },
            declared_in: Some(written_in(&app.project, importer, dependency)),
            ..real.clone()
        })
    });
    aliases.collect()
}

fn unlocked(app: &App) -> Vec<Use> {
    let mut declared = app.all_unlocked();
    declared.sort_by_key(|(_, one)| shipping_rank(one.is_dev()));
    let uses = declared.into_iter().map(|(importer, dependency)| {
        let (name, specifier) = dependency.unaliased();
        let version = specifier.and_then(|specifier| app.project.ecosystem.pinned(specifier));
        let specifier = specifier.filter(|_| version.is_none()).map(str::to_owned);
        let manifest = written_in(&app.project, importer, dependency);
        Use {
            entry: Entry { specifier, ..entry(app, name, version) },
            parent: None,
            dev: dependency.is_dev(),
            listed_in: manifest.clone(),
            declared_in: Some(manifest),
        }
    });
    uses.collect()
}

/// What `why` would doubt whatever is asked, and what it would add for each ecosystem.
fn of_ecosystems(evidence: &Evidence<'_>) -> Vec<BlindSpot> {
    let document = &evidence.snapshot.document;
    let always: HashSet<Doubt> = BlindSpots::of(evidence, &|_| false).doubts.into_iter().collect();
    let unread = document.not_read.iter().map(|file| file.ecosystem.as_str());
    let names: BTreeSet<&str> = document.graph_probes().map(|(_, name)| name).chain(unread).collect();
    let mut spots = Vec::new();
    for name in names {
        let doubts = BlindSpots::of(evidence, &|ecosystem| ecosystem.name == name).doubts;
        let own = doubts.into_iter().filter(|doubt| !always.contains(doubt));
        spots.extend(own.map(|doubt| BlindSpot { reach: Reach::Ecosystem(name.to_owned()), doubt }));
    }
    spots.extend(always.into_iter().map(|doubt| BlindSpot { reach: Reach::Anything, doubt }));
    spots
}

fn of_names(evidence: &Evidence<'_>) -> Vec<BlindSpot> {
    let spot = |ecosystem: &str, name: &str, version, doubt| {
        let entry = Entry { ecosystem: ecosystem.to_owned(), name: name.to_owned(), version, ..Entry::default() };
        BlindSpot { reach: Reach::Package(entry), doubt }
    };
    let stand_ins = evidence.stand_ins.iter();
    let mut spots: Vec<BlindSpot> =
        stand_ins.map(|one| spot(&one.ecosystem.name, &one.name, one.version.clone(), one.doubt.clone())).collect();
    for ecosystem in &evidence.ecosystems {
        let names = ecosystem.toolchain.iter();
        spots.extend(names.map(|name| spot(&ecosystem.name, name, None, stand_ins::of_toolchain(name))));
    }
    spots
}

fn of_images(evidence: &Evidence<'_>) -> Vec<BlindSpot> {
    let always = image_doubts::unread(evidence, false);
    let unread = image_doubts::unread(evidence, true).into_iter().map(|doubt| {
        let of_all = || Reach::Ecosystem(crate::deployed::ECOSYSTEM.to_owned());
        BlindSpot { reach: if always.contains(&doubt) { of_all() } else { Reach::AskedImage }, doubt }
    });
    let open = image_doubts::open_images(evidence).map(|image| {
        let details = format!("a variable leaves the image `{:.200}` open", image.written);
        let doubt = Doubt::new(Cause::VersionNotJudged, details).at(&image.place);
        BlindSpot { reach: Reach::ImageLike(image.written.clone()), doubt }
    });
    unread.chain(open).collect()
}
