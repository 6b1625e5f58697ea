//! Instructions a byte in `init_data_bss`, counted in an emulator.

use pacsmith_test_support::{cargo, root};

use super::{table, verdict};
use crate::shell::{Result, output};

const ROUTINES: [&str; 3] = ["init_data_bss", "byte_loop", "cortex_m_rt"];

/// A figure's key in the counts, its name, and the most that it should be.
const FIGURES: [(&str, &str, f64); 3] = [
    ("copy", "copy, a byte", 0.3),
    ("zero", "zero, a byte", 0.2),
    ("code_bytes", "bytes of code", 256.0),
];

pub fn report() -> Result {
    let counts = output(cargo(&root().join("tests/emulator")).args(["run", "--", "count"]))?;
    let counts: serde_json::Map<_, _> = serde_json::from_str(&counts)?;
    let mut rows = Vec::new();
    for (target, routines) in counts.iter().filter(|(_, routines)| routines.is_object()) {
        for (key, name, most) in FIGURES {
            let figures = ROUTINES.map(|routine| routines[routine][key].as_f64());
            let decimals = if most < 1.0 { 3 } else { 0 };
            let mut row = vec![format!("{target}: {name}")];
            row.extend(
                figures.map(|figure| figure.map_or(String::new(), |n| format!("{n:.decimals$}"))),
            );
            row.push(verdict(&most.to_string(), figures[0].is_some_and(|ours| ours <= most)));
            rows.push(row);
        }
    }
    table(
        "Start-up",
        &["Instructions", "`init_data_bss`", "Byte loop", "cortex-m-rt", "Target"],
        &rows,
    );
    Ok(())
}
