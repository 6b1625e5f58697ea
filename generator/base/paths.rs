//! Paths as people type them, on this system or on another.

use std::path::{Path, PathBuf};

/// A path from a config in `folder`. One that was written on Windows must name the same file in CI.
pub fn from_config(folder: &Path, typed: &Path) -> PathBuf {
    let typed = PathBuf::from(typed.to_string_lossy().replace('\\', "/"));
    match (typed.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) if !folder.join("~").exists() => home.join(rest),
        _ => folder.join(typed),
    }
}

/// The first part of a path that does not exist, and the folder that lacks it.
fn first_missing(path: &Path) -> Option<(&Path, String)> {
    let is_missing =
        |part: &&Path| !part.as_os_str().is_empty() && part.symlink_metadata().is_err();
    let missing = path.ancestors().take_while(is_missing).last()?;
    Some((missing.parent()?, missing.file_name()?.to_string_lossy().into_owned()))
}

/// Why a path that does not exist cannot be meant as it reads on this system.
pub fn foreign_spelling(path: &Path) -> Option<String> {
    let (_, name) = first_missing(path)?;
    if path.to_string_lossy().contains(char::is_control) {
        return Some(
            "it holds a control character: between double quotes in TOML, write `/` for `\\`"
                .into(),
        );
    }
    match name.as_bytes() {
        [letter, b':'] if letter.is_ascii_alphabetic() => {
            Some(format!("`{name}` is a drive of Windows: give the path from the config's folder"))
        }
        [b'~' | b'$', ..] | [b'%', .., b'%'] => {
            Some(format!("`{name}` is not expanded: give the path from the config's folder"))
        }
        _ => None,
    }
}

/// The same, or else the file that Windows and macOS would have found.
pub fn misspelling(path: &Path) -> Option<String> {
    foreign_spelling(path).or_else(|| {
        let (folder, name) = first_missing(path)?;
        let mut others = Path::new(".").join(folder).read_dir().ok()?.flatten();
        let other = others.find(|entry| entry.file_name().eq_ignore_ascii_case(&name))?;
        Some(format!("letter case counts here: did you mean `{}`?", other.file_name().display()))
    })
}
