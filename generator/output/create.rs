//! New files and folders, which go again unless all of them could be made.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::Files;
use crate::base::diagnostic::{Error, Result};

/// Writes files that are the user's from now on, so none may exist yet.
pub fn create(files: &Files) -> Result<()> {
    if let Some(path) = files.keys().map(Path::new).find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::new("refusing to overwrite this file").in_file(path));
    }
    let mut made = Made::default();
    for (path, text) in files {
        made.file(path.as_ref(), text).map_err(|error| Error::io("write", path.as_ref(), error))?;
    }
    made.keep();
    Ok(())
}

/// What has been made so far. Dropping it removes those files, and those folders if they are empty.
#[derive(Default)]
pub struct Made(Vec<PathBuf>);

impl Made {
    pub fn folder(&mut self, path: &Path) -> io::Result<()> {
        let is_missing = |it: &&Path| !it.as_os_str().is_empty() && !it.exists();
        let missing = Vec::from_iter(path.ancestors().take_while(is_missing));
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(path)
    }

    fn file(&mut self, path: &Path, text: &str) -> io::Result<()> {
        self.folder(path.parent().unwrap_or(Path::new("")))?;
        let mut file = File::create_new(path)?;
        self.0.push(path.to_owned());
        file.write_all(text.as_bytes())
    }

    pub fn keep(&mut self) {
        self.0.clear();
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            let _ = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
        }
    }
}
