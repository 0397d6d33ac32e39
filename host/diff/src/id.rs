//! Names a change by its content, so that accepting one lets no other pass.

use std::collections::HashMap;

use codegenie_base::digest::sha256;
use codegenie_base::marks::untagged;
use codegenie_document::FileContent;
use codegenie_sdk::text;
use serde_json::json;

use crate::change::{Change, Content};
use crate::side::Side;

/// In base 36 that is 82 bits. A pull request's author picks both the change that is accepted and the one that follows.
const LENGTH: usize = 16;
const BASE: u32 = 36;

/// Whether `text` could be an id.
pub(crate) fn is_id(text: &str) -> bool {
    text.len() == LENGTH && text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase())
}

/// Call it once the marks have lost their tags, which differ from run to run.
pub(crate) fn assign(changes: &mut [Change], head: &Side<'_>) {
    let mut digests = HashMap::new();
    for change in changes {
        let content = match &change.content {
            Content::Nothing => json!(null),
            Content::Text(text) => json!(untagged(text)),
            Content::File => {
                let digest = digests.entry(change.path.clone()).or_insert_with(|| digest(head, &change.path));
                json!([change.message, digest])
            }
        };
        let all = json!([change.kind.name(), change.path, change.name, change.before, change.after, content]);
        change.id = shortened(&sha256(all.to_string().as_bytes()));
    }
}

/// Of a file without its secrets, which could be guessed against an id.
fn digest(head: &Side<'_>, path: &str) -> Option<String> {
    let files = head.files.filter(|files| !files.is_sensitive(path))?;
    let FileContent::Bytes(bytes) = files.content(path) else { return files.object_id(path) };
    let text = text::decode(bytes.to_vec());
    let clean = files.sanitized(&text);
    Some(if clean == text { sha256(&bytes) } else { sha256(untagged(&clean).as_bytes()) })
}

fn shortened(hex: &str) -> String {
    let number = hex.get(..32).and_then(|start| u128::from_str_radix(start, 16).ok());
    let quotients = std::iter::successors(number, |rest| Some(rest / u128::from(BASE)));
    quotients.filter_map(|rest| char::from_digit((rest % u128::from(BASE)) as u32, BASE)).take(LENGTH).collect()
}
