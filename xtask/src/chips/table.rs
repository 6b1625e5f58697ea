//! The tables of facts, which are CSV files.

use std::path::Path;

use wildmatch::WildMatch;

use crate::shell::Result;

/// A type of peripheral, one of its registers and a field.
pub type Key = [String; 3];

/// The rows below the heading.
pub fn rows<const N: usize>(path: &Path) -> Result<Vec<[String; N]>> {
    let in_file = |error: csv::Error| format!("{}: {error}", path.display());
    let mut rows = Vec::new();
    for record in csv::Reader::from_path(path).map_err(in_file)?.records() {
        let cells = Vec::from_iter(record.map_err(in_file)?.iter().map(str::to_owned));
        rows.push(cells.try_into().map_err(|_| format!("{} has not {N} columns", path.display()))?);
    }
    Ok(rows)
}

/// The test whether a key has these three globs' names.
pub fn matches(globs: [&str; 3]) -> impl Fn(&Key) -> bool + use<> {
    let globs = globs.map(WildMatch::new);
    move |key| globs.iter().zip(key).all(|(glob, name)| glob.matches(name))
}

pub fn number(text: &str) -> Result<u64> {
    let number = text.strip_prefix("0x").map_or(text.parse(), |hex| u64::from_str_radix(hex, 16));
    Ok(number.map_err(|_| format!("`{text}` is no number"))?)
}
