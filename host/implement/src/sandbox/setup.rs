//! Works out, once for a run, what its commands see.

use std::env;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use codegenie_base::Result;
use codegenie_document::slices::build_plan::Plan;

use super::environment::{self, Environment, Variables};
use super::store::Scratch;
use super::tools::Settings;
use super::visible::Toolchains;
use super::{Kind, Sandbox, checkout, git_view};
use crate::git::Worktree;
use crate::inputs::Inputs;
use crate::memory;
use crate::state::Folder;

/// Runs `NAME` through Corepack where `packageManager` pins a version that the one on `PATH` would not switch to.
const COREPACK_SHIM: &str = r#"folder=$PWD
until [ -z "$folder" ]; do
  grep -qs '^yarnPath:' "$folder/.yarnrc.yml" && break
  grep -qs '"packageManager" *: *"NAME@' "$folder/package.json" && exec corepack NAME "$@"
  folder=${folder%/*}
done"#;

impl<'a> Sandbox<'a> {
    /// `commands` are those that will be run, whose programs must be found inside.
    pub(crate) fn new(
        kind: &'a Kind,
        inputs: &Inputs<'_>,
        folder: &Folder,
        worktree: &Worktree<'_>,
        commands: &[&str],
        projects: &[Plan],
    ) -> Result<Self> {
        let config = &inputs.config.implement;
        let checkout = inputs.root().path();
        let folder = Scratch::new(folder.path.join("sandbox"))?;
        let store = Scratch::new(folder.0.join("store"))?;
        let support = Scratch::new(folder.0.join("support"))?;

        let installs = projects.iter().filter_map(|project| Some(project.install.as_ref()?.run.as_str()));
        let commands: Vec<&str> = commands.iter().copied().chain(installs).collect();
        // Only a sandbox can hide the checkout from a Python that is told to ignore its variables.
        let is_wanted = |bin: &Path| !matches!(kind, Kind::None) || !checkout::is_installed_beside(bin, checkout);
        let mut toolchains = Toolchains::find(inputs.programs(), &commands, is_wanted);
        add_corepack_shims(&mut toolchains, &support, projects)?;

        let mut readable = toolchains.readable.clone();
        readable.extend(git_view::readable(inputs.repository, worktree));
        readable.extend(config.readable.iter().cloned());
        readable.extend([store.0.clone(), support.0.clone()]);
        let git_config =
            git_view::config(inputs.repository).map(|text| support.write("git-config", &text)).transpose()?;

        let mut common = environment::passed(&config.environment);
        common.extend(toolchains.homes.iter().map(|(name, place)| ((*name).to_owned(), place.into())));
        common.insert("PATH".to_owned(), env::join_paths(&toolchains.folders).unwrap_or_default());
        common.extend(python_guard(&support, &common, checkout, &worktree.path)?);
        let path = virtualenvs(projects, &worktree.path).into_iter().chain(toolchains.folders.iter().cloned());
        let offline = env::join_paths(path).map(|path| ("PATH".to_owned(), path)).into_iter().collect();

        let managers: Vec<&str> = projects.iter().map(|project| project.manager.as_str()).collect();
        let settings = Settings::read_all(inputs.programs(), &managers)?;
        let environment = Environment {
            toolchains,
            settings,
            common,
            offline,
            store: store.0.clone(),
            worktree: worktree.path.clone(),
        };
        environment.furnish_store(&store)?;
        Ok(Self {
            kind,
            programs: inputs.programs().clone(),
            checkout: checkout.to_owned(),
            environment,
            readable,
            placed: git_config.map(|file| [file, inputs.repository.common_dir.join("config")]).into_iter().collect(),
            memory_bytes: config.memory_bytes.map(NonZeroU64::get).or_else(memory::default_limit),
            file_bytes: config.file_bytes,
            folder,
            _store: store,
            _support: support,
        })
    }
}

/// The folders that make a bare `python` or `pytest` the project's own, and not the user's.
fn virtualenvs(projects: &[Plan], worktree: &Path) -> Vec<PathBuf> {
    let pythons = projects.iter().filter(|project| project.ecosystem == "pypi");
    let mut folders: Vec<PathBuf> =
        pythons.map(|project| worktree.join(&project.path).join(".venv/bin").components().collect()).collect();
    // Of several, that of the folder in which the command runs comes first.
    if folders.len() > 1 {
        folders.insert(0, ".venv/bin".into());
    }
    folders
}

fn python_guard(support: &Scratch, passed: &Variables, checkout: &Path, worktree: &Path) -> Result<Variables> {
    support.write("python/sitecustomize.py", checkout::PYTHON_GUARD)?;
    let theirs = passed.get("PYTHONPATH").into_iter().flat_map(env::split_paths);
    let path = env::join_paths([support.0.join("python")].into_iter().chain(theirs)).unwrap_or_default();
    let variables =
        [("PYTHONPATH", path), ("CODEGENIE_CHECKOUT", checkout.into()), ("CODEGENIE_WORKTREE", worktree.into())];
    Ok(variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

/// pnpm switches to a pinned version by itself. Yarn 1 doesn't, and either may be missing.
fn add_corepack_shims(toolchains: &mut Toolchains, support: &Scratch, projects: &[Plan]) -> Result<()> {
    let uses = |manager: &str| projects.iter().any(|project| project.manager == manager);
    let lacks = |program: &str| toolchains.program(program).is_none();
    let shims = [
        ("pnpm", uses("pnpm") && lacks("pnpm")),
        ("yarn", uses("yarn-berry") || uses("yarn-classic") && lacks("yarn")),
    ];
    let names: Vec<&str> =
        shims.into_iter().filter(|(_, is_needed)| *is_needed && !lacks("corepack")).map(|(name, _)| name).collect();
    for name in &names {
        let otherwise = match toolchains.program(name) {
            Some(program) => crate::shell::quoted(&program.to_string_lossy()),
            None => format!("corepack {name}"),
        };
        support.write_program(
            &format!("bin/{name}"),
            &format!("{}\nexec {otherwise} \"$@\"", COREPACK_SHIM.replace("NAME", name)),
        )?;
    }
    if !names.is_empty() {
        toolchains.folders.insert(0, support.0.join("bin"));
    }
    Ok(())
}
