//! Printing: results to stdout, messages to stderr.

pub mod check;
pub mod chips;
mod columns;
pub mod decode;
pub mod diff;
pub mod ensemble;
pub mod generate;
pub mod inspect;
pub mod lint;
pub mod map;
mod snippet;
pub mod verify;

use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::base::diagnostic::{Error, Level, Result};
use crate::base::text::{printable, printable_json, without_commands};

/// The version of every JSON report. Within one version, keys are only ever added.
const JSON_VERSION: u32 = 1;

/// How a command ended. A command that could not run gives an `Error` instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Clean,
    Found,
}

impl Outcome {
    pub fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::Clean }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// Prints a result. Colour is removed where it is not wanted, but text from outside must have
/// gone through `text::printable`. A reader that has gone away is not an error.
pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), &without_commands(text))
}

/// Prints a result in a format that has its own ways to keep text as text.
pub fn print_exactly(text: &str) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

fn write(mut stdout: impl Write, text: &str) -> Result<()> {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints `body`, which must serialise as an object, under the keys that every report has.
pub fn print_json(command: &str, body: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Report<'a, T> {
        format_version: u32,
        command: &'a str,
        #[serde(flatten)]
        body: &'a T,
    }
    let report = Report { format_version: JSON_VERSION, command, body };
    let json = serde_json::to_string_pretty(&report)
        .map_err(|error| Error::new(format!("cannot write the result: {error}")))?;
    print_exactly(&(printable_json(json) + "\n"))
}

/// Prints `warning: text` to stderr.
pub fn message(level: Level, text: &str) {
    // With stderr closed there is nowhere left to complain.
    let _ =
        writeln!(anstream::stderr(), "{}: {}", label(level), without_commands(&printable(text)));
}

/// The level's name, in its colour.
pub fn label(level: Level) -> String {
    let colour = match level {
        Level::Note => AnsiColor::Cyan,
        Level::Warning => AnsiColor::Yellow,
        Level::Error => AnsiColor::Red,
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    format!("{style}{level}{style:#}")
}
