//! `replace` in `go.mod` and `go.work`. Broken syntax is `go_manifest`'s to report.

use crate::recorder::Recorder;
use crate::words;

pub(crate) fn read(text: &str, recorder: &mut Recorder) {
    // No other directive has an arrow, so it doesn't matter whether a line is in a block.
    for (written, line) in text.lines().zip(1..).filter(|(written, _)| written.contains("=>")) {
        let Some((old, new)) = words::before_comment(written, &["//"]).split_once("=>") else { continue };
        let mut old = old.split_whitespace().map(unquoted).skip_while(|word| *word == "replace");
        let Some(module) = old.next() else { continue };
        let new = new.trim();
        match new.rsplit_once(char::is_whitespace).filter(|_| !unquoted(new).starts_with(['.', '/'])) {
            Some((other, _version)) if unquoted(other.trim_end()) == module => {}
            Some((other, _version)) => recorder.replaced_remotely(line, module, unquoted(other.trim_end())),
            None => recorder.replaced_by_folder(line, module, unquoted(new)),
        }
    }
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '`'])
}
