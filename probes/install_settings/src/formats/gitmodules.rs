//! `.gitmodules`, in the syntax of git's configuration.

use crate::recorder::{ARRIVES, Recorder};
use crate::{address, rules, words};

pub(crate) fn read(text: &str, recorder: &mut Recorder) {
    let mut submodule = String::new();
    let mut lines = text.lines().zip(1..);
    while let Some((written, line)) = lines.next() {
        let mut joined = written.to_owned();
        let mut last = written;
        while is_continued(last) {
            joined.pop();
            last = lines.next().map_or("", |(next, _)| next);
            joined.push_str(last);
        }
        let mut content = words::before_comment(&joined, &["#", ";"]).trim();
        // A setting may follow its header on the same line.
        while let Some(rest) = content.strip_prefix('[') {
            let header = words::before_comment(rest, &["]"]);
            submodule = words::split(header).join(" ");
            content = rest.get(header.len() + 1..).unwrap_or_default().trim_start();
        }
        if let Some((key, value)) = content.split_once('=').filter(|_| recorder.has_room_for(&[&submodule])) {
            setting(&submodule, key.trim(), value.replace('"', "").trim(), line, recorder);
        }
    }
}

fn is_continued(line: &str) -> bool {
    let has_comment = words::before_comment(line, &["#", ";"]).len() < line.len();
    !has_comment && line.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
}

fn setting(submodule: &str, key: &str, value: &str, line: u32, recorder: &mut Recorder) {
    if key.eq_ignore_ascii_case("url") {
        let address = address::public(value);
        let address = address.strip_suffix(".git").unwrap_or(&address);
        let message = format!("the code of `{submodule}` comes from {address}");
        recorder.add(rules::REGISTRY_SET, line, submodule, address, ARRIVES, message);
    } else if key.eq_ignore_ascii_case("update") && value.starts_with('!') {
        let message = format!("`update` names a command to run when `{submodule}` is updated");
        recorder.add(rules::INSTALLER_COMMAND, line, submodule, &address::withheld(value), ARRIVES, message);
    }
}
