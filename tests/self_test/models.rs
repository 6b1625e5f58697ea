//! Whole chips' self-tests on the emulators, with the cause of each difference.

use std::path::Path;

use pacsmith_test_support::Platform;
use wildmatch::WildMatch;

use super::{Report, chip_image, on_qemu};
use crate::startup::emulators::QEMU_M4;

/// Patterns for failures, with `|` between two; how many they match; and what the model does.
type Difference = (&'static str, usize, &'static str);

/// Asserts that each failure is one of the differences, and that each difference is still there.
fn assert_explained(report: &Report, differences: &[Difference]) {
    let mut failures = report.failures();
    for (patterns, count, cause) in differences {
        let is_meant = |line: &&str| patterns.split('|').any(|it| WildMatch::new(it).matches(line));
        let (meant, rest): (Vec<_>, Vec<_>) = failures.into_iter().partition(is_meant);
        assert_eq!(meant.len(), *count, "{cause}: {meant:#?}");
        failures = rest;
    }
    assert_eq!(failures, [""; 0]);
}

fn on_renode(platform: &Platform, image: &Path, core: &str) -> Report {
    let folder = image.parent().unwrap();
    Report::new(&platform.printed(image, folder, &format!("{core}.semihosting")))
}

const PRIORITY_BITS: Difference =
    ("the core has 8 priority bits *", 1, "The model keeps all bits of a priority.");
const LACKING: &str = "The emulator has no model of this peripheral.";
const MPU: Difference = ("MPU.RGD?_WORD1: reads 0x0, *|MPU.RGD0_WORD3: reads 0x0, *", 9, LACKING);
const SMC: Difference = ("SMC.PMSTAT: reads 0x0, *", 1, LACKING);

#[test]
#[ignore = "slow"]
fn the_s32k144_on_qemu() {
    let report = on_qemu(QEMU_M4, &chip_image("S32K144"));
    let differences = [
        PRIORITY_BITS,
        ("start-up has copied .sram_l.data: *", 1, "The board has no RAM there, and reads 0."),
        ("interrupt *: `enable` does not set *", 59, "The board has only 32 interrupts."),
        ("the clock gate of *: it stays shut", 32, "The board has no PCC."),
        ("DMA.*: reads *", 17, "The board has its own watchdog there."),
        ("PCC.*: reads 0x0, *", 32, "The board has no PCC."),
        ("SCG.*CFG: reads 0x0, *|SCG.*RCCSR: reads 0x0, *", 4, "The board has no SCG."),
        ("SCG.CLKOUTCNFG: reads 0x0, *", 1, "The board has no SCG."),
        MPU,
        SMC,
    ];
    assert_explained(&report, &differences);
    report.has("ok: 30 interrupts switch").has("ok: LPUART0_RxTx preempts LPSPI2");
    report.has("ISER1 reads 0x0, with 0 enabled in all\n").has("ok: MPU: besides 9 that failed, ");
    // None of these lies in the order of its numbers.
    report.has("DMA.DCHPRI0 to DCHPRI15").has("FTFC.FPROT0 to FPROT3").has("PCC.FTM0 to FTM3");
}

#[test]
#[ignore = "needs Renode"]
fn the_s32k118_on_renode() {
    let report = on_renode(&Platform::S32K118, &chip_image("S32K118"), "cpu");
    let differences = [
        PRIORITY_BITS,
        ("the core is a Cortex-M3 *", 1, "Renode's Cortex-M0+ has the CPUID of a Cortex-M3."),
        ("PCC.*: reads 0x40000000, *", 25, "The memory in PCC's place has no bits PR."),
        ("CAN0.MCR: *", 1, "The platform has a word there that flips at each read."),
        ("SCG.*", 7, "The model begins with its clocks set up, and lacks some registers."),
        ("LPUART?.STAT: *|LPUART?.FIFO: *", 4, "The model has larger FIFOs, and TDRE is clear."),
        ("LPUART?.BAUD: reads 0x0, *", 2, "The model lacks this value."),
        ("LPSPI?.TCR: reads 0x0, *|LPSPI?.RSR: reads 0x0, *", 4, "The model lacks these values."),
        ("PORT?.PCR*: reads 0x0, *", 4, "The model has no debug pins."),
        MPU,
        SMC,
        ("DMA.DCHPRI?: reads 0x0, *", 3, LACKING),
        ("CAN0.CTRL*: reads 0x0, *|CAN0.FLT_DLC: reads 0x0, *", 3, LACKING),
        ("CAN0.FDCTRL: reads 0x0, *", 1, LACKING),
        ("CRC.DATA*: reads 0x0, *|CRC.GPOLY: reads 0x0, *", 8, LACKING),
        ("PDB0.MOD: reads 0x0, *|PDB0.IDLY: reads 0x0, *", 2, LACKING),
        ("FTM?.MODE: reads 0x0, *", 2, LACKING),
        ("ADC0.SC1?: reads 0x0, *|ADC0.CFG2: reads 0x0, *", 17, LACKING),
        ("CMU_FC_?.HTCR: reads 0x0, *", 2, LACKING),
        ("LPI2C0.MSR: reads 0x0, *", 1, LACKING),
    ];
    assert_explained(&report, &differences);
    report.has("ok: 32 interrupts switch").has("ok: 25 clock gates open");
}

/// Renode's S32K388 has all the memory of an S32K312.
#[test]
#[ignore = "needs Renode"]
fn the_s32k312_on_renode() {
    let report = on_renode(&Platform::S32K388, &chip_image("S32K312"), "cpu0");
    let debug_monitor = ("DebugMonitor takes a priority: *", 1, "The model lacks that byte.");
    assert_explained(&report, &[PRIORITY_BITS, debug_monitor]);
    report.has("ok: 95 interrupts switch").has(" clock gates open").has("ok: LPUART_0: 11 answer");
}
