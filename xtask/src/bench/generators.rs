//! The generators on the S32K144: what generating costs, and what checking the crate does.

use std::process::Command;

use pacsmith_test_support::{vendor_svd, write};

use super::measure::{Cost, check, compare, lines};
use super::tools::Tool;
use super::{folder, table, verdict};
use crate::shell::{Result, output};

struct Figures {
    generating: Cost,
    lines: f64,
    checking: Cost,
}

/// Generates the crate, and counts its lines.
fn formatted_lines(tool: Tool) -> Result<f64> {
    let pac = tool.s32k144()?;
    if tool == Tool::Svd2rust {
        // Its output is one line. An empty config keeps this project's style out of the count.
        write(&pac.join("rustfmt.toml"), "");
        output(Command::new("rustfmt").arg("--edition=2021").arg(pac.join("lib.rs")))?;
    }
    Ok(lines(&pac))
}

/// Each tool's figures, and the seconds that xmllint takes to read the file.
fn figures() -> Result<([Figures; 4], f64)> {
    eprintln!("generating and checking four crates");
    let svd = vendor_svd("S32K144");
    let [a, b, c, d] = Tool::ALL.map(Some);
    let [generating @ .., reading] = compare(15, [a, b, c, d, None], |tool| {
        let Some(tool) = tool else {
            let mut xmllint = Command::new("xmllint");
            xmllint.arg("--noout").arg(&svd);
            return Ok(xmllint);
        };
        tool.command(&svd, &folder(tool.name()))
    })?;
    let lines = Tool::ALL.into_iter().map(formatted_lines).collect::<Result<Vec<_>>>()?;
    let check = |tool: Tool| check(&folder(tool.name()), tool.features());
    // The first check builds the dependencies, which are not the crate's cost.
    compare(1, Tool::ALL, check)?;
    let checking = compare(5, Tool::ALL, check)?;
    let of = |at| Figures { generating: generating[at], lines: lines[at], checking: checking[at] };
    Ok((std::array::from_fn(of), reading.seconds))
}

pub fn report() -> Result {
    let (all, xmllint) = figures()?;
    let [ours, released, svd2rust, _] = &all;
    let row = |name: &str, decimals: usize, figure: &dyn Fn(&Figures) -> f64, target: String| {
        let other = |it| format!("{:.decimals$} ({:.1}×)", figure(it), figure(it) / figure(ours));
        let own = [name.to_owned(), format!("{:.decimals$}", figure(ours))];
        own.into_iter().chain(all[1..].iter().map(other)).chain([target]).collect()
    };
    let (generating, checking) = (ours.generating, ours.checking);
    let is_quick = svd2rust.generating.seconds >= 7.0 * generating.seconds;
    let reads_quickly = generating.seconds <= 1.6 * xmllint;
    let is_lean = generating.megabytes <= released.generating.megabytes;
    let checks_quickly = svd2rust.checking.cpu_seconds >= 16.0 * checking.cpu_seconds;
    let rows = [
        row("Generate, s", 3, &|it| it.generating.seconds, verdict("svd2rust 7×", is_quick)),
        row(
            "The same, in xmllint's time",
            2,
            &|it| it.generating.seconds / xmllint,
            verdict("1.6", reads_quickly),
        ),
        row(
            "Generator's memory, MB",
            1,
            &|it| it.generating.megabytes,
            verdict("no more than 0.1.0", is_lean),
        ),
        row("Lines generated", 0, &|it| it.lines, String::new()),
        row(
            "`cargo check`, CPU s",
            2,
            &|it| it.checking.cpu_seconds,
            verdict("svd2rust 16×", checks_quickly),
        ),
        row(
            "rustc's memory, MB",
            0,
            &|it| it.checking.megabytes,
            verdict("250", checking.megabytes <= 250.0),
        ),
    ];
    table("The crate", &["S32K144", "pacsmith", "0.1.0", "svd2rust", "svd2pac", "Target"], &rows);
    Ok(())
}
