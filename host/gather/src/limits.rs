//! Settles the limits that a probe runs under.

use codegenie_config::{Config, LimitChanges};
use codegenie_sandbox::Limits;

use crate::manifest::Manifest;

/// A probe's limits. Its manifest may lower them, and only the user raise them.
pub fn of(manifest: &Manifest, config: &Config) -> Limits {
    let own = config.probes.get(manifest.name.as_str()).map(|own| own.limits).unwrap_or_default();
    let general = set(config.limits, Limits::default());
    set(own, lower(manifest.limits, general))
}

/// `limits`, with those of `changes` that are lower.
pub fn lower(changes: LimitChanges, limits: Limits) -> Limits {
    let wanted = set(changes, limits);
    Limits {
        fuel: wanted.fuel.min(limits.fuel),
        memory_bytes: wanted.memory_bytes.min(limits.memory_bytes),
        timeout_seconds: wanted.timeout_seconds.min(limits.timeout_seconds),
    }
}

fn set(changes: LimitChanges, limits: Limits) -> Limits {
    Limits {
        fuel: changes.fuel.unwrap_or(limits.fuel),
        memory_bytes: changes.memory_bytes.unwrap_or(limits.memory_bytes),
        timeout_seconds: changes.timeout_seconds.unwrap_or(limits.timeout_seconds),
    }
}
