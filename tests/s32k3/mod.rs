//! The built-in chips and NXP's C headers, against the tables that a C compiler made.

mod chips;
mod gateway;
mod headers;
pub mod made_svd;
mod meaning;
mod profile;
mod random_headers;
mod svd;
mod svd_facts;

use std::collections::BTreeSet;
use std::process::Command;

use pacsmith_test_support::{read, run, s32k3_tables};

fn table(name: &str) -> String {
    read(&s32k3_tables().join(format!("{name}.csv")))
}

/// Asserts that a `map` has the table's rows, and no more but the masks of later elements.
#[track_caller]
fn assert_same_rows(mut map: Command, name: &str) {
    let printed = run(map.args(["--no-profile", "--format=csv"])).succeeded().stdout;
    let is_repeat = |row: &&str| {
        row.starts_with("mask") && row.split('[').skip(1).any(|index| !index.starts_with("0]"))
    };
    let table = table(name);
    let ours = BTreeSet::from_iter(printed.lines().filter(|row| !is_repeat(row)));
    let theirs = BTreeSet::from_iter(table.lines());
    assert_eq!(Vec::from_iter(ours.symmetric_difference(&theirs).take(10)), [&""; 0], "{name}");
}
