//! Makes the built-in chips' registers and wiring from the tables of facts. The types in
//! generator/input/builtin/schema.rs define what it writes.

mod file;
mod registers;
mod table;
mod titles;
mod twin_inputs;
mod values;
mod wiring;

use std::collections::BTreeMap;
use std::fs;

use pacsmith_test_support::{root, tree, write};

use crate::shell::Result;

/// The text of each file, by its path under `svd/profiles/`.
type Texts = BTreeMap<String, String>;

pub fn run() -> Result {
    let (texts, folder) = (import()?, root().join("svd/profiles"));
    for stale in committed().keys().filter(|path| !texts.contains_key(*path)) {
        fs::remove_file(folder.join(stale))?;
    }
    texts.iter().for_each(|(path, text)| write(&folder.join(path), text));
    Ok(())
}

fn import() -> Result<Texts> {
    let files = registers::import()?.into_iter().chain(wiring::import()?);
    Ok(files.map(|(path, file)| (path, file.into_json())).collect())
}

fn committed() -> BTreeMap<String, Vec<u8>> {
    let files = tree(&root().join("svd/profiles")).into_iter();
    files.filter(|(path, _)| path.ends_with(".json")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_data_is_the_importer_s_output() {
        let (imported, committed) = (import().unwrap(), committed());
        assert_eq!(Vec::from_iter(imported.keys()), Vec::from_iter(committed.keys()));
        for (path, text) in imported {
            assert!(committed[&path] == text.as_bytes(), "run `cargo xtask chips`: {path} differs");
        }
    }
}
