//! What the S32K344, and one crate for the six S32K1 chips, cost beside the S32K144.

use pacsmith_test_support::vendor_svd;

use super::measure::{check, compare, lines};
use super::tools::Tool;
use super::{folder, table, verdict};
use crate::shell::Result;

const NAMES: [&str; 3] = ["S32K144", "S32K344", "S32K1"];
const OTHER_S32K1: [&str; 5] = ["S32K116", "S32K118", "S32K142", "S32K146", "S32K148"];

pub fn report() -> Result {
    let generating = compare(15, NAMES, |name| {
        let input = if name == "S32K344" { "--chip=S32K344".into() } else { vendor_svd("S32K144") };
        let mut generate = Tool::Pacsmith.command(&input, &folder(name))?;
        generate.args(OTHER_S32K1.iter().filter(|_| name == "S32K1").map(|chip| vendor_svd(chip)));
        Ok(generate)
    })?;
    let check = |name| check(&folder(name), if name == "S32K1" { &["s32k144"] } else { &[] });
    // The first check builds the dependencies.
    compare(1, NAMES, check)?;
    let checking = compare(5, NAMES, check)?;
    let row = |name: &str, decimals: usize, [one, others @ ..]: [f64; 3], limits: &[f64]| {
        let cell = |(at, figure): (usize, f64)| {
            let judge = |most| format!("; {}", verdict(&format!("{most}×"), figure <= most * one));
            let target = limits.get(at).copied().map(judge).unwrap_or_default();
            format!("{figure:.decimals$} ({:.2}×{target})", figure / one)
        };
        let own = [name.to_owned(), format!("{one:.decimals$}")];
        own.into_iter().chain(others.into_iter().enumerate().map(cell)).collect()
    };
    let rows = [
        row("Generate, s", 3, generating.map(|it| it.seconds), &[1.5, 5.0]),
        row("Generator's memory, MB", 0, generating.map(|it| it.megabytes), &[]),
        row("Lines generated", 0, NAMES.map(|name| lines(&folder(name))), &[]),
        row("`cargo check`, CPU s", 2, checking.map(|it| it.cpu_seconds), &[2.5]),
        row("rustc's memory, MB", 0, checking.map(|it| it.megabytes), &[]),
    ];
    table("Other chips", &["", "S32K144", "S32K344", "Six S32K1 chips"], &rows);
    Ok(())
}
