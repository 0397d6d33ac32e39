//! What a reviewer should look at, in each repository.

use std::collections::BTreeMap;

use codegenie_base::{Cause, Result};
use codegenie_document::{Finding, Severity};

use super::database::{Columns, parameters};
use super::repos::RepoId;
use super::{Transaction, words};

/// A finding, with what its kind says of it.
pub(crate) struct StoredFinding {
    pub(crate) finding: Finding,
    pub(crate) severity: Severity,
    /// False for a kind that is normal to have.
    pub(crate) is_risk: bool,
}

/// By kind, the probe that declares it.
pub(crate) type Kinds = BTreeMap<String, String>;

pub(crate) fn replace(transaction: &mut Transaction<'_>, repo: RepoId, findings: &[StoredFinding]) -> Result<()> {
    transaction.execute("DELETE FROM findings WHERE repo_id = $1", &parameters![repo])?;
    let severities = findings.iter().map(|one| words::of(&one.severity)).collect::<Result<Vec<_>>>()?;
    let tuples = findings.iter().zip(&severities).map(|(StoredFinding { finding, is_risk, .. }, severity)| {
        parameters![repo, finding.id, *severity, *is_risk, finding.path, finding.line, finding.subject, finding.message]
    });
    transaction.execute_for(
        "INSERT INTO findings (repo_id, kind, severity, is_risk, path, line, subject, message) VALUES {values}",
        &tuples.collect::<Vec<_>>(),
    )
}

/// Those that the probes of the latest sync look for.
pub(crate) fn replace_kinds(transaction: &mut Transaction<'_>, kinds: &Kinds) -> Result<()> {
    transaction.execute("DELETE FROM finding_kinds", &[])?;
    let tuples: Vec<_> = kinds.iter().map(|(kind, probe)| parameters![*kind, *probe]).collect();
    transaction.execute_for("INSERT INTO finding_kinds (kind, probe) VALUES {values}", &tuples)
}

pub(crate) fn kinds(transaction: &mut Transaction<'_>) -> Result<Kinds> {
    let read = |row: &mut Columns<'_>| Ok((row.required()?, row.required()?));
    Ok(transaction.rows("SELECT kind, probe FROM finding_kinds", &[], read)?.into_iter().collect())
}

/// Those of these severities, and of these kinds or else of any that is a risk.
pub(crate) fn matching(
    transaction: &mut Transaction<'_>,
    severities: &[Severity],
    kinds: &[&String],
) -> Result<Vec<(RepoId, StoredFinding)>> {
    let severities = severities.iter().map(|one| Ok(format!("'{}'", words::of(one)?))).collect::<Result<Vec<_>>>()?;
    let select = format!(
        "SELECT repo_id, kind, path, subject, message, line, severity, is_risk FROM findings WHERE severity IN ({})",
        severities.join(", ")
    );
    if kinds.is_empty() {
        return transaction.rows(&format!("{select} AND is_risk = 1"), &[], read);
    }
    let kinds: Vec<_> = kinds.iter().map(|kind| parameters![**kind]).collect();
    transaction.rows_for(&format!("{select} AND kind IN (VALUES {{values}})"), &kinds, read)
}

fn read(row: &mut Columns<'_>) -> Result<(RepoId, StoredFinding), Cause> {
    let repo = row.required()?;
    let mut text = || row.required::<String>();
    let mut finding = Finding::new(text()?, text()?, text()?, text()?);
    finding.line = row.optional::<i64>()?.map(u32::try_from).transpose()?;
    Ok((repo, StoredFinding { finding, severity: words::read(row)?, is_risk: row.required()? }))
}
