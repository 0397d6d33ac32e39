//! Files of compiled code. Test data and vendored folders count, since a payload hides best there.

use std::collections::BTreeSet;

use codegenie_probe_common::FastMap;
use codegenie_sdk::{Host, Result, path};
use serde::Deserialize;

use crate::findings::Findings;
use crate::rules;
use crate::tree::Tree;

pub(crate) const CATALOG: &str = "compiled_code";

#[derive(Deserialize)]
struct Format {
    name: String,
    extensions: Vec<String>,
    #[serde(default)]
    except_prefixes: Vec<String>,
}

/// `judged` are the files that other rules cover.
pub(crate) fn find(host: &impl Host, tree: &Tree, judged: &BTreeSet<String>, found: &mut Findings) -> Result<()> {
    let formats: Vec<Format> = host.catalog_entries(CATALOG)?;
    let by_extension: FastMap<String, &Format> = formats
        .iter()
        .flat_map(|format| format.extensions.iter().map(move |extension| (extension.to_ascii_lowercase(), format)))
        .collect();
    for file in tree.all() {
        let name = path::file_name(file);
        let Some(format) = extension(name).and_then(|extension| by_extension.get(&extension)) else { continue };
        if !judged.contains(file) && !format.except_prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            let message = format!("this {} is compiled code, which can't be reviewed", format.name);
            found.watch(rules::COMPILED_CODE, file, message);
        }
    }
    Ok(())
}

/// `so` for `libz.SO.1.2`.
fn extension(name: &str) -> Option<String> {
    let mut parts = name.split_once('.')?.1.rsplit('.');
    parts.find(|part| !part.bytes().all(|byte| byte.is_ascii_digit())).map(str::to_ascii_lowercase)
}
