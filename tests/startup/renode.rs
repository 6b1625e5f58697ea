//! Whole programs on Renode's models of the chips' own peripherals.

use pacsmith_test_support::{Platform, chip_crate};

use super::programs::{Profile, Program, firmware};

fn printed(chip: &str, platform: &Platform) -> String {
    let name = format!("renode_{}", chip.to_lowercase());
    let mut program = Program::new(&name, &chip_crate!(chip), &["startup"], &firmware("renode"));
    program.package = program.package.file("src/board.rs", firmware(&name));
    platform.printed(&program.build(Profile::Release), &program.package.folder, "lpuart0")
}

#[test]
#[ignore = "needs Renode"]
fn an_s32k312_boots_through_its_header_prints_and_takes_pit_interrupts() {
    assert_eq!(printed("S32K312", &Platform::S32K388), "booted\nt1\nt2\nt3\n");
}

#[test]
#[ignore = "needs Renode"]
fn an_s32k118_boots_prints_and_takes_lpit_interrupts() {
    assert_eq!(printed("S32K118", &Platform::S32K118), "booted\nt1\nt2\nt3\n");
}
