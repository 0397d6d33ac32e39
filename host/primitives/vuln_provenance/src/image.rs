//! Verifies an SBOM's layers, and says on which side of the base image's end each package arrived.

use std::collections::{BTreeMap, HashMap};

use codegenie_document::Ecosystems;

use crate::provenance::{Provenance, Reason};
use crate::sbom::{Artifact, Sbom};
use crate::subject::Subject;

const NO_BASE: &str = "without `--base-sbom`, nothing shows where the base image ends";

pub(crate) struct Image<'a> {
    pub(crate) sbom: &'a Sbom,
    pub(crate) base: Option<&'a Sbom>,
    /// What the final file system holds.
    pub(crate) copies: BTreeMap<Subject, Vec<&'a Artifact>>,
    ecosystems: &'a Ecosystems,
    /// The first place of each diff id.
    layers: HashMap<&'a str, usize>,
    /// How many layers, from the first, the base image has too.
    shared: usize,
    /// What the base image holds, by name, version and path.
    in_base: HashMap<(&'a str, &'a str, &'a str), &'a Artifact>,
    /// By an artifact's id, the system package whose files it is.
    owners: HashMap<&'a str, &'a Artifact>,
    /// By the name and version of its source, each system package that is called after it.
    main_packages: HashMap<(&'a str, &'a str), &'a Artifact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Base,
    App,
    /// There is no base image to compare with.
    Either,
}

/// Where a copy arrived.
pub(crate) struct Arrival<'a> {
    pub(crate) side: Side,
    pub(crate) layer: &'a str,
    pub(crate) doubts: Vec<String>,
}

fn subject_of(artifact: &Artifact, ecosystems: &Ecosystems) -> Subject {
    let version = Some(artifact.version.as_str()).filter(|version| !version.is_empty());
    Subject::new(ecosystems.of_syft(&artifact.kind), &artifact.name, version)
}

fn present(sbom: &Sbom) -> impl Iterator<Item = &Artifact> + Clone {
    sbom.artifacts.iter().filter(|artifact| !artifact.is_gone())
}

fn identity(artifact: &Artifact) -> (&str, &str, &str) {
    (&artifact.name, &artifact.version, artifact.path())
}

impl<'a> Image<'a> {
    pub(crate) fn new(sbom: &'a Sbom, base: Option<&'a Sbom>, ecosystems: &'a Ecosystems) -> Self {
        let mut copies: BTreeMap<Subject, Vec<&Artifact>> = BTreeMap::new();
        for artifact in present(sbom) {
            copies.entry(subject_of(artifact, ecosystems)).or_default().push(artifact);
        }

        let system = present(sbom).filter(|artifact| ecosystems.of_syft(&artifact.kind).is_system());
        let main = system.clone().filter(|artifact| artifact.source().0 == artifact.name);
        let main_packages = main.map(|artifact| (artifact.source(), artifact)).collect();
        let system: HashMap<&str, &Artifact> = system.map(|artifact| (artifact.id.as_str(), artifact)).collect();
        let ownerships = sbom
            .artifact_relationships
            .iter()
            .filter(|one| one.kind == "ownership-by-file-overlap" && !system.contains_key(one.child.as_str()));
        let own = &sbom.source.metadata.layers;
        let theirs = base.iter().flat_map(|base| &base.source.metadata.layers);
        Self {
            sbom,
            base,
            copies,
            ecosystems,
            main_packages,
            layers: own.iter().enumerate().rev().map(|(place, layer)| (layer.digest.as_str(), place)).collect(),
            shared: own.iter().zip(theirs).take_while(|(own, theirs)| own == theirs).count(),
            in_base: base.into_iter().flat_map(present).map(|artifact| (identity(artifact), artifact)).collect(),
            owners: ownerships
                .filter_map(|one| Some((one.child.as_str(), *system.get(one.parent.as_str())?)))
                .collect(),
        }
    }

    pub(crate) fn is_within_base(&self) -> bool {
        self.shared > 0 && self.shared == self.sbom.source.metadata.layers.len()
    }

    pub(crate) fn is_folder(&self) -> bool {
        self.layers.is_empty()
    }

    /// The system package that a copy is, or is part of.
    pub(crate) fn system_package(&self, copy: &'a Artifact) -> Option<&'a Artifact> {
        if self.ecosystems.of_syft(&copy.kind).is_system() {
            Some(copy)
        } else {
            self.owners.get(copy.id.as_str()).copied()
        }
    }

    /// The one that was built with `package` and is called after their source, if it is installed.
    pub(crate) fn main_package(&self, package: &'a Artifact) -> Option<&'a Artifact> {
        self.main_packages.get(&package.source()).copied()
    }

    /// The earliest layer that has the copy, once each of its layers is known to be the image's.
    fn earliest(&self, copy: &'a Artifact) -> Result<usize, String> {
        let places = copy.evidence().map(|location| {
            let layer = location.layer.as_deref().filter(|layer| !layer.is_empty());
            let layer = layer
                .ok_or_else(|| format!("the SBOM gives `{}` no layer, as when syft scans a folder", location.path))?;
            let foreign =
                || format!("the SBOM puts `{}` in the layer {layer}, which is not one of the image's", location.path);
            self.layers.get(layer).copied().ok_or_else(foreign)
        });
        let places: Vec<usize> = places.collect::<Result<_, _>>()?;
        places.into_iter().min().ok_or_else(|| "the SBOM gives it no location".to_owned())
    }

    /// Where `copy` arrived, or the `unknown` that says why that can't be told.
    pub(crate) fn arrival(&self, copy: &'a Artifact) -> Result<Arrival<'a>, Box<Provenance>> {
        let absent = |details: String| Box::new(Provenance::unknown(Reason::SbomLayerAttributionAbsent, details));
        let place = self.earliest(copy).map_err(absent)?;
        let at = |side, place: usize, doubt: Option<String>| Arrival {
            side,
            layer: &self.sbom.source.metadata.layers[place].digest,
            doubts: doubt.into_iter().collect(),
        };
        let Some(base) = self.base else { return Ok(at(Side::Either, place, Some(NO_BASE.to_owned()))) };
        let count = base.source.metadata.layers.len();
        if self.shared == 0 {
            return Err(absent("the image shares no layer with the one that `--base-sbom` describes".to_owned()));
        }
        if place < self.shared {
            return Ok(at(Side::Base, place, None));
        }
        // A squashed scan shows only the last layer that rewrote a file, such as the package database.
        let original = self.in_base.get(&identity(copy)).filter(|_| self.sbom.is_squashed());
        if let Some(place) = original.and_then(|original| self.earliest(original).ok()) {
            let doubt = "the SBOM credits it to an app layer, but the base image has the same version";
            return Ok(at(Side::Base, place, Some(doubt.to_owned())));
        }
        let doubt = (self.shared < count).then(|| {
            format!("the image has only {} of the base image's {count} layers, so it was built on another", self.shared)
        });
        Ok(at(Side::App, place, doubt))
    }

    pub(crate) fn is_first_layer(&self, layer: &str) -> bool {
        self.layers.get(layer) == Some(&0)
    }
}
