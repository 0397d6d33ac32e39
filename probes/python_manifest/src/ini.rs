//! The INI of `setup.cfg` and `tox.ini`.

use codegenie_sdk::Refusal;

use crate::requirement::normalised;

pub(crate) struct Setting<'a> {
    pub(crate) section: &'a str,
    pub(crate) key: &'a str,
    /// What follows the key, which may be nothing, and then each line that continues it.
    pub(crate) lines: Vec<(u32, &'a str)>,
}

impl<'a> Setting<'a> {
    pub(crate) fn has_key(&self, key: &str) -> bool {
        normalised(self.key) == key
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &'a str> {
        self.lines.iter().map(|(_, text)| *text).filter(|text| !text.is_empty())
    }

    /// One on each line. A value of one line is split at `;`, unless that starts a marker, which has quotes.
    pub(crate) fn requirements(&self) -> Vec<(u32, &'a str)> {
        let mut found = Vec::new();
        for &(line, text) in &self.lines {
            let text = text.split(" #").next().unwrap_or(text);
            if self.lines.len() == 1 && !text.contains(['"', '\'']) {
                found.extend(text.split(';').map(|part| (line, part.trim())));
            } else {
                found.push((line, text.trim()));
            }
        }
        found.retain(|(_, text)| !text.is_empty() && !text.starts_with('#'));
        found
    }
}

/// Reads INI as Python's `configparser` does: a line that is indented further than a key continues its value.
pub(crate) fn settings(text: &str) -> Result<Vec<Setting<'_>>, Refusal> {
    let mut settings = Vec::<Setting<'_>>::new();
    let mut section = None;
    let mut key_indent = None;
    for (line, number) in text.lines().zip(1..) {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if let Some(open) = settings.last_mut().filter(|_| key_indent.is_some_and(|key| indent > key)) {
            open.lines.push((number, content));
        } else if let Some((name, _)) = content.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            section = Some(name);
            key_indent = None;
        } else if let Some((section, (key, value))) = section.zip(content.split_once(['=', ':'])) {
            settings.push(Setting { section, key: key.trim(), lines: vec![(number, value.trim())] });
            key_indent = Some(indent);
        } else {
            return Err(Refusal::malformed(number, "this is neither a `[section]` nor a `key = value` in one"));
        }
    }
    Ok(settings)
}
