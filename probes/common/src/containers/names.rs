//! The names by which Dockerfiles are found.

use codegenie_sdk::path;

const FOLDERS: [&str; 4] = ["dockerfiles", "Dockerfiles", "containerfiles", "Containerfiles"];
/// Those that the name of one holds, in lower case.
pub const WORDS: [&str; 2] = ["dockerfile", "containerfile"];

/// Whether the `dockerfile` probe is sure to look into a Dockerfile at this path.
pub fn is_found_by_name(file: &str) -> bool {
    let name = path::file_name(file);
    let is_in_folder = path::parent(file).split('/').any(|folder| FOLDERS.iter().any(|end| folder.ends_with(end)));
    has_word(&name.to_ascii_lowercase())
        || (!name.starts_with('.') && name.ends_with(".docker"))
        || (is_in_folder && !name.contains('.'))
}

/// Whether it holds one of [`WORDS`].
pub fn has_word(lower_case_name: &str) -> bool {
    WORDS.iter().any(|word| lower_case_name.contains(word))
}
