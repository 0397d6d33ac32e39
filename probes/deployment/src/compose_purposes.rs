//! Gives each compose service its purpose. A path says more than content, and a sign of production more than any other.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::deployment::Workload;
use codegenie_facts::slices::purpose::Purpose;
use codegenie_probe_common::containers::{Devcontainers, Meaning, Place, Words};
use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::variables;
use codegenie_sdk::{Host, Result, path};
use serde::Deserialize;

use crate::compose::ComposeFile;
use crate::compose_references::locate;
use crate::compose_signs::{Mount, Signs};
use crate::files::Files;

pub(crate) const CATALOG: &str = "backing_services";

/// Takes the compose services alone, those of one file next to each other.
pub(crate) fn mark(
    host: &impl Host,
    files: &mut Files<'_>,
    fixtures: &Fixtures,
    workloads: &mut [Workload],
) -> Result<()> {
    if workloads.is_empty() {
        return Ok(());
    }
    let words = Words::load(host)?;
    let judge = Judge {
        devcontainers: Devcontainers::read(host, files.report, fixtures)?,
        backing: host.catalog_entries(CATALOG)?,
        source_folders: source_folders(host, fixtures, &words)?,
        words,
    };
    let mut verdicts = BTreeMap::new();
    let mut borrowed = BTreeSet::new();
    for services in workloads.chunk_by(|a, b| a.path == b.path) {
        let file = &services[0].path;
        let Some(parsed) = files.compose_file(file) else { continue };
        let verdict = judge.file(file, &parsed, services);
        if matches!(verdict, Verdict::Shown(Meaning::Product) | Verdict::Unknown) {
            borrowed.extend(references(file, &parsed));
        }
        verdicts.insert(file.clone(), verdict);
    }
    // A file of nothing but `include` has no service to be met above.
    for file in files.compose_paths.clone() {
        let may_ship = !verdicts.contains_key(&file) && judge.by_name(&file).and_then(Meaning::purpose).is_none();
        borrowed
            .extend(files.compose_file(&file).filter(|_| may_ship).iter().flat_map(|parsed| references(&file, parsed)));
    }

    let of_file = |file: &str| match verdicts.get(file)? {
        Verdict::Shown(meaning) => Some(*meaning),
        Verdict::OnlyBacking if !borrowed.contains(file) => Some(Meaning::Development),
        _ => None,
    };
    for workload in workloads {
        let file = workload.path.as_str();
        let of_its_file = match verdicts.get(file) {
            Some(Verdict::OnlyOverrides) => default_files(path::parent(file)).find_map(|base| of_file(&base)),
            _ => of_file(file),
        };
        let own = files.compose_file(file).and_then(|parsed| judge.service(&parsed, workload));
        let own = own.filter(|_| of_its_file != Some(Meaning::Devcontainer));
        workload.purpose = own.or(of_its_file.and_then(Meaning::purpose));
    }
    Ok(())
}

/// What a file says of itself.
enum Verdict {
    Shown(Meaning),
    /// For development, unless it is a part of a file that is deployed.
    OnlyBacking,
    /// It names no image, so it is for whatever the file under it is for.
    OnlyOverrides,
    Unknown,
}

#[derive(Deserialize)]
struct BackingService {
    name: String,
}

struct Judge {
    words: Words,
    devcontainers: Devcontainers,
    backing: Vec<BackingService>,
    source_folders: BTreeSet<String>,
}

impl Judge {
    fn by_name(&self, file: &str) -> Option<Meaning> {
        let of_path = self.words.of_path(file);
        if self.devcontainers.use_file(file) { of_path.max(Some(Meaning::Devcontainer)) } else { of_path }
    }

    fn file(&self, file: &str, parsed: &ComposeFile, services: &[Workload]) -> Verdict {
        if let Some(meaning) = self.by_name(file) {
            return Verdict::Shown(meaning);
        }
        // A service that runs the tests mounts the source, and says nothing of the others.
        let mut usual: Vec<&Workload> = services.iter().filter(|one| self.service(parsed, one).is_none()).collect();
        usual.dedup_by_key(|service| &service.name);
        let is_backing = |service: &Workload| self.is_backing(service) && signs(parsed, service).all(|one| !one.builds);
        let own: Vec<&Workload> = usual.into_iter().filter(|service| !is_backing(service)).collect();
        if own.is_empty() {
            let is_for_a_program = !self.source_folders.is_empty() && parsed.includes.is_empty();
            return if is_for_a_program { Verdict::OnlyBacking } else { Verdict::Unknown };
        }
        let own_signs = || own.iter().flat_map(|service| signs(parsed, service));
        if let Some(meaning) = own_signs().filter_map(|signs| self.meaning(signs)).max() {
            return Verdict::Shown(meaning);
        }
        let runs_something =
            services.iter().any(|service| image(service).is_some()) || own_signs().any(|one| one.builds);
        if runs_something { Verdict::Unknown } else { Verdict::OnlyOverrides }
    }

    /// What sets a service apart from its file: its name, or that it starts only in such profiles.
    fn service(&self, parsed: &ComposeFile, service: &Workload) -> Option<Purpose> {
        let profiles = &signs(parsed, service).next()?.profiles;
        let purposes: Option<Vec<_>> =
            profiles.iter().map(|name| self.words.meaning(Place::Setting, name)?.purpose()).collect();
        let of_profiles = purposes.and_then(|purposes| purposes.into_iter().max());
        of_profiles.or_else(|| self.words.meaning(Place::Service, service.name.as_ref()?)?.purpose())
    }

    /// A service that starts only when asked for speaks for its file only to say that it is deployed.
    fn meaning(&self, signs: &Signs) -> Option<Meaning> {
        let settings = signs.modes.iter().chain(&signs.profiles);
        let of_settings = settings.filter_map(|word| self.words.meaning(Place::Setting, word)).max();
        let follows_edits = signs.watches || signs.mounts.iter().any(|mount| self.is_source(mount));
        let meaning = of_settings.or(follows_edits.then_some(Meaning::Development));
        meaning.filter(|meaning| signs.profiles.is_empty() || *meaning == Meaning::Product)
    }

    fn is_source(&self, mount: &Mount) -> bool {
        let mut folders = mount.target.split('/').chain([path::file_name(&mount.source)]);
        self.source_folders.contains(&mount.source)
            && folders.all(|name| self.words.meaning(Place::Mount, name).is_none())
    }

    fn is_backing(&self, service: &Workload) -> bool {
        let Some(image) = image(service).map(|written| variables::expand(written, |_| None)) else { return false };
        let last = path::file_name(&image);
        let tag_length = last.find([':', '@']).map_or(0, |at| last.len() - at);
        let name = &image[..image.len() - tag_length];
        let is_end = |end: &str| name.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'));
        self.backing.iter().any(|known| is_end(&known.name))
    }
}

fn image(service: &Workload) -> Option<&str> {
    service.containers.first()?.image.as_deref()
}

fn signs<'a>(parsed: &'a ComposeFile, service: &Workload) -> impl Iterator<Item = &'a Signs> + use<'a> {
    let definitions = service.name.as_ref().and_then(|name| parsed.services.get(name));
    definitions.into_iter().flatten().map(|definition| &definition.signs)
}

/// The files that it includes or extends.
fn references(file: &str, parsed: &ComposeFile) -> Vec<String> {
    let definitions = parsed.services.values().flatten();
    let bases = definitions.filter_map(|definition| definition.extends.as_ref()?.file.as_ref());
    let includes = parsed.includes.iter().map(|(written, _)| written);
    includes.chain(bases).filter_map(|written| locate(file, written)).collect()
}

/// The files that compose looks for when it is given none.
fn default_files(folder: &str) -> impl Iterator<Item = String> {
    let names = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
    names.into_iter().map(move |name| path::join(folder, name))
}

/// The folders that have a program's source in or below them.
fn source_folders(host: &impl Host, fixtures: &Fixtures, words: &Words) -> Result<BTreeSet<String>> {
    #[derive(Deserialize)]
    struct Language {
        name: String,
        kind: String,
        extensions: Vec<String>,
    }

    let mut languages = host.catalog_entries::<Language>("languages")?;
    languages
        .retain(|language| language.kind == "programming" && words.meaning(Place::Language, &language.name).is_none());
    let extensions = languages.iter().flat_map(|language| &language.extensions);
    let sources = codegenie_probe_common::files_named(host, extensions.map(|extension| format!("*.{extension}")))?;
    let mut folders = BTreeSet::new();
    for neighbours in sources.chunk_by(|a, b| path::parent(a) == path::parent(b)) {
        if !fixtures.hold(&neighbours[0]) {
            for folder in path::ancestors(path::parent(&neighbours[0])) {
                if !folders.insert(folder.to_owned()) {
                    break;
                }
            }
        }
    }
    Ok(folders)
}
