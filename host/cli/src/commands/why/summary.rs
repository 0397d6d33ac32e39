//! For each package: its advisories, where it comes from, and the file to change.

use codegenie_vuln_provenance::{Answer, Answers, Confidence, Provenance, Reason};

use super::{tree, verdict};
use crate::terminal::{BOLD, DIM, ERROR, LABEL, WARNING, printable};

pub(super) fn render(answers: &Answers, has_advisories: bool, has_sbom: bool) -> String {
    let by_package = answers.results.chunk_by(|a, b| (&a.ecosystem, &a.package) == (&b.ecosystem, &b.package));
    let mut packages: Vec<&[Answer]> = by_package.collect();
    packages.sort_by_key(|results| results[0].provenance.is_for_development());
    let mut sections: Vec<String> = packages.iter().map(|results| package(results, has_advisories)).collect();
    sections.push(verdict::render(answers, has_advisories, has_sbom));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn package(results: &[Answer], has_advisories: bool) -> String {
    let first = &results[0];
    let ecosystem = first.ecosystem.as_ref().map_or(String::new(), |name| format!("  {DIM}{}{DIM:#}", printable(name)));
    let mut text = format!("{BOLD}{}{BOLD:#}{ecosystem}\n", printable(&first.package));
    // Each advisory has the same origins.
    let by_advisory: Vec<&[Answer]> = results.chunk_by(|a, b| a.advisory == b.advisory).collect();
    if first.advisory.is_some() {
        text.extend(by_advisory.iter().map(|results| advisory(&results[0])));
    } else if has_advisories && first.ecosystem.is_some() {
        text += "  No advisory is known to affect it.\n";
    }
    text.extend(by_advisory[0].iter().map(|answer| match &answer.provenance {
        Provenance::Unknown { reason, details } if answer.ecosystem.is_none() && *reason != Reason::AdapterError => {
            unknown("Not found", *reason, details)
        }
        provenance => origin(provenance),
    }));
    text
}

fn advisory(answer: &Answer) -> String {
    let cves: Vec<&str> =
        answer.aliases.iter().map(String::as_str).filter(|id| id.starts_with("CVE-")).take(3).collect();
    let aliases = if cves.is_empty() { String::new() } else { format!(" ({})", cves.join(", ")) };
    let fix = answer.fixed_in.as_ref().map_or("no fix is listed".to_owned(), |version| format!("fixed in {version}"));
    let id = printable(answer.advisory.as_deref().unwrap_or_default());
    format!("  {ERROR}{id}{ERROR:#}{}\n", printable(&format!("{aliases}: {fix}")))
}

fn origin(provenance: &Provenance) -> String {
    let only_dev = |dev| match dev {
        Some(true) => ", for development only",
        Some(false) => "",
        None => "; whether only development needs it is unknown",
    };
    match provenance {
        Provenance::AppDirect(one) => {
            let file = match &one.version_file {
                Some(file) => format!("{file}, which sets its version for {}", one.manifest_path),
                None => one.manifest_path.clone(),
            };
            let advice = format!("change {file}{}", only_dev(one.dev));
            let own = vec![one.package.clone()];
            let drawing = tree::draw(&one.declarations, [&own].into_iter().chain(&one.other_chains));
            line("Direct dependency", &advice, one.confidence, &one.notes) + &drawing
        }
        Provenance::AppTransitive(one) => {
            let advice = match &one.chain[..] {
                [start, _, ..] => {
                    format!("update {start}, or override it, in {}{}", one.manifest_path, only_dev(one.dev))
                }
                _ => format!("{} lists it{}", one.manifest_path, only_dev(one.dev)),
            };
            let drawing = tree::draw(&one.declarations, [&one.chain].into_iter().chain(&one.other_chains));
            line("Transitive dependency", &advice, one.confidence, &one.notes) + &drawing
        }
        Provenance::AppVendored(one) => {
            let advice = format!("no lockfile has it; replace the copy at {}", one.vendored_path);
            line("Vendored", &advice, one.confidence, &one.notes)
        }
        Provenance::BaseImage(one) => {
            let stage = one.stage.as_ref().map_or(String::new(), |stage| format!(", stage {stage}"));
            let package = one
                .distro_pkg
                .as_ref()
                .map_or("it".to_owned(), |own| format!("its package {} {}", own.name, own.version));
            let advice = format!(
                "{}{stage}; {package} is in the layer {:.19}",
                rebase(&one.dockerfile, &one.from),
                one.layer_digest
            );
            line("Base image", &advice, one.confidence, &one.notes)
        }
        Provenance::RuntimeBundled(one) => {
            let advice = format!("{}; it is at {}", rebase(&one.dockerfile, &one.from), one.bundled_path);
            line(&format!("Ships with {}", one.runtime), &advice, one.confidence, &one.notes)
        }
        Provenance::Both { app_record, base_record } => {
            format!("  {WARNING}It needs two fixes.{WARNING:#}\n{}{}", origin(app_record), origin(base_record))
        }
        Provenance::Unknown { reason, details } => unknown("Unknown", *reason, details),
    }
}

fn unknown(label: &str, reason: Reason, details: &str) -> String {
    let reason = serde_json::json!(reason);
    let reason = reason.as_str().unwrap_or_default();
    format!("  {WARNING}{label}:{WARNING:#} {} {DIM}[{reason}]{DIM:#}\n", printable(details))
}

fn rebase(dockerfile: &Option<String>, from: &Option<String>) -> String {
    match (dockerfile, from) {
        (Some(path), Some(from)) => format!("change `FROM {from}` in {path}"),
        (Some(path), None) => format!("change {path}"),
        (None, _) => "change the image's Dockerfile".to_owned(),
    }
}

fn line(kind: &str, advice: &str, confidence: Confidence, notes: &[String]) -> String {
    let doubt = match confidence {
        Confidence::High => String::new(),
        Confidence::Degraded => format!(" {WARNING}(likely){WARNING:#}"),
        Confidence::Unavailable => format!(" {WARNING}(unconfirmed){WARNING:#}"),
    };
    let notes: String = notes.iter().map(|note| format!("    {DIM}note: {}{DIM:#}\n", printable(note))).collect();
    format!("  {LABEL}{kind}{LABEL:#}{doubt}: {}\n{notes}", printable(advice))
}
