//! What the tests expect of the S32K1 chips, from sources other than the profiles.

use pacsmith_test_support::{read, root};

/// The flags that a write of 0 clears, as NXP's FTM and PDB drivers do it.
pub const ZERO_TO_CLEAR: [&str; 9] = [
    "FTM?.SC.TOF",
    "FTM?.SC.RF",
    "FTM?.C?SC.CHF",
    "FTM?.STATUS.CH?F",
    "FTM?.FMS.FAULTF*",
    "FTM?.EXTTRIG.TRIGF",
    "PDB?.SC.PDBIF",
    "PDB?.CH?S.ERR",
    "PDB?.CH?S.CF",
];

/// Write-1 flags that Arm's architecture has and the table lacks.
pub const ARM_FLAGS: [&str; 2] = ["S32_SCB.HFSR.DEBUGEVT", "S32_SCB.AFSR.AUXFAULT"];

/// The rows of a table in svd/documented/, without its header.
pub fn rows(name: &str) -> Vec<Vec<String>> {
    let table = read(&root().join("svd/documented").join(name));
    table.lines().skip(1).map(|row| row.split(',').map(str::to_owned).collect()).collect()
}

/// A glob for each write-1 flag, in the names of the fixed device.
pub fn one_to_clear() -> Vec<String> {
    let glob = |row: Vec<String>| row[..3].join(".").replace(".SAI_", ".");
    rows("write-one-to-clear.csv").into_iter().map(glob).collect()
}
