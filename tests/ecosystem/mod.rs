//! Patches in; an SVD, a GDB script and a web page out.

mod export;
mod gdb;
mod page;
mod patch_rules;
mod patches;

use std::path::PathBuf;

use pacsmith_test_support::{scratch, write};

/// Saves a file of one test.
fn file(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch("ecosystem").join(name);
    write(&path, contents);
    path
}
