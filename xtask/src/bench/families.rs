//! What the S32K344 costs beside the S32K144.

use std::fs::File;
use std::process::Command;
use std::time::SystemTime;

use pacsmith_test_support::{M4, cargo, read, tree, vendor_svd, write};

use super::generators::Tool;
use super::measure::compare;
use super::{folder, table, verdict};
use crate::shell::Result;

fn check(chip: &str) -> Result<Command> {
    let manifest = folder(chip).join("Cargo.toml");
    write(&manifest, read(&manifest).replace("[workspace]\n", "") + "[workspace]\n");
    File::options()
        .write(true)
        .open(folder(chip).join("src/lib.rs"))?
        .set_modified(SystemTime::now())?;
    let mut check = cargo(&folder(chip));
    check.args(["check", "--target", M4]);
    Ok(check)
}

pub fn report() -> Result {
    let chips = ["S32K144", "S32K344"];
    let inputs = [vendor_svd(chips[0]), format!("--chip={}", chips[1]).into()];
    let generating =
        compare(15, [0, 1], |at| Tool::Pacsmith.command(&inputs[at], &folder(chips[at])))?;
    // The first check builds the dependencies.
    compare(1, chips, check)?;
    let checking = compare(3, chips, check)?;
    let lines = chips.map(|chip| {
        let sources = tree(&folder(chip)).into_iter().filter(|(path, _)| path.ends_with(".rs"));
        sources.flat_map(|(_, text)| text).filter(|&byte| byte == b'\n').count() as f64
    });
    let row = |name: &str, decimals: usize, [small, large]: [f64; 2], most: Option<f64>| {
        let target = most.map(|most| verdict(&format!("{most}×"), large <= most * small));
        let large = format!("{large:.decimals$} ({:.2}×)", large / small);
        vec![name.to_owned(), format!("{small:.decimals$}"), large, target.unwrap_or_default()]
    };
    let rows = [
        row("Generate, s", 3, generating.map(|it| it.seconds), Some(1.5)),
        row("Generator's memory, MB", 0, generating.map(|it| it.megabytes), None),
        row("Lines generated", 0, lines, None),
        row("`cargo check`, CPU s", 2, checking.map(|it| it.cpu_seconds), Some(2.5)),
        row("rustc's memory, MB", 0, checking.map(|it| it.megabytes), None),
    ];
    table("The S32K3", &["", chips[0], chips[1], "Target"], &rows);
    Ok(())
}
