//! Expands port ranges, within a limit for the whole repository.

use std::ops::RangeInclusive;

use codegenie_sdk::{Confidence, Place, Report};

/// Room for a few whole ranges. Without a limit, a small file of `1-65535` would cost the slice.
const MAX_PORTS: usize = 200_000;

/// The ports that ranges have added so far.
#[derive(Debug, Default)]
pub struct PortBudget(usize);

impl PortBudget {
    /// The ports of `80`, `53/udp` or `7000-7002`. Text that names none gives none.
    pub fn expand(&mut self, written: &str, report: &mut Report, place: impl Into<Place>) -> Vec<u16> {
        let Some(range) = parse(written) else { return Vec::new() };
        self.0 += range.len().saturating_sub(1);
        if range.len() > 1 && self.0 > MAX_PORTS {
            let message =
                format!("port ranges add up to more than {MAX_PORTS} ports, so only the ends of {written} are listed");
            report.warn("ports.too_many", place, message).lower(Confidence::Medium);
            return vec![*range.start(), *range.end()];
        }
        range.collect()
    }
}

fn parse(written: &str) -> Option<RangeInclusive<u16>> {
    let numbers = written.split('/').next()?;
    let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
}
