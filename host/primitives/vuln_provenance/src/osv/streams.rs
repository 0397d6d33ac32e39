//! Keeps the streams of an RPM module apart: a fix for `nodejs:20` says nothing of `nodejs:18`.
//!
//! OSV has no field for the stream. A fix's release shows that it is a module's, and the summary names the stream.

use codegenie_document::Order;

use super::release::Fit;
use crate::sbom::Artifact;

/// As in `1.module+el8.9.0+20473+c4e3d824`, or AlmaLinux's `1.module_el8.9.0+3675+0258a6d9`.
const MARKS: [&str; 2] = [".module+", ".module_"];

/// What stands before and after the number of a module's build. None if `version` is no module's.
pub(super) fn without_module_build(version: &str) -> Option<(&str, &str)> {
    let (before, build) = MARKS.iter().find_map(|mark| version.split_once(mark))?;
    let after = build.rsplit('+').next().and_then(|last| last.split_once('.'));
    Some((before, after.map_or("", |(_, after)| after)))
}

/// The `3.9` of `Moderate: python39:3.9 security update`.
fn streams_in(summary: &str) -> Vec<&str> {
    let pairs = summary.split([' ', ',', '/']).filter_map(|word| word.split_once(':'));
    let is_module = |name: &str| name.starts_with(|first: char| first.is_ascii_lowercase() || first.is_ascii_digit());
    pairs.filter(|(name, stream)| is_module(name) && !stream.is_empty()).map(|(_, stream)| stream).collect()
}

fn parts(version: &str) -> impl Iterator<Item = &str> {
    Order::Rpm.split_epoch(version).1.split(['.', '-'])
}

/// Most streams are called after the version of their main package.
fn is_called_after(stream: &str, version: &str) -> bool {
    parts(version).take(parts(stream).count()).eq(parts(stream))
}

/// Whether `fix` is for the stream of `package`. `version` is the package's under the name that the entry uses.
pub(super) fn fit(package: &Artifact, version: &str, fix: &str, summary: &str) -> Fit {
    let own = package.module_stream();
    let is_modular = own.is_some() || without_module_build(&package.version).is_some();
    if without_module_build(fix).is_none() {
        return if is_modular { Fit::Other } else { Fit::Own };
    }
    let named = streams_in(summary);
    let names_its_version = named.iter().any(|stream| is_called_after(stream, package.source().1));
    let is_same_line = parts(version).take(2).eq(parts(fix).take(2));
    let own_if = |is_own| if is_own { Fit::Own } else { Fit::Other };
    match own {
        // Another packager's build of what the stream holds.
        None if !is_modular && names_its_version => Fit::Unknown,
        None if !is_modular => Fit::Other,
        Some(own) if !named.is_empty() => own_if(named.contains(&own)),
        Some(own) if is_called_after(own, version) => own_if(is_called_after(own, fix)),
        _ if names_its_version || is_same_line => Fit::Own,
        _ if named.iter().any(|stream| is_called_after(stream, fix)) => Fit::Other,
        _ => Fit::Unknown,
    }
}
