//! Judges an RPM whose epoch can't be taken as it is written. A source package's file name has none, a
//! subpackage may have another than its source, and some distributions' records leave them out.

use std::collections::BTreeSet;

use codegenie_document::{Ecosystem, Order};

use super::record::{Affected, Verdict};

/// More of them in one entry are not tried one by one.
const MAX_EPOCHS: usize = 8;

fn number(version: &str) -> u64 {
    Order::Rpm.split_epoch(version).0.and_then(|epoch| epoch.parse().ok()).unwrap_or(0)
}

fn without(version: &str) -> &str {
    Order::Rpm.split_epoch(version).1
}

/// For a `version` whose epoch is known. `writes_epochs` says that a bound without one means 0.
pub(super) fn judge_known(entry: &Affected, rpm: &Ecosystem, version: &str, writes_epochs: bool) -> Verdict {
    let counts = writes_epochs || entry.bounds().any(|bound| without(bound) != bound);
    entry.judge(rpm, Some(if counts { version } else { without(version) }))
}

/// For a `source` version of which only the subpackage at `binary` is installed. Each likely epoch must agree.
pub(super) fn judge_unknown(entry: &Affected, rpm: &Ecosystem, source: &str, binary: &str) -> Verdict {
    let mut epochs: BTreeSet<u64> = entry.bounds().map(number).collect();
    // The fix may have raised the epoch. None is ever lowered, so a higher one is the subpackage's own.
    let may_be_raised = without(binary) == source && entry.bounds().all(|bound| without(bound) != source);
    if epochs.last().is_none_or(|highest| may_be_raised && number(binary) < *highest) {
        epochs.insert(number(binary));
    }
    let tried = epochs.iter().take(MAX_EPOCHS);
    let mut verdicts: BTreeSet<_> = tried.map(|epoch| entry.judge(rpm, Some(&format!("{epoch}:{source}")))).collect();
    let agreed = verdicts.pop_first().filter(|_| verdicts.is_empty() && epochs.len() <= MAX_EPOCHS);
    agreed.unwrap_or_else(|| Verdict::Unjudged("the epoch of its source package is not known".to_owned()))
}
