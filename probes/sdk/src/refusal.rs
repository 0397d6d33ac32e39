//! The one error type for a file that can't be read or parsed.

use std::fmt;

/// Why the host or a reader gave up on a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The class of problem.
    pub kind: RefusalKind,
    /// Where in the file, counted from 1.
    pub line: Option<u32>,
    /// The cause, for a person.
    pub message: String,
}

/// The class of a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RefusalKind {
    /// The repository has no such file.
    NotFound,
    /// The manifest or the user doesn't allow it to be read.
    NotGranted,
    /// It is a folder, a pipe or a device.
    NotAFile,
    /// It is a link to something that may not be read.
    SymlinkRefused,
    /// It is larger than the cap.
    SizeCapExceeded,
    /// It nests too deeply, or its aliases expand too far.
    DepthCapExceeded,
    /// Its syntax is broken.
    Malformed,
    /// Anything else.
    Unreadable,
}

impl RefusalKind {
    const NAMES: [(Self, &str); 8] = [
        (Self::NotFound, "not_found"),
        (Self::NotGranted, "not_granted"),
        (Self::NotAFile, "not_a_file"),
        (Self::SymlinkRefused, "symlink_refused"),
        (Self::SizeCapExceeded, "size_cap_exceeded"),
        (Self::DepthCapExceeded, "depth_cap_exceeded"),
        (Self::Malformed, "malformed"),
        (Self::Unreadable, "unreadable"),
    ];

    /// Its name in the WIT contract, which is also the second half of a diagnostic id.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(kind, _)| *kind == self).map_or("unreadable", |(_, name)| name)
    }

    /// The kind with that name. One from a later release counts as [`Self::Unreadable`].
    pub fn from_name(name: &str) -> Self {
        Self::NAMES.iter().find(|(_, known)| *known == name).map_or(Self::Unreadable, |(kind, _)| *kind)
    }
}

impl Refusal {
    /// A refusal of the whole file.
    pub fn new(kind: RefusalKind, message: impl Into<String>) -> Self {
        Self { kind, line: None, message: message.into() }
    }

    /// Broken syntax on a line.
    pub fn malformed(line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(RefusalKind::Malformed, message) }
    }

    pub(crate) fn too_deep(line: u32) -> Self {
        let message = format!("it nests deeper than {} levels", crate::caps::DEPTH);
        Self { line: Some(line), ..Self::new(RefusalKind::DepthCapExceeded, message) }
    }

    /// Puts a syntax error down to an unfinished merge, if `text` shows one. A parser trips some
    /// lines away from the marker, with a message that doesn't help.
    pub fn or_merge_conflict(self, text: &str) -> Self {
        match crate::text::merge_marker(text) {
            Some(line) if self.kind == RefusalKind::Malformed => {
                Self::malformed(line, "it holds the markers of an unresolved merge conflict")
            }
            _ => self,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Refusal {}
