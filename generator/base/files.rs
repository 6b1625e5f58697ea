//! Files by their path, in memory and on disk.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::diagnostic::{Error, Result};

/// A crate's files by their path in it, with `/` between folders.
pub type Files = BTreeMap<String, String>;

/// All but the folders under `root/inside`, by their path from `root`. No link inside is followed.
pub fn files_under(root: &Path, inside: &str) -> Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(root.join(inside)).min_depth(1) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).to_owned();
            Error::io("read", &path, error.into_io_error().unwrap_or(ErrorKind::Other.into()))
        })?;
        if !entry.file_type().is_dir() {
            let parts = entry.path().strip_prefix(root).into_iter().flatten();
            let name = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
            files.insert(name, entry.into_path());
        }
    }
    Ok(files)
}
