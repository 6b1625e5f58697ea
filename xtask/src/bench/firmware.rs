//! The size of one clock, LPUART and timer bring-up, written on each generator's crate.

use std::path::Path;

use object::{Object, ObjectSection, SectionKind};
use pacsmith_test_support::{M4, Package, read, root};

use super::generators::Tool;
use super::{table, verdict};
use crate::shell::Result;

const PROFILES: &str = r#"cortex-m = "0.7"

[profile.dev]
panic = "abort"

[profile.release]
opt-level = "s"
lto = true
codegen-units = 1
panic = "abort"

# As users have it: debug information makes unoptimised code larger.
[profile.unoptimised]
inherits = "dev"
debug = true
"#;

/// What each program needs besides its own code. There is no start-up code.
const FRAME: &str = "#![no_std]
#![no_main]

mod program;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
";

/// A package whose program is xtask/firmware/`source`.rs.
pub fn package(source: &str, pac: &Path, features: &[&str]) -> Package {
    Package::new(&format!("bench-{source}"), pac, features, PROFILES)
        .file("src/main.rs", FRAME)
        .file("src/program.rs", read(&root().join(format!("xtask/firmware/{source}.rs"))))
}

/// The bytes of code and constants.
fn flash_size(elf: &Path) -> Result<u64> {
    let bytes = std::fs::read(elf)?;
    let file = object::File::parse(&*bytes)?;
    let is_stored =
        |kind| matches!(kind, SectionKind::Text | SectionKind::ReadOnlyData | SectionKind::Data);
    Ok(file
        .sections()
        .filter(|section| is_stored(section.kind()))
        .map(|section| section.size())
        .sum())
}

pub fn report() -> Result {
    let mut sizes = [Vec::new(), Vec::new()];
    for tool in Tool::ALL {
        eprintln!("building firmware on {}", tool.name());
        let package = package(tool.name(), &tool.s32k144()?, tool.features());
        for (profile, sizes) in ["release", "unoptimised"].into_iter().zip(&mut sizes) {
            sizes.push(flash_size(&package.build(&["--target", M4, "--profile", profile]))?);
        }
    }
    let row = |name: &str, sizes: &[u64], target: &str, is_met: fn(&u64, &u64) -> bool| {
        let peer =
            |at: usize| format!("{} ({:.2}×)", sizes[at], sizes[at] as f64 / sizes[0] as f64);
        let verdict = verdict(target, is_met(&sizes[0], &sizes[1].min(sizes[2])));
        vec![name.to_owned(), sizes[0].to_string(), peer(1), peer(2), verdict]
    };
    let rows = [
        row("`opt-level = \"s\"`", &sizes[0], "no larger than either", u64::le),
        row("unoptimised", &sizes[1], "smaller than both", u64::lt),
    ];
    table("Firmware", &["Bytes of flash", "pacsmith", "svd2rust", "svd2pac", "Target"], &rows);
    Ok(())
}
