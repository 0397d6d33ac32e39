//! Writes commands for a POSIX shell.

/// As one word.
pub(crate) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// `command`, run in a folder of the repository.
pub(crate) fn within(folder: &str, command: &str) -> String {
    match folder {
        "." => command.to_owned(),
        folder => format!("cd {} && {command}", quoted(&format!("./{folder}"))),
    }
}
