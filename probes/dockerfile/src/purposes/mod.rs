//! Gives each Dockerfile its purpose.

#[cfg(test)]
mod tests;

use codegenie_facts::slices::dockerfile::File;
use codegenie_facts::slices::purpose::Purpose;
use codegenie_probe_common::containers::{Devcontainers, Meaning, Place, Words};
use codegenie_sdk::path;

pub(crate) fn mark(files: &mut [File], words: &Words, devcontainers: &Devcontainers) {
    for file in files {
        file.purpose = purpose(file, words, devcontainers);
    }
}

fn purpose(file: &File, words: &Words, devcontainers: &Devcontainers) -> Option<Purpose> {
    let of_path = words.of_path(&file.path);
    let is_borrowed = of_path.map_or_else(|| looks_like_the_product(file), |meaning| meaning == Meaning::Product);
    if devcontainers.use_file(&file.path) && !is_borrowed {
        return Some(Purpose::Devcontainer);
    }
    of_path.or_else(|| of_stages(file, words))?.purpose()
}

fn looks_like_the_product(file: &File) -> bool {
    path::file_name(&file.path).eq_ignore_ascii_case("Dockerfile")
        && (file.image.cmd.is_some() || file.image.entrypoint.is_some())
}

/// The last stage is the one that is built, unless another is there to be shipped with `--target`.
fn of_stages(file: &File, words: &Words) -> Option<Meaning> {
    let meanings: Vec<_> =
        file.stages.iter().map(|stage| words.meaning(Place::Setting, stage.name.as_ref()?)).collect();
    meanings.last().copied().flatten().filter(|_| !meanings.contains(&Some(Meaning::Product)))
}
