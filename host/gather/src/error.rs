//! Why a command can't go on. A bad file or probe is never one of these: it is a diagnostic.

/// The result of a step that the whole command depends on.
pub type Result<T> = std::result::Result<T, Error>;

/// A cause, and where one is known, the way out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Its class, which decides the exit code.
    pub kind: ErrorKind,
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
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
        Self { kind, message: message.to_string(), hint: None }
    }

    /// The command could not run.
    pub fn failed(message: impl ToString) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// The arguments are wrong.
    pub fn usage(message: impl ToString) -> Self {
        Self::new(ErrorKind::Usage, message)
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

impl From<codegenie_repo::OpenError> for Error {
    fn from(error: codegenie_repo::OpenError) -> Self {
        Self { hint: error.hint().map(str::to_owned), ..Self::failed(error) }
    }
}
