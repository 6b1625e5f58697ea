//! The record of what pacsmith wrote, which a generated crate carries.
//!
//! It is how `generate` tells its own files from the user's, and a hand edit from an older result.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::diagnostic::{Error, Result};
use crate::emit::Files;
use crate::model::Origin;

pub const RECORD_FILE: &str = "pacsmith-record.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    format_version: u32,
    /// The version of pacsmith that wrote the crate.
    pub pacsmith_version: String,
    /// The SHA-256 of every other generated file.
    pub files: BTreeMap<String, String>,
}

impl Record {
    /// Adds the record of `files` to them.
    pub fn add_to(files: &mut Files) {
        let record = Self {
            format_version: FORMAT_VERSION,
            pacsmith_version: env!("CARGO_PKG_VERSION").to_owned(),
            files: files
                .iter()
                .map(|(path, text)| (path.clone(), digest(text.as_bytes())))
                .collect(),
        };
        let json = serde_json::to_string_pretty(&record).expect("strings and numbers are JSON");
        files.insert(RECORD_FILE.to_owned(), json + "\n");
    }

    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let record: Self = serde_json::from_slice(bytes).map_err(|fault| {
            let origin = Origin { line: fault.line() as u32, column: fault.column() as u32 };
            Error::new(format!("this record is damaged: {fault}")).in_file(path).at(origin)
        })?;
        if record.format_version > FORMAT_VERSION {
            let message =
                format!("pacsmith {} wrote this record in a later format", record.pacsmith_version);
            return Err(Error::new(message).in_file(path));
        }
        // The paths decide what is deleted, so none may lead out of the crate.
        match record.files.keys().find(|file| !is_inside(file)) {
            Some(file) => {
                Err(Error::new(format!("this record lists {file:?}, which is not in the crate"))
                    .in_file(path))
            }
            None => Ok(record),
        }
    }

    /// Whether `bytes` are what pacsmith wrote to `path`, apart from line ends.
    pub fn matches(&self, path: &str, bytes: &[u8]) -> bool {
        self.files.get(path).is_some_and(|known| *known == digest(&with_unix_line_ends(bytes)))
    }
}

pub fn with_unix_line_ends(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let pieces = lines.flat_map(|line| match line.strip_suffix(b"\r\n") {
        Some(text) => [text, b"\n"],
        None => [line, b""],
    });
    pieces.flatten().copied().collect()
}

fn is_inside(path: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    path.split('/')
        .all(|part| !matches!(part, "" | "." | ".." | ".git") && part.chars().all(is_plain))
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
