//! Running images: in Unicorn on a chip's real memory map, and on QEMU for real interrupts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use pacsmith_test_support::{Package, root, run};
use serde::Deserialize;

static EMULATOR: LazyLock<PathBuf> =
    LazyLock::new(|| Package::at(root().join("tests/emulator")).build(&[]));

pub fn emulator() -> Command {
    Command::new(&*EMULATOR)
}

/// What tests/emulator saw.
#[derive(Debug, Deserialize)]
pub struct Boot {
    pub end: String,
    pub output: String,
    pub ram_faults: Vec<String>,
    /// At the end of the run.
    pub written_flexram_bytes: u32,
    at_main: Option<AtMain>,
    pub accesses: Vec<Access>,
    /// The `instruction` of each store that a DSB and an ISB follow at once.
    pub fenced_stores: Vec<u64>,
}

#[derive(Debug, Deserialize)]
pub struct AtMain {
    pub instructions: u64,
    pub unwritten_ecc_bytes: u32,
    pub written_flexram_bytes: u32,
    /// The most writes that any byte outside the stack got.
    pub most_writes: u32,
    pub sp: u32,
    pub vtor: u32,
}

/// A read or a write of a peripheral.
#[derive(Debug, Deserialize)]
pub struct Access {
    /// How many instructions had begun, this one included.
    pub instruction: u64,
    pub kind: String,
    pub address: u32,
    pub size: u32,
    pub value: u32,
    /// Whether PRIMASK was set.
    pub masked: bool,
}

pub fn boot(chip: &str, image: &Path, flags: &[&str]) -> Boot {
    let report = run(emulator().args(["boot", chip]).arg(image).args(flags)).succeeded().json();
    serde_json::from_value(report).expect("the emulator's report has these keys")
}

impl Boot {
    /// Asserts how the run ended, and that no access would have faulted on the chip.
    #[track_caller]
    pub fn ended(self, end: &str) -> Self {
        assert_eq!(self.end, end, "{}", self.output);
        assert_eq!(self.ram_faults, [""; 0]);
        self
    }

    #[track_caller]
    pub fn at_main(&self) -> &AtMain {
        self.at_main.as_ref().expect("main was reached")
    }

    pub fn writes(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|access| access.kind == "write")
    }

    pub fn written_to(&self, address: u32) -> Vec<u32> {
        self.writes().filter(|write| write.address == address).map(|write| write.value).collect()
    }
}

pub const QEMU_M4: &str = "mps2-an386";
pub const QEMU_M0: &str = "microbit";
