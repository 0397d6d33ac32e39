//! Takes a probe's findings out of its `extra`, and holds them to the kinds that it declares.

use codegenie_document::Finding;
use codegenie_facts::findings::Findings;
use codegenie_sandbox::Failure;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::manifest::Manifest;

const MAX_BYTES: usize = 16_000_000;
const MAX_FINDINGS: usize = 100_000;

/// The inner error says how they break their schema. Too many are a failure, since dropping one could pass a gate.
pub(crate) fn parse(manifest: &Manifest, extra: Option<&str>) -> Result<Result<Vec<Finding>, String>, Failure> {
    let Some(extra) = extra.filter(|extra| !manifest.findings.is_empty() || has_findings(extra)) else {
        return Ok(Ok(Vec::new()));
    };
    if extra.len() > MAX_BYTES {
        return Err(Failure::OutputTooLarge(format!("its findings have more than {MAX_BYTES} bytes")));
    }
    let findings = match read(extra) {
        Ok(findings) => findings,
        Err(cause) => return Ok(Err(format!("in its findings, {cause}"))),
    };
    if findings.len() > MAX_FINDINGS {
        return Err(Failure::OutputTooLarge(format!("it has more than {MAX_FINDINGS} findings")));
    }
    Ok(match findings.iter().find(|finding| !manifest.findings.contains_key(finding.id.as_str())) {
        Some(finding) => Err(format!("it gave the finding `{}`, which its manifest does not declare", finding.id)),
        None => Ok(findings),
    })
}

fn read(extra: &str) -> Result<Vec<Finding>, String> {
    // JavaScript and Python can write half a surrogate pair, which this mends.
    let extra = codegenie_sdk::json::compact(extra).map_err(|refusal| refusal.message)?;
    serde_json::from_str(&extra).map(|Findings { findings }| findings).map_err(|error| error.to_string())
}

/// A probe that declares no kinds may keep anything else there.
fn has_findings(extra: &str) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        findings: Option<IgnoredAny>,
    }
    extra.trim_start().starts_with('{') && serde_json::from_str(extra).is_ok_and(|Keys { findings }| findings.is_some())
}
