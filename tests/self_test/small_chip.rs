//! The self-test of a chip that pacsmith does not know, on QEMU.

use std::path::PathBuf;

use pacsmith_test_support::{pacsmith, read, run, write};
use sha2::{Digest, Sha256};

use super::{build, empty, fixture, on_qemu};
use crate::startup::emulators::{QEMU_M0, QEMU_M4};

fn project(name: &str, flags: &[&str]) -> PathBuf {
    let project = empty(name);
    run(pacsmith!("self-test", "--config", fixture("board.toml"), "-o", &project).args(flags))
        .succeeded();
    project
}

const SOUND: [&str; 2] = ["--skip=ghost", "--skip=UART.WR*"];

#[test]
fn it_names_each_fault_goes_on_and_fails_on_another_core() {
    let project = project("board", &[]);
    let image = build(&project);
    let report = on_qemu(QEMU_M4, &image);
    let expected = [
        "GHOST.WORD: bus fault at 0x30000000",
        "GHOST.BYTE: bus fault at 0x30000004",
        "UART.WRONG: reads 0xD, and should reset to 0xE in 0xFFFFFFFF",
    ];
    assert_eq!(report.failures(), expected);
    let digest = Sha256::digest(read(&project.join("pac/pacsmith-record.json")));
    let version = env!("CARGO_PKG_VERSION");
    report
        .has(&format!("pacsmith {version} self-test of the BOARD\n"))
        .has(&format!("crate board-pac, sha256 {digest:x}\n"))
        .has("ok: start-up has zeroed .bss.more\n")
        .has(
            "not checked: start-up's entry for .kept.data, .kept.bss, .bss.kept: start-up does not",
        )
        .has("ok: 3 interrupts switch")
        .has("ok: SPARE preempts TX")
        .has("ok: AIRCR takes Preempt0Sub8\n")
        .has("not checked: GHOST.QUEUE, GHOST.QUEUE_TOP: a read has an effect\n")
        .has("not checked: GHOST.EVENTS: a read may have an effect\n")
        .has("not checked: GHOST.KICK: it is write-only\n")
        .has("ok: UART: besides 1 that failed, 4 answer, 3 with a known reset value\n");
    // Start-up has 9 sections, 2 tables, their entries and 2 regions. The core has its kind, its bits, 7 exceptions,
    // 8 groupings, 3 interrupts and 2 orders of them. 4 sections stay empty, and 5 registers unread.
    assert_eq!(report.counts(), [14 + 22 + 4, 3, 4 + 5]);

    let report = on_qemu("mps2-an500", &image);
    assert!(report.failures()[0].starts_with("the core is a Cortex-M7 ("), "{}", report.0);
    report.has("), not a Cortex-M4\n");
}

#[test]
#[ignore = "slow"]
fn a_cortex_m0_goes_on_after_a_fault_too() {
    let project = project("board-m0", &["--core=CM0", "--skip=UART"]);
    let report = on_qemu(QEMU_M0, &build(&project));
    let expected = ["GHOST.WORD: bus fault at 0x30000000", "GHOST.BYTE: bus fault at 0x30000004"];
    assert_eq!(report.failures(), expected);
    report.has("ok: the core has 2 priority bits\n").has("ok: SPARE waits for TX");
}

/// A file of the crate, its text, what is put in its place, and the failure that must follow.
const PLANTED: [[&str; 4]; 10] = [
    ["src/uart.rs", "at(self.0, 0x08)", "at(self.0, 0x0c)", "UART.CTRL: the crate has 4 bytes at"],
    ["src/irq.rs", "SPARE = 21", "SPARE = 22", "interrupt SPARE (IRQ 21): the crate has another"],
    [
        "src/nvic/vectors.rs",
        "Some(handlers::TX)",
        "Some(handlers::RX)",
        "interrupt TX (IRQ 1): the",
    ],
    ["src/nvic.rs", "write_bit(ICPR,", "write_bit(ISPR,", "interrupt RX (IRQ 0): `unpend` leaves"],
    ["src/scb.rs", "0x05FA << 16", "0x05FB << 16", "AIRCR takes Preempt0Sub8: PRIGROUP has"],
    [
        "startup.x",
        "ADDR(.bss.more) + SIZEOF(.bss.more))",
        "ADDR(.bss.more))",
        "start-up has zeroed",
    ],
    ["startup.x", "+ SIZEOF(.more.data))", "+ 24)", "start-up has copied .more.data"],
    ["startup.x", "+ SIZEOF(.more.bss))", "+ 32)", "the copy table covers only its sections"],
    // Neither leaves a trace: the section is empty, and the emulator's RAM begins as zeros.
    [
        "startup.x",
        "LONG(ADDR(.kept.data))",
        "LONG(ADDR(.kept.data) + 4)",
        "start-up's entry for .kept.data",
    ],
    [
        "startup.x",
        "LONG(__region_end_MORE)",
        "LONG(__region_end_MORE - 8)",
        "start-up's entry for MORE",
    ],
];

#[test]
#[ignore = "slow"]
fn a_sound_crate_passes_and_planted_faults_are_found() {
    let project = project("board-planted", &SOUND);
    assert_eq!(on_qemu(QEMU_M4, &build(&project)).failures(), [""; 0]);
    // The fault of `unpend` would hide those of single interrupts, so it is planted after them.
    let (last, first): (Vec<[&str; 4]>, Vec<_>) =
        PLANTED.into_iter().partition(|it| it[0] == "src/nvic.rs");
    for faults in [first, last] {
        for [file, old, new, _] in &faults {
            let path = project.join("pac").join(file);
            assert!(read(&path).contains(old), "{old}");
            write(&path, read(&path).replace(old, new));
        }
        let report = on_qemu(QEMU_M4, &build(&project));
        for [file, _, _, failure] in faults {
            report.has(&format!("FAILED: {failure}")).has(&format!("{file} has been edited"));
        }
    }
}
