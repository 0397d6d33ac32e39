//! `codegenie probe test`: runs a component in the real host on sample repositories.

use std::fs;
use std::path::{Path, PathBuf};

use codegenie_gather::output::printable_json;
use codegenie_gather::outside::Source;
use codegenie_gather::{Config, Error, Gathered, Gatherer, ProbeName, ProbeRun, Result, Selection, Status, Treatment};
use codegenie_repo::Root;
use serde_json::{Value, json};
use similar::TextDiff;

use crate::Exit;
use crate::terminal::{self, DIM, ERROR, GOOD, counted, diagnostic_lines, grouped, printable, scaled};

const MAX_FILES_SHOWN: usize = 20;

pub(super) fn run(source: &Source, folder: &Path, update: bool, config: Config) -> Result<Exit> {
    let fixtures = fixtures(folder)?;
    let config = Config { cache: false, exec: false, ..config };
    let (_, probe) = super::load(source, &config)?;
    let name = probe.manifest().name.clone();
    let mut probes = codegenie_builtins::probes()?;
    probes.push(probe);
    let gatherer = Gatherer::new(probes.into(), &Selection { only: vec![name.to_string()], skip: Vec::new() }, config)?;

    let mut failed = 0;
    for fixture in &fixtures {
        let [first, second] = [(); 2].map(|()| gatherer.gather(Root::open(fixture)?, &Treatment::default()));
        let (first, second) = (Trial { gathered: first?, name: &name }, Trial { gathered: second?, name: &name });
        let verdict = judge(&first, &second, &fixture.with_added_extension("expected.json"), update);
        failed += usize::from(verdict.is_err());
        let (style, word, detail) =
            verdict.map_or_else(|detail| (ERROR, "FAILED", detail), |word| (GOOD, word, String::new()));
        let shown = printable(&fixture.to_string_lossy());
        terminal::print_styled(&format!("{style}{word}{style:#} {shown}\n{}{detail}", first.account()))?;
    }
    terminal::print(&format!("\n{} passed, {failed} failed\n", fixtures.len() - failed))?;
    Ok(if failed == 0 { Exit::Done } else { Exit::Failed })
}

fn fixtures(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).map_err(|error| Error::failed(format!("cannot open `{}`: {error}", folder.display())))?;
    let visible = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut fixtures: Vec<_> = visible.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    fixtures.sort();
    if fixtures.is_empty() {
        let error = Error::failed(format!("`{}` holds no fixture", folder.display()));
        return Err(error.hint("put each sample repository in a folder of its own there"));
    }
    Ok(fixtures)
}

/// A word for a pass, or the lines that explain a failure.
fn judge(
    first: &Trial<'_>,
    second: &Trial<'_>,
    file: &Path,
    update: bool,
) -> std::result::Result<&'static str, String> {
    let (output, shown) = (first.output(), printable(&file.to_string_lossy()));
    if first.run().is_some_and(|run| run.status() == Status::Failed) {
        return Err(String::new());
    }
    if output != second.output() {
        return Err(format!("  two runs gave different output\n{}", difference(&output, &second.output())));
    }
    let expected = fs::read(file).map_err(|error| error.to_string());
    match expected.and_then(|bytes| serde_json::from_slice::<Value>(&bytes).map_err(|error| error.to_string())) {
        Ok(expected) if expected == output => Ok("ok"),
        _ if update => {
            let written = fs::write(file, printable_json(&format!("{output:#}\n")));
            written.map(|()| "updated").map_err(|error| format!("  cannot write {shown}: {error}\n"))
        }
        Ok(expected) => {
            Err(format!("  it differs from {shown}; `--update` accepts that\n{}", difference(&expected, &output)))
        }
        Err(cause) => Err(format!("  cannot read {shown}: {cause}; `--update` writes it\n")),
    }
}

fn difference(old: &Value, new: &Value) -> String {
    let [old, new] = [old, new].map(|value| {
        let mut value = value.clone();
        value.sort_all_objects();
        format!("{value:#}\n")
    });
    let unified = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(&old, &new)
        .unified_diff()
        .to_string();
    unified.lines().map(|line| format!("  {}\n", printable(line))).collect()
}

/// One run on one fixture.
struct Trial<'a> {
    gathered: Gathered,
    name: &'a ProbeName,
}

impl Trial<'_> {
    fn run(&self) -> Option<&ProbeRun> {
        self.gathered.runs.iter().find(|run| run.manifest().name == *self.name)
    }

    fn diagnostics(&self) -> impl Iterator<Item = &codegenie_gather::Diagnostic> {
        self.gathered.document.diagnostics.iter().filter(|diagnostic| diagnostic.probe.as_ref() == Some(self.name))
    }

    /// What an expected file holds.
    fn output(&self) -> Value {
        let diagnostics = self.diagnostics().map(|one| {
            json!({"severity": one.severity, "id": one.id, "path": one.path, "line": one.line, "message": one.message})
        });
        json!({
            "slice": self.gathered.document.slice(self.name.as_str()),
            "raw": self.run().and_then(ProbeRun::raw).and_then(|raw| serde_json::from_str::<Value>(raw).ok()),
            "diagnostics": diagnostics.collect::<Vec<_>>(),
        })
    }

    /// What it cost and read, and what the host had to say about it.
    fn account(&self) -> String {
        let Some(run) = self.run().filter(|run| run.status() != Status::NotApplicable) else {
            return "  it did not run, since no file matches `applies_when`\n".to_owned();
        };
        let (usage, files) = (run.usage(), run.files_read());
        let mut names: Vec<String> = files.iter().take(MAX_FILES_SHOWN).map(|file| printable(file)).collect();
        names.extend((files.len() > MAX_FILES_SHOWN).then(|| "…".to_owned()));
        let cost = format!("{} fuel, {}B of memory", grouped(usage.fuel), scaled(usage.peak_memory));
        let read = format!(
            "{} read{} {}",
            counted(files.len() as u64, "file"),
            if files.is_empty() { "" } else { ":" },
            names.join(", ")
        );
        let from_host = self.diagnostics().filter(|diagnostic| diagnostic.id.as_str().starts_with("probe."));
        format!("  {DIM}{cost}, {}{DIM:#}\n{}", read.trim_end(), from_host.map(diagnostic_lines).collect::<String>())
    }
}
