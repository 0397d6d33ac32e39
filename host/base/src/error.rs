//! Why a command can't go on. A bad file or probe is never one of these: it is a diagnostic.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// The result of a step that the whole command depends on.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any error, or a plain sentence.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// What went wrong, why, and where one is known, the way out. It prints as one line, with its causes.
#[derive(Clone, Debug)]
pub struct Error {
    /// Its class, which decides the exit code.
    pub kind: ErrorKind,
    /// What to do about it.
    pub hint: Option<String>,
    message: String,
    cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The command could not run.
    Failed,
    /// Its arguments are wrong.
    Usage,
    /// The output may not be written where it was to go.
    OutputRefused,
}

impl Error {
    /// An error with no hint yet.
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, hint: None, message: message.to_string(), cause: None }
    }

    /// The command could not run.
    pub fn failed(message: impl ToString) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// The arguments are wrong.
    pub fn usage(message: impl ToString) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// Something could not be done to a file: ``cannot read `a.txt`: permission denied``.
    pub fn cannot(action: &str, path: &Path, cause: impl Into<Cause>) -> Self {
        Self::failed(format!("cannot {action} `{}`", path.display())).because(cause)
    }

    /// Adds what led to it.
    pub fn because(self, cause: impl Into<Cause>) -> Self {
        Self { cause: Some(cause.into().into()), ..self }
    }

    /// Says what was being done. The kind and the hint stay.
    pub fn context(self, message: impl ToString) -> Self {
        Self { hint: self.hint.clone(), ..Self::new(self.kind, message) }.because(self)
    }

    /// Passes all of its text through `redact`. The causes become part of the message, since they can't be edited.
    pub fn redacted(self, redact: impl Fn(&str) -> String) -> Self {
        Self { hint: self.hint.as_deref().map(&redact), ..Self::new(self.kind, redact(&self.to_string())) }
    }

    /// Adds the way out.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Hints at the known name that `wrong` is closest to, or at all of them.
    pub fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let scored = known.iter().map(|name| (strsim::jaro_winkler(wrong, name), name));
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness > 0.75 => self.hint(format!("did you mean `{name}`?")),
            Some(_) => self.hint(format!("choose from {}", known.join(", "))),
            None => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = self.message.clone();
        for cause in std::iter::successors(std::error::Error::source(self), |cause| cause.source()) {
            let text = cause.to_string();
            // Many errors print their own cause.
            if !line.contains(&text) {
                line.extend([": ", &text]);
            }
        }
        f.pad(&line)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_deref().map(|cause| cause as _)
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;
    use std::io;

    use super::*;

    #[test]
    fn each_cause_is_kept_and_printed_once() {
        let inner = Error::cannot("read", Path::new("a.txt"), io::Error::other("the disk is gone")).hint("plug it in");
        let outer = inner.context("cannot compare");
        assert_eq!(outer.to_string(), "cannot compare: cannot read `a.txt`: the disk is gone");
        assert_eq!(outer.hint.as_deref(), Some("plug it in"));
        assert!(outer.source().unwrap().source().unwrap().is::<io::Error>());
    }

    #[test]
    fn redacting_reaches_the_causes() {
        let error =
            Error::failed("cannot push").because("hunter2 is wrong").redacted(|text| text.replace("hunter2", "it"));
        assert_eq!(error.to_string(), "cannot push: it is wrong");
        assert!(!format!("{error:?}").contains("hunter2"));
    }
}
