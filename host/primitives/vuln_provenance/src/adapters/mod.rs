//! An adapter answers for one ecosystem in one layer, and knows nothing of the others.

mod base_image;
mod lockfile;
mod runtime;
mod vendored;

use std::collections::BTreeMap;

use codegenie_gather::{Error, Result};

use crate::evidence::Evidence;
use crate::provenance::Provenance;
use crate::subject::{Family, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    App,
    BaseImage,
    Runtime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ecosystem {
    Npm,
    Pnpm,
    Yarn,
    Bun,
    Pypi,
    Apk,
    Dpkg,
    Rpm,
    /// What lies in an image for Node, with no lockfile or package database to account for it.
    Node,
    /// The same for Python.
    Python,
}

impl Ecosystem {
    fn family(self) -> Family {
        match self {
            Self::Npm | Self::Pnpm | Self::Yarn | Self::Bun | Self::Node => Family::Npm,
            Self::Pypi | Self::Python => Family::Pypi,
            Self::Apk => Family::Apk,
            Self::Dpkg => Family::Deb,
            Self::Rpm => Family::Rpm,
        }
    }
}

/// Gives each origin that it finds, and an `unknown` for each thing that it could not decide.
pub(crate) type Adapter = fn(&Evidence<'_>, Ecosystem, &Subject) -> Vec<Provenance>;

#[derive(Default)]
pub(crate) struct Registry(BTreeMap<(Layer, Ecosystem), Adapter>);

impl Registry {
    pub(crate) fn built_in() -> Result<Self> {
        use Ecosystem::{Apk, Bun, Dpkg, Node, Npm, Pnpm, Pypi, Python, Rpm, Yarn};
        let table: [(Layer, &[Ecosystem], Adapter); 5] = [
            (Layer::App, &[Npm, Pnpm, Yarn, Bun, Pypi], lockfile::attribute),
            (Layer::App, &[Node, Python], vendored::attribute),
            (Layer::BaseImage, &[Apk, Dpkg, Rpm], base_image::system_packages),
            (Layer::BaseImage, &[Node, Python], base_image::preinstalled),
            (Layer::Runtime, &[Node, Python], runtime::attribute),
        ];
        let mut registry = Self::default();
        for (layer, ecosystems, adapter) in table {
            ecosystems.iter().try_for_each(|ecosystem| registry.register(layer, *ecosystem, adapter))?;
        }
        Ok(registry)
    }

    fn register(&mut self, layer: Layer, ecosystem: Ecosystem, adapter: Adapter) -> Result<()> {
        match self.0.insert((layer, ecosystem), adapter) {
            Some(_) => {
                Err(Error::failed(format!("two adapters are registered for {ecosystem:?} in the layer {layer:?}")))
            }
            None => Ok(()),
        }
    }

    /// What every adapter says, in the order of the layers.
    pub(crate) fn ask(&self, evidence: &Evidence<'_>, subject: &Subject) -> Vec<Provenance> {
        self.0.iter().flat_map(|(&(_, ecosystem), adapter)| adapter(evidence, ecosystem, subject)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_adapter_for_one_layer_and_ecosystem_is_an_error() {
        let mut registry = Registry::built_in().unwrap();
        assert!(registry.register(Layer::Runtime, Ecosystem::Bun, runtime::attribute).is_ok());
        let error = registry.register(Layer::App, Ecosystem::Pnpm, runtime::attribute).unwrap_err();
        assert_eq!(error.message, "two adapters are registered for Pnpm in the layer App");
    }
}
