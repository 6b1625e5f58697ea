//! The error that stops a run, and the finding that a stage reports.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::source::Origin;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why pacsmith could not run: a cause, and where it lies.
///
/// It displays as `file:line:column: cause`.
#[derive(Debug)]
pub struct Error(pub(crate) Box<Cause>);

#[derive(Debug, Default)]
pub(crate) struct Cause {
    pub message: String,
    pub path: Option<PathBuf>,
    pub origin: Origin,
    pub help: Option<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Cause { message: message.into(), ..Cause::default() }))
    }

    /// A failed file operation: `Error::io("read", path, error)`.
    pub(crate) fn io(verb: &str, path: &Path, error: std::io::Error) -> Self {
        Self::new(format!("cannot {verb} it: {error}")).in_file(path)
    }

    /// Names the file, unless the error already names one.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.path.get_or_insert_with(|| path.to_owned());
        self
    }

    pub(crate) fn at(mut self, origin: Origin) -> Self {
        self.0.origin = origin;
        self
    }

    /// Says what to do about it.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cause { message, path, origin, help } = &*self.0;
        let mut text = format!("{}{message}", place(path.as_deref(), *origin));
        if let Some(help) = help {
            text.push_str(&format!("\n  help: {help}"));
        }
        f.write_str(&crate::base::text::printable(&text))
    }
}

impl std::error::Error for Error {}

/// `file:line:column: `, or as much of it as is known.
pub fn place(path: Option<&Path>, Origin { line, column }: Origin) -> String {
    match (path, line) {
        (Some(path), 0) => format!("{}: ", path.display()),
        (Some(path), _) => format!("{}:{line}:{column}: ", path.display()),
        (None, 0) => String::new(),
        (None, _) => format!("line {line}: "),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Note,
    Warning,
    Error,
}

/// Something that a stage noticed and that does not stop the run.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The kind of finding, in kebab case. Users' configs and scripts rely on it.
    pub rule: &'static str,
    pub level: Level,
    /// What it is about, as a dotted name: `LPUART0.STAT.OR`.
    pub subject: String,
    pub message: String,
    /// Its place in the SVD, where it has one.
    pub origin: Origin,
}

impl Finding {
    pub fn new(
        level: Level,
        rule: &'static str,
        subject: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        let (subject, message) = (subject.into(), message.into());
        Self { rule, level, subject, message, origin: Origin::default() }
    }

    pub fn at(mut self, origin: Origin) -> Self {
        self.origin = origin;
        self
    }

    /// The finding as one line, with its place in the file `svd`.
    pub fn describe(&self, svd: &Path) -> String {
        let Self { subject, message, origin, .. } = self;
        let separator = if subject.is_empty() { "" } else { ": " };
        let line = format!("{}{subject}{separator}{message}", place(Some(svd), *origin));
        crate::base::text::printable(&line).replace('\n', " ")
    }
}
