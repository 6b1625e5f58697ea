//! Whether ten times the device costs ten times as much.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use pacsmith_test_support::{read, vendor_svd};

use super::generators::Tool;
use super::measure::compare;
use super::{folder, table, verdict};
use crate::shell::Result;

/// An SVD with `copies` copies of the S32K144's peripherals. Each copy's names get a letter of
/// their own, so no two share a type, and no profile applies.
fn device(copies: u8) -> Result<PathBuf> {
    let svd = read(&vendor_svd("S32K144")).replace("\r\n", "\n");
    let (head, rest) = svd.split_once("<peripherals>").ok_or("the SVD has no peripherals")?;
    let (peripherals, tail) = rest.split_once("</peripherals>").ok_or("the SVD is cut off")?;
    // Streamed, because Linux counts this process's own peak memory into that of its children.
    let path = folder("scale").join(format!("{copies}.svd"));
    let mut file = File::create(&path)?;
    write!(file, "{}<peripherals>", head.replace("<name>S32K144<", "<name>SCALED<"))?;
    for copy in 0..copies {
        let letter = char::from(b'A' + copy);
        let on_bus = peripherals
            .split_inclusive("</peripheral>")
            .filter(|p| p.contains("<baseAddress>0x400"));
        for peripheral in on_bus {
            let mut pieces = peripheral.split("<interrupt>");
            let mut renamed = pieces.next().unwrap_or_default().to_owned();
            renamed.extend(pieces.filter_map(|piece| Some(piece.split_once("</interrupt>")?.1)));
            let renamed = renamed
                .replacen("<name>", &format!("<name>{letter}_"), 1)
                .replace("<groupName>", &format!("<groupName>{letter}_"))
                .replace(
                    "<register>\n          <name>",
                    &format!("<register>\n          <name>{letter}_"),
                )
                .replace("<baseAddress>0x400", &format!("<baseAddress>0x4{copy:x}0"));
            file.write_all(renamed.as_bytes())?;
        }
    }
    write!(file, "</peripherals>{tail}")?;
    Ok(path)
}

pub fn report() -> Result {
    let svds = [device(1)?, device(10)?];
    let [one, ten] =
        compare(9, svds.each_ref(), |svd| Tool::Pacsmith.command(svd, &folder("scaled")))?;
    let row = |name: &str, decimals: usize, one: f64, ten: f64| {
        let larger = format!("{ten:.decimals$} ({:.1}×)", ten / one);
        vec![
            name.to_owned(),
            format!("{one:.decimals$}"),
            larger,
            verdict("12×", ten <= 12.0 * one),
        ]
    };
    let rows = [
        row("Generate, s", 3, one.seconds, ten.seconds),
        row("Memory, MB", 0, one.megabytes, ten.megabytes),
    ];
    table("Scale", &["", "One copy", "Ten copies", "Target"], &rows);
    Ok(())
}
