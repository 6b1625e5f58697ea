//! Instructions in single operations, beside the same written by hand or with cortex-m.

use std::collections::BTreeMap;
use std::process::Command;

use pacsmith_test_support::M4;

use super::tools::Tool;
use super::{firmware, table, verdict};
use crate::shell::{Result, output};

pub fn report() -> Result {
    let package = firmware::package("operations", "operations", &Tool::Pacsmith.s32k144()?, &[]);
    let elf = package.build(&["--target", M4, "--release"]);
    let listing =
        output(Command::new("arm-none-eabi-objdump").args(["-d", "--no-show-raw-insn"]).arg(&elf))?;
    let symbols = output(Command::new("arm-none-eabi-nm").arg(&elf))?;
    let counts = instructions_by_address(&listing);
    // Identical functions are merged, so the listing names only one of them.
    let count = |name: &str| {
        let line = symbols.lines().find(|line| line.ends_with(&format!(" {name}")));
        let count = line.and_then(|line| counts.get(line.split(' ').next()?));
        count.copied().ok_or_else(|| format!("the program has no function {name}"))
    };
    let mut rows = Vec::new();
    for operation in
        symbols.lines().filter_map(|line| line.split_once(" ours_")).map(|(_, name)| name)
    {
        let (ours, theirs) =
            (count(&format!("ours_{operation}"))?, count(&format!("theirs_{operation}"))?);
        let verdict = verdict("no more", ours <= theirs);
        rows.push(vec![format!("`{operation}`"), ours.to_string(), theirs.to_string(), verdict]);
    }
    table(
        "Single operations",
        &["Instructions", "pacsmith", "By hand, or cortex-m", "Target"],
        &rows,
    );
    Ok(())
}

/// Each function's instructions, without its constants and padding.
fn instructions_by_address(listing: &str) -> BTreeMap<&str, usize> {
    let is_instruction = |line: &&str| {
        line.split('\t')
            .nth(1)
            .is_some_and(|name| !name.starts_with('.') && !matches!(name, "nop" | "bmi.n"))
    };
    let functions = listing.split("\n\n").filter_map(|function| function.split_once(" <"));
    functions
        .map(|(address, body)| (address, body.lines().filter(is_instruction).count()))
        .collect()
}
