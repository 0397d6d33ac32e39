//! The output folder: the document, the raw artifacts and the audit records.

pub mod audit;
mod folder;
mod write;
pub(crate) mod yaml;

pub use folder::OutputFolder;

/// The document's name in the output folder.
pub const DOCUMENT: &str = "repo-context.yaml";
/// The name of the document with slices that broke their schema.
pub const INVALID_DOCUMENT: &str = "repo-context.yaml.invalid";
/// Where the output goes in a repository, unless the user names a folder.
pub const DEFAULT_FOLDER: &str = ".codegenie/context";

const RAW: &str = "raw";
const RUNS: &str = "runs";
const STAGING: &str = ".incomplete";

/// Whether a terminal or an editor would act on `character`, or hide it, rather than show it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Escapes what JSON allows in a string as it is, and a terminal would act on.
pub fn printable_json(json: &str) -> String {
    let mut printable = String::with_capacity(json.len());
    for character in json.chars() {
        if character >= '\u{7f}' && is_unprintable(character) {
            printable.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            printable.push(character);
        }
    }
    printable
}
