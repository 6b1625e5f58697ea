//! The S32K3's start-up on Unicorn, for what Renode does not model, and `inspect` on its images.
//! Expected values are those of NXP's start-up code and of the Armv7-M architecture.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use pacsmith_test_support::{Run, chip_crate, generate, pacsmith, read, run, scratch, write};

use super::emulators::{Access, Boot, boot};
use super::programs::{Profile, Program, S32K344, config_file, firmware};

const SWT_CR: u32 = 0x4027_0000;
const SWT_SR: u32 = 0x4027_0010;
const VTOR: u32 = 0xE000_ED08;
const CCR: u32 = 0xE000_ED14;
const MPU_CTRL: u32 = 0xE000_ED94;
const ICIALLU: u32 = 0xE000_EF50;
const DCISW: u32 = 0xE000_EF60;
const DCCISW: u32 = 0xE000_EF74;
/// An MPU of 16 regions, and a data cache of 64 sets.
const CORE: [&str; 4] = ["--set", "E000ED90=1000", "--set", "E000ED80=F007E019"];

fn program(name: &str, pac: &Path, features: &[&str]) -> Program {
    Program::new(name, pac, features, &firmware("s32k3"))
}

static IMAGE: LazyLock<PathBuf> =
    LazyLock::new(|| program("s32k344", &S32K344, &["startup"]).build(Profile::Release));

fn booted(flags: &[&str]) -> Boot {
    boot("S32K344", &IMAGE, flags).ended("passed")
}

/// The image's program flash, from its start.
fn flash(image: &Path, name: &str) -> Vec<u8> {
    let binary = scratch("startup/s32k3").join(format!("{name}.bin"));
    let mut objcopy = Command::new("arm-none-eabi-objcopy");
    run(objcopy.args(["-Obinary", "-R", ".dflash.rodata"]).arg(image).arg(&binary)).succeeded();
    std::fs::read(binary).unwrap()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

#[test]
fn all_ram_is_filled_by_wide_stores_before_any_read() {
    let boot = booted(&[]);
    let at_main = boot.at_main();
    // The top 48K are the security firmware's, and the statics lie right under them.
    assert_eq!(
        (at_main.unwritten_ecc_bytes, at_main.sp, at_main.vtor),
        (48 * 1024, 0x2044_3FF8, 0x40_0400)
    );
}

#[test]
#[ignore = "slow"]
fn the_smallest_chip_fills_its_ram_too() {
    let smallest = program("s32k311", &chip_crate!("S32K311"), &["startup"]).build(Profile::Debug);
    assert_eq!(boot("S32K311", &smallest, &[]).ended("passed").at_main().unwritten_ecc_bytes, 0);
}

#[test]
#[ignore = "slow"]
fn the_emulator_notices_ram_that_was_not_filled() {
    let unfilled = program("s32k344-unfilled", &S32K344, &["skip-ram-fill", "keep-watchdog"]);
    let unfilled = unfilled.build(Profile::Release);
    let boot = boot("S32K344", &unfilled, &["--set", "40270000=FF00010B"]);
    assert!(boot.ram_faults[0].contains("of an unwritten word"), "{:?}", boot.ram_faults);
    // This image also asks the boot firmware for the watchdog, and leaves it running.
    assert_eq!((words(&flash(&unfilled, "kept"))[1], boot.written_to(SWT_CR)), (0x21, vec![]));
}

#[test]
#[ignore = "slow"]
fn the_security_firmwares_ram_is_had_only_by_asking() {
    let items = "#[used] static mut X: [u8; 250 << 10] = [0; 250 << 10];";
    Program::with_items("s32k344-large", &S32K344, &["startup"], items)
        .refused("set `sram = { size = 0x48000 }`");
    let config = config_file("all-sram", "[memory]\nsram = { size = 0x48000 }");
    let folder = scratch("startup/s32k3/all-sram");
    let said =
        run(pacsmith!("generate", "--chip=S32K314", "--config", config, "--force", "-o", &folder));
    assert!(!said.succeeded().stderr.contains("outside the chip"));
    assert!(read(&folder.join("memory.x")).contains("RAM : ORIGIN = 0x20408000, LENGTH = 288K"));
}

#[test]
fn standby_ram_is_kept_over_a_wake_up() {
    assert_eq!(booted(&["--set", "402DC00C=1"]).at_main().unwritten_ecc_bytes, (32 + 48) * 1024);
}

#[test]
fn the_watchdog_is_stopped_only_if_it_runs_and_can_be() {
    let written = |control: &str| {
        let boot = booted(&["--set", &format!("{SWT_CR:X}={control}")]);
        (boot.written_to(SWT_SR), boot.written_to(SWT_CR))
    };
    assert_eq!(written("FF00011B"), (vec![0xC520, 0xD928], vec![0xFF00_010A]));
    assert_eq!(written("FF00010A"), (vec![], vec![]));
    assert_eq!(written("FF00012B"), (vec![], vec![]));
}

#[test]
fn the_mpu_forbids_speculation_outside_memory_before_the_caches_are_on() {
    let boot = booted(&CORE);
    let regions = [
        (0x0000_0010, 0x1304_003F), // 4G, strongly ordered, never executed
        (0x0000_0011, 0x0308_001F), // 64K of ITCM
        (0x0040_0012, 0x0302_002B), // 4M of flash, write-through
        (0x1000_0013, 0x0308_0021), // 128K of data flash
        (0x2000_0014, 0x0308_0021), // 128K of DTCM
        (0x2040_0015, 0x0308_E025), // five eighths of 512K of SRAM
    ];
    let attributes = boot.written_to(0xE000_EDA0);
    assert_eq!(attributes[..16], [0; 16]);
    assert_eq!(
        Vec::from_iter(boot.written_to(0xE000_ED9C).into_iter().zip(attributes[16..].to_vec())),
        regions
    );
    assert!(is_every_line(boot.written_to(DCISW)));
    assert_eq!(boot.written_to(0xE000_ED88)[0], 0xF0_0000, "the FPU");
    assert_eq!(core_stores(&boot), COLD_START);
}

fn is_every_line(mut operands: Vec<u32>) -> bool {
    operands.sort();
    operands.into_iter().eq((0..4).flat_map(|way| (0..64).map(move |set| way << 30 | set << 5)))
}

/// The stores that switch the caches and the MPU, each of which must have its barriers, and a 0 for
/// each run of cache maintenance.
fn core_stores(boot: &Boot) -> Vec<(u32, u32)> {
    let stores = boot.writes().filter_map(|it| match it.address {
        CCR | MPU_CTRL => {
            assert!(boot.fenced_stores.contains(&it.instruction), "{it:X?}");
            Some((it.address, it.value))
        }
        ICIALLU | DCISW | DCCISW => Some((it.address, 0)),
        _ => None,
    });
    let mut stores = Vec::from_iter(stores);
    stores.dedup();
    stores
}

const COLD_START: [(u32, u32); 5] =
    [(MPU_CTRL, 0), (MPU_CTRL, 3), (DCISW, 0), (ICIALLU, 0), (CCR, 0x3_0000)];
const CACHES_OFF: [(u32, u32); 3] = [(CCR, 0), (DCCISW, 0), (ICIALLU, 0)];

#[test]
fn a_bootloaders_cache_is_written_out_before_ram_is_uncached() {
    let after = |ccr| booted(&[&CORE[..], &["--set", "E000ED94=5", "--set", ccr]].concat());
    let boot = after("E000ED14=30000");
    assert_eq!(core_stores(&boot), [&CACHES_OFF[..], &COLD_START].concat());
    assert!(is_every_line(boot.written_to(DCCISW)));
    // A data cache that was never on holds random lines.
    let expected = [&[(CCR, 0), (ICIALLU, 0)][..], &COLD_START].concat();
    assert_eq!(core_stores(&after("E000ED14=20000")), expected);
}

#[test]
fn a_jump_leaves_the_caches_and_the_mpu_off() {
    let mut boot = booted(&[&CORE[..], &["--set", "40274004=400400"]].concat());
    let is_start = |it: &Access| it.kind == "write" && it.address == VTOR;
    // The first start sets VTOR, and then `jump` does.
    let second = boot.accesses.iter().enumerate().filter(|it| is_start(it.1)).nth(1).unwrap().0;
    boot.accesses.truncate(second);
    assert_eq!(core_stores(&boot), [&COLD_START[..], &CACHES_OFF, &[(MPU_CTRL, 0)]].concat());
    assert!(is_every_line(boot.written_to(DCCISW)));
    assert!(boot.written_to(0xE000_EDA0).ends_with(&[0; 16]));
}

#[test]
fn a_gate_opens_once_with_both_keys_and_interrupts_masked() {
    let boot = booted(&[]);
    let writes = boot.writes().filter(|write| write.address >> 12 == 0x4_02DC);
    let writes = writes.map(|write| (write.address & 0xFFF, write.value, write.masked));
    let expected = [(0x338, 1 << 10), (0x300, 1), (0x304, 1), (0, 0x5AF0), (0, 0xA50F)];
    assert_eq!(Vec::from_iter(writes), expected.map(|(offset, value)| (offset, value, true)));
}

fn inspected(name: &str, edits: &[(usize, u32)], arguments: &[&str]) -> Run {
    let mut bytes = flash(&IMAGE, name);
    for &(offset, word) in edits {
        bytes[offset..offset + 4].copy_from_slice(&word.to_le_bytes());
    }
    let binary = scratch("startup/s32k3").join(format!("{name}.bin"));
    write(&binary, bytes);
    run(pacsmith!("inspect", binary).args(arguments))
}

#[test]
fn inspect_knows_the_boot_header() {
    let mut header = [0; 64];
    header[..4].copy_from_slice(&[0x5AA5_5AA5, 1, 0, 0x40_0400]);
    let sound = words(&flash(&IMAGE, "sound"));
    assert_eq!(sound[..64], header);
    run(pacsmith!("inspect", &*IMAGE, "--chip=s32k344")).succeeded().printed("No fault found.");
    run(pacsmith!("inspect", &*IMAGE)).succeeded().printed("Boot header at 0x00400000");
    run(pacsmith!("inspect", &*IMAGE, "--chip=S32K312")).exited(1).printed("bad-stack-pointer");
    inspected("all-sram", &[(0x400, 0x2045_0000)], &["--chip=S32K344"]).succeeded();
    inspected("unnamed", &[], &[]).succeeded();
    let life_cycle = |word| vec![(0x24, 0x40_0100), (0x100, word)];
    inspected("erased-word", &life_cycle(0xFFFF_FFFF), &["--chip=S32K344"]).succeeded();
    for (edits, rule) in [
        (vec![(0, 0xA55A_A55A)], "missing-boot-header"),
        (vec![(4, 0)], "bad-boot-header"),
        (vec![(4, 9)], "bad-boot-header"),
        (vec![(4, 3)], "bad-vector-address"),
        (vec![(0xC, sound[0x101])], "bad-vector-address"),
        (vec![(0xC, 0x40_0600)], "bad-vector-address"),
        (vec![(0xC, 0x50_0000)], "bad-vector-address"),
        (life_cycle(0xDADA_DADA), "advances-life-cycle"),
        (life_cycle(0xBABA_BABA), "advances-life-cycle"),
        (vec![(0x24, 0x1000_0000)], "advances-life-cycle"),
    ] {
        inspected("broken", &edits, &["--chip=S32K344"])
            .exited(1)
            .printed(&format!("error[{rule}]"));
    }
    let elsewhere = inspected("second-block", &life_cycle(0xBABA_BABA), &["--base=0x500000"]);
    elsewhere.exited(1).printed("error[advances-life-cycle]");
}

#[test]
#[ignore = "slow"]
fn an_application_has_no_header_and_no_image_reaches_the_firmwares_flash() {
    let flash =
        |name, region: &str| config_file(name, &format!("[memory]\nflash = {{ {region} }}"));
    let config = flash("s32k3-application", "start = 0x41_0000");
    let pac = generate!("startup/s32k311-application", "--chip=S32K311", "--config", config);
    let application = program("s32k311-application", &pac, &["startup"]).build(Profile::Debug);
    boot("S32K311", &application, &["--vectors", "410000"]).ended("passed");
    run(pacsmith!("inspect", &application, "--chip=S32K311")).succeeded().printed("boot-header");
    let table = "#[used] #[unsafe(link_section = \".rodata.table\")] static TABLE: [u8; 784 << 10] = [1; _];";
    Program::with_items("s32k311-too-large", &pac, &["startup"], table)
        .refused("will not fit in region 'FLASH'");
    let config = flash("s32k3-half-sector", "start = 0x40_1000");
    run(pacsmith!("map", "--chip=S32K311", "--config", config))
        .exited(2)
        .said("holds the boot header");
}
