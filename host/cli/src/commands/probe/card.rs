//! What a person should know about a probe before letting it run.

use codegenie_base::Result;
use codegenie_config::Config;
use codegenie_gather::{Probe, limits, withheld_reads};
use codegenie_repo::Globs;
use serde_json::Value;

use crate::terminal::{BOLD, LABEL, WARNING, grouped, printable, scaled};

/// Of the probe's own text, in characters.
const MAX_TEXT: usize = 600;
const MAX_SCHEMA: usize = 4000;

pub(super) fn render(probe: &Probe, config: &Config) -> Result<String> {
    let manifest = probe.manifest();
    let withheld = withheld_reads(manifest, config)?;
    let read = |glob: &String| {
        let remark = if withheld.contains(&glob) {
            format!(
                "  {WARNING}may hold secrets: withheld until you add it to `probes.{}.grants`{WARNING:#}",
                manifest.name
            )
        } else if Globs::is_literal(glob) {
            "  (even if git ignores it)".to_owned()
        } else {
            String::new()
        };
        printable(glob) + &remark
    };
    let granted = config.probes.get(manifest.name.as_str()).into_iter().flat_map(|own| &own.grants);
    let listed =
        |names: &[String]| if names.is_empty() { Vec::new() } else { vec![shortened(&names.join(", "), MAX_TEXT)] };
    let limits = limits::of(manifest, config);
    let limits = format!(
        "{} fuel, {}B of memory, {} s",
        grouped(limits.fuel),
        scaled(limits.memory_bytes),
        limits.timeout_seconds
    );
    let schema =
        |text: &str| shortened(&serde_json::from_str::<Value>(text).unwrap_or_default().to_string(), MAX_SCHEMA);

    // What it may do comes last, where a long schema can't push it off the screen.
    let rows = [
        ("Slice", manifest.slice.iter().cloned().collect()),
        ("Schema", manifest.schema.iter().map(|own| schema(own.get())).collect()),
        ("Raw schema", manifest.raw_schema.iter().map(|raw| schema(raw.get())).collect()),
        ("Graph", manifest.graph.iter().map(|graph| format!("of {} packages", graph.ecosystem)).collect()),
        (
            "Findings",
            listed(
                &manifest
                    .findings
                    .iter()
                    .map(|(id, kind)| format!("{id} ({})", kind.severity.name()))
                    .collect::<Vec<_>>(),
            ),
        ),
        ("Digest", vec![probe.digest().to_string()]),
        ("Runs if", listed(&manifest.applies_when)),
        ("Lists", vec!["the name of every file".to_owned()]),
        (
            "Reads",
            manifest.reads.iter().map(read).chain(granted.map(|glob| printable(glob) + "  (granted by you)")).collect(),
        ),
        ("Sees slices", listed(&manifest.requires.iter().map(ToString::to_string).collect::<Vec<_>>())),
        ("Catalogs", listed(&manifest.catalogs)),
        (
            "Tools",
            manifest.tools.first().map(|_| manifest.tools.join(", ") + " (only `--version`)").into_iter().collect(),
        ),
        ("Limits", vec![limits]),
    ];
    let row = |(label, lines): &(&str, Vec<String>)| {
        let text = if lines.is_empty() { "none".to_owned() } else { lines.join(&format!("\n{:14}", "")) };
        format!("  {LABEL}{label:12}{LABEL:#}{text}\n")
    };
    let heading = format!(
        "{BOLD}{} {}{BOLD:#}: {}\n",
        manifest.name,
        manifest.version,
        shortened(&manifest.description, MAX_TEXT)
    );
    Ok([heading].into_iter().chain(rows.iter().map(row)).collect())
}

fn shortened(text: &str, length: usize) -> String {
    let cut = if text.chars().nth(length).is_some() { "… (`--json` shows all)" } else { "" };
    printable(&format!("{text:.length$}{cut}"))
}
