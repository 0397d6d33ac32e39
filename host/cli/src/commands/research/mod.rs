//! `codegenie research`

mod table;

use std::path::PathBuf;

use clap::Args;
use codegenie_gather::output::{OutputFile, OutputFolder};
use codegenie_gather::programs::Programs;
use codegenie_gather::{Cache, Config, Facts, Redactor, Result, Severity, Treatment, refuse_inside};
use codegenie_repo::Root;
use codegenie_research::{Network, Settings, research, to_json};

use crate::arguments::{Global, PlainFormat, Scan};
use crate::{Exit, logging, setup, terminal};

const MANIFEST: &str = "knowledge-manifest.json";

#[derive(Args)]
pub(crate) struct Arguments {
    /// The repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Use what an earlier gather wrote here, and don't scan
    #[arg(long, value_name = "DIR")]
    context: Option<PathBuf>,
    /// Write this file, and nothing into the repository's .codegenie
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Use only stored replies, however old
    #[arg(long)]
    offline: bool,
    /// Ask again about stored replies, however new
    #[arg(long, conflicts_with = "offline")]
    refresh: bool,
    /// The npm registry [default: npm's own setting]
    #[arg(long, value_name = "URL", env = "CODEGENIE_NPM_REGISTRY", hide_env_values = true)]
    npm_registry: Option<String>,
    /// The Python index, as for pip's --index-url [default: pip's own setting]
    #[arg(long, value_name = "URL", env = "CODEGENIE_PYPI_INDEX", hide_env_values = true)]
    pypi_index: Option<String>,
    /// GitHub's REST API, or `none` [default: that of github.com]
    #[arg(long, value_name = "URL", env = "CODEGENIE_GITHUB_API")]
    github_api: Option<String>,
    /// Also fetch each package's documentation, and the manifest in its repository
    #[arg(long)]
    check_links: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
    #[command(flatten)]
    scan: Scan,
}

pub(crate) fn run(global: &Global, arguments: &Arguments) -> Result<Exit> {
    let root = Root::open(&arguments.path)?;
    // With `--context` nothing is scanned, and the user may well be standing in the home folder.
    let is_repository = arguments.context.is_none() || !is_home_or_above(&root);
    let roots = if is_repository { std::slice::from_ref(&root) } else { &[] };
    let mut config = setup::config(global, &arguments.scan, roots)?;
    let own = &mut config.research;
    own.npm_registry = arguments.npm_registry.clone().or(own.npm_registry.take());
    own.pypi_index = arguments.pypi_index.clone().or(own.pypi_index.take());
    own.github_api = arguments.github_api.clone().or(own.github_api.take());
    own.check_links |= arguments.check_links;

    let facts = facts(global, arguments, &root)?;
    let file = match &arguments.out {
        Some(path) => OutputFile::named(path, roots.first())?,
        None => OutputFile::in_repository(&root, &arguments.path, MANIFEST)?,
    };
    let unread = facts.document.diagnostics.iter().filter(|one| {
        one.severity == Severity::Error && one.probe.as_ref().is_some_and(|probe| probe.as_str().ends_with("_manifest"))
    });
    unread.filter(|_| !logging::is_json()).for_each(|one| terminal::print_to_stderr(&terminal::diagnostic_lines(one)));

    let bar = terminal::progress(Some(0), "{msg:16} {bar:40} {pos}/{len}");
    let settings = Settings {
        config: &config.research,
        network: match (arguments.offline, arguments.refresh) {
            (true, _) => Network::Never,
            (_, true) => Network::Always,
            _ => Network::WhenNeeded,
        },
        store: store(&config, setup::untrusted(&arguments.scan, roots))?,
        programs: &Programs::outside(roots.first()),
        exec: config.exec,
        progress: &|what, done, total| {
            bar.set_message(what.to_owned());
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        },
    };
    let manifest = research(&facts, &settings);
    drop(bar);
    let (manifest, redactor) = (manifest?, Redactor::new(&config, &[])?);
    let json = to_json(&manifest, &redactor)?;
    file.write(&json)?;

    match arguments.format {
        PlainFormat::Summary => terminal::print_styled(&redactor.text(&table::render(&manifest, file.path()))),
        PlainFormat::Json => terminal::print(&json),
    }?;
    table::warnings(&manifest).iter().for_each(|warning| terminal::warn(&redactor.text(warning)));
    Ok(Exit::Done)
}

fn is_home_or_above(root: &Root) -> bool {
    std::env::home_dir().is_some_and(|home| root.relative(&home).is_some())
}

/// Gathers as `gather` does, so that the manifest's digest is of a document that can be found.
fn facts(global: &Global, arguments: &Arguments, root: &Root) -> Result<Facts> {
    if arguments.context.is_some() || arguments.out.is_some() {
        return setup::facts(global, &arguments.scan, &arguments.path, arguments.context.as_deref());
    }
    let gatherer = setup::gatherer(global, &arguments.scan, std::slice::from_ref(root))?;
    let output = OutputFolder::create_default(root, &arguments.path)?;
    let gathered =
        gatherer.gather(root.clone(), &Treatment { trusted: arguments.scan.trust_repo, ..Treatment::default() })?;
    output.write(&gathered).map(|()| Facts::from(&gathered))
}

/// As with gather's cache: one that the user named must be usable, and the default one is a convenience.
fn store(config: &Config, untrusted: &[Root]) -> Result<Option<PathBuf>> {
    let Some(folder) = config.cache_folder().filter(|_| config.cache) else { return Ok(None) };
    let store = Cache::at(&folder).knowledge;
    match refuse_inside(untrusted, &store, "the cache") {
        Err(error) if config.cache_dir.is_some() => Err(error),
        checked => Ok(checked.ok().map(|()| store)),
    }
}
