//! `map --format gdb`, in a real GDB. QEMU's empty machine has RAM where the chips have their
//! peripherals, so a test chooses what each register holds, and QEMU logs each request.

use std::path::{Path, PathBuf};
use std::process::Command;

use pacsmith_test_support::{pacsmith, read, root, run, scratch, write};

use super::file;

const RAM: u64 = 0x4000_0000;

/// What a command printed, and the address and size of each read of a register that it caused.
#[derive(Debug, PartialEq)]
struct Answer {
    text: String,
    reads: Vec<(u64, u64)>,
}

/// Bytes that look random, apart from these words.
fn memory(words: &[(u64, u32)]) -> Vec<u8> {
    let noise =
        |at: u32| (at.wrapping_mul(at ^ 0x9E37_79B9) ^ at.wrapping_mul(at) >> 7).to_le_bytes();
    let mut bytes = Vec::from_iter((0..0xD_0000).flat_map(noise));
    for &(address, word) in words {
        bytes[(address - RAM) as usize..][..4].copy_from_slice(&word.to_le_bytes());
    }
    bytes
}

fn script(name: &str, arguments: &[&str]) -> PathBuf {
    let text = run(pacsmith!("map", "--format=gdb").args(arguments)).succeeded().stdout;
    file(&format!("a folder/{name} chip.gdb"), text)
}

/// Runs the commands, and makes sure that none of them writes, resumes or makes GDB complain.
fn session<const N: usize>(script: &Path, memory: &[u8], commands: [&str; N]) -> [Answer; N] {
    let folder = tempfile::tempdir_in(scratch("ecosystem")).unwrap();
    write(&folder.path().join("memory"), memory);
    let qemu = format!(
        "target remote | exec qemu-system-arm -M none -cpu cortex-a15 -m 1040M -S -gdb stdio -display none \
         -serial null -monitor none -nic none -trace gdbstub_io_command -D log \
         -device loader,file=memory,addr={RAM},force-raw=on 2>errors"
    );
    let mut gdb = Command::new("timeout");
    gdb.current_dir(&folder).args(["300", "sh", "-c", "exec gdb-multiarch \"$@\" 2>&1", "gdb"]);
    let source = format!("source {}", script.display());
    gdb.args(["-nx", "-batch", "-ex", &qemu, "-ex", &source]);
    for command in commands.iter().chain(&["kill"]) {
        gdb.args(["-ex", "maintenance packet qNext"]);
        gdb.args(command.lines().flat_map(|line| ["-ex", line]));
    }
    let printed = run(gdb).stdout;
    let log = read(&folder.path().join("log"));
    let texts = printed.split("sending: qNext\nreceived: \"\"\n").skip(1);
    let mut answers = texts.zip(log.split("Received: qNext\n").skip(1)).map(|(text, log)| {
        let packets = log.lines().filter_map(|line| Some(line.split_once("Received: ")?.1));
        let reads = packets.filter_map(|packet| {
            assert!(packet.starts_with(['m', 'g', 'p', 'q', 'H', 'T']), "{packet}");
            let (address, size) = packet.strip_prefix('m')?.split_once(',')?;
            Some([address, size].map(|it| u64::from_str_radix(it, 16).unwrap()).into())
        });
        // GDB itself looks at the code around address 0, where the core stands.
        let reads = reads.filter(|(address, _)| (0x1000..0xFFFF_F000).contains(address));
        Answer { text: text.to_owned(), reads: reads.collect() }
    });
    commands.map(|command| answers.next().unwrap_or_else(|| panic!("{command}: {printed}")))
}

/// Each register that is shown has its bytes of the memory, and the text that `decode` gives.
fn assert_decoded(printed: &str, memory: &[u8], is_big_endian: bool, input: &[&str]) {
    let shown = printed.split_inclusive("\n\n").filter(|it| !it.contains(" not read: "));
    let (mut all, mut dump) = (String::new(), String::new());
    for text in shown {
        let (named, rest) = text.split_once("  at 0x").expect(text);
        let digits = named.rsplit_once(" = 0x").expect(text).1;
        let at = u64::from_str_radix(&rest[..8], 16).unwrap() - RAM;
        let mut bytes = memory[at as usize..][..digits.len() / 2].to_vec();
        if !is_big_endian {
            bytes.reverse();
        }
        assert_eq!(digits, String::from_iter(bytes.iter().map(|it| format!("{it:02X}"))));
        all += text;
        dump += &format!("{named}\n");
    }
    let dump = file(&format!("gdb-{}.txt", dump.len()), dump);
    let decoded = run(pacsmith!("decode", "--dump", dump).args(input)).succeeded().stdout;
    assert_eq!(all.trim_end(), decoded.trim_end());
}

/// The address and size of each of a peripheral's registers, from the chip's documented table.
fn documented(peripheral: &str) -> Vec<(u64, u64)> {
    let table = read(&root().join("svd/documented/S32K144.csv"));
    let values = |kind: &str| {
        let start = format!("{kind},{peripheral},");
        let rows = table.lines().filter(move |row| row.starts_with(&start));
        rows.map(|row| row.rsplit(',').next().unwrap())
    };
    let addresses = values("address").map(|it| u64::from_str_radix(&it[2..], 16).unwrap());
    let mut all =
        Vec::from_iter(addresses.zip(values("width").map(|it| it.parse::<u64>().unwrap() / 8)));
    all.sort();
    all
}

#[test]
#[ignore = "needs gdb-multiarch"]
fn it_leaves_fifos_and_gated_peripherals_alone_and_reads_the_rest_once() {
    // The words of PCC, with CGC in bit 30.
    let [uart0, uart1, can0, ftfc, portd] =
        [0x1A8, 0x1AC, 0x90, 0x80, 0x130].map(|it| 0x4006_5000 + it);
    // SIM.PLATCGC has the gate of the MPU in bit 1, and that of eDMA in bit 2.
    let platform = 0x4004_8040;
    let open = [uart1, can0, ftfc, portd].map(|gate| (gate, 0xC000_0000));
    let memory = memory(&[&open[..], &[(uart0, 0x8000_0000), (platform, 0b100)]].concat());
    let script = script("S32K144", &["--chip=S32K144"]);
    let [shut, uart, flash, can, cluster, array, clocks, faults, unclear, unknown, spellings] =
        session(
            &script,
            &memory,
            [
                "regs LPUART0\nregs MPU",
                "regs LPUART1",
                "regs FTFC",
                "regs CAN0.RAMn0\nregs CAN0.MB16_0.CS\nregs 0x40024084",
                "regs DMA.TCD1",
                "regs PORTD.PCR",
                "regs SCG",
                "regs S32_SysTick",
                "regs DMA->DCHPRI[0]\nregs FTFC->FCCOB[10]",
                "regs LPUART1.STAX\nregs LPUART9\nregs 0x4006B0\nregs LPUART1 STAT",
                "regs portd.pcr15\nregs IP_PORTD->PCR[15]\nregs PORTD_PCR15\nregs portd.pcr(15)\n\
             regs 'PORTD.PCR15'\nregs \"PORTD.PCR15\"\nregs 0x4004_c03d",
            ],
        );
    assert_eq!(
        shut.text,
        "LPUART0  not read: the clock gate PCC.LPUART0.CGC is shut\n\
         MPU  not read: the clock gate SIM.PLATCGC.CGCMPU is shut\n"
    );
    assert_eq!(shut.reads, [(uart0, 4), (platform, 4)]);

    let but_the_fifo = documented("LPUART1").into_iter().filter(|it| it.0 != 0x4006_B01C);
    assert_eq!(uart.reads, Vec::from_iter([(uart1, 4)].into_iter().chain(but_the_fifo)));
    assert!(uart.text.contains("LPUART1.DATA  at 0x4006B01C, not read: A read consumes"));
    assert_eq!(flash.reads, [vec![(ftfc, 4)], documented("FTFC")].concat());
    assert!(flash.reads[1..].iter().all(|it| it.1 == 1));

    // All the views of a mailbox's second word share one read. Its first word locks it.
    assert_eq!(can.reads, [(can0, 4), (can0, 4), (can0, 4), (0x4002_4084, 4)]);
    assert!(
        can.text.starts_with("CAN0.RAMn0  at 0x40024080, not read: It shares bytes with MB0.CS.")
    );

    let mut tcd = documented("DMA");
    tcd.retain(|it| (0x4000_9020..0x4000_9040).contains(&it.0));
    tcd.dedup();
    assert_eq!(cluster.reads, [vec![(platform, 4)], tcd].concat());
    assert_eq!(array.reads.len(), 1 + 32);
    assert_eq!(spellings.reads, [(portd, 4), (0x4004_C03C, 4)].repeat(7));

    // The machine has nothing at the core's addresses.
    assert_eq!(faults.text.matches("not read: The read failed.\n").count(), 3, "{faults:?}");
    assert_eq!(faults.reads, [(0xE000_E014, 4), (0xE000_E018, 4), (0xE000_E01C, 4)]);
    assert!(unclear.text.contains("DMA.DCHPRI3 as in a C array, or DMA.DCHPRI0 by"), "{unclear:?}");
    assert!(unclear.text.contains("FTFC.FCCOB9 as in a C array, or FTFC.FCCOBA by"), "{unclear:?}");
    assert_eq!(unknown.text.matches("No peripheral, cluster or register goes by").count(), 3);
    assert!(unknown.text.contains("regs takes one name"));
    assert_eq!([unclear.reads, unknown.reads], [[]; 2]);

    let text = [uart, flash, cluster, array, clocks].map(|it| it.text).join("\n");
    assert_decoded(&text, &memory, false, &["--chip=S32K144"]);
}

#[test]
#[ignore = "needs gdb-multiarch"]
fn on_an_s32k3_it_takes_the_status_of_each_gate_and_of_each_dma_channel() {
    // LPUART_0 is bit 10 of PRTN1_COFB2, and LPUART_1 bit 11. eDMA's channel n is bit n + 4 of PRTN1_COFB0.
    let (uarts, channels) = (0x402D_C318, 0x402D_C310);
    let memory = memory(&[(uarts, 1 << 11), (uarts + 0x20, 1 << 10), (channels, 1 << 6)]);
    let script = script("S32K311", &["--chip=S32K311"]);
    let commands =
        ["regs LPUART_0", "regs lpuart1.baud", "regs TCD", "regs LPUART_1", "regs LPUART_1.DATARO"];
    let [asked_for, running, dma, whole, named] = session(&script, &memory, commands);
    assert!(asked_for.text.ends_with("the clock gate MC_ME.PRTN1_COFB2_CLKEN.REQ74 is shut\n"));
    assert_eq!(asked_for.reads, [(uarts, 4)]);
    assert_eq!(running.reads, [(uarts, 4), (0x4032_C010, 4)]);
    assert_eq!(dma.text.matches(" is shut\n").count(), 11, "{}", dma.text);
    assert!(dma.text.starts_with("TCD.CH0, TCD.TCD0  not read: "), "{}", dma.text);
    assert_eq!(dma.reads[..2], [(channels, 4), (0x4021_8000, 4)]);
    assert!(dma.reads[1..].iter().all(|it| (0x4021_8000..0x4021_8020).contains(&it.0)));

    // The descriptor follows the channel's registers. It and DATARO are read only by name.
    let unwritten =
        "at 0x40218020, not read: This is RAM with ECC, which may be unwritten. Name it";
    assert!(dma.text.contains(unwritten), "{}", dma.text);
    assert!(whole.text.contains("LPUART_1.DATARO  at 0x4032C030, not read: "), "{}", whole.text);
    assert!(whole.reads.contains(&(0x4032_C02C, 4)) && !whole.reads.contains(&(0x4032_C030, 4)));
    assert_eq!(named.reads, [(uarts, 4), (0x4032_C030, 4)]);
}

#[test]
#[ignore = "needs gdb-multiarch"]
fn neither_gdbs_settings_nor_the_vendors_text_change_what_it_shows() {
    let text = "$arg0 \"q\" 'r' %s %n `id` $(id) | é\\\nend\nshell echo out \\";
    let svd = read(&root().join("svd/sample.svd"))
        .replace(">little<", ">big<")
        .replace(">Control<", &format!(">{text}<"))
        .replace(">Enable<", &format!(">{text}<"))
        .replace(">The kiln is cold.<", &format!(">{text}<"));
    let svd = file("a folder/big endian.svd", svd);
    let fix = "[[fix]]\nregister = \"KILN0.TRIM\"\nreason = \"r\"\nset.read-effect = \"minor\"\n\
               [[fix]]\nfield = \"KILN0.TEMP.DEGREES\"\nreason = \"r\"\nset.signed = true\n";
    let fix = file("a folder/my fix.toml", fix);
    let input = [svd.to_str().unwrap(), "--fix", fix.to_str().unwrap()];
    let script = script("sample", &input);
    let memory = memory(&[(RAM, 0x5600_0080), (RAM + 0xC, 0xFE0F)]);
    let again = format!("set confirm on\nsource {}\nregs kiln0", script.display());
    let [plain, again, rust, radix, endian, unlisted, settings] = session(
        &script,
        &memory,
        [
            "regs KILN0",
            &again,
            "set language rust\nregs KILN0",
            "set input-radix 16\nset output-radix 8\nregs KILN0",
            "set endian big\nregs KILN0",
            "mem 0 0x1000 rw\nregs KILN0",
            "show language\nshow input-radix\nshow mem inaccessible-by-default\nregs",
        ],
    );
    assert_decoded(&plain.text, &memory, true, &input);
    assert!(plain.text.contains("$arg0 \"q\" 'r' %s %n `id` $(id) | é\\ end shell echo out \\\n"));
    assert!(plain.text.contains("DEGREES  -2 (0xFFE)"), "{}", plain.text);
    assert!(plain.text.contains("KILN0.KEY  at 0x4000000E, not read: It is write-only.\n"));
    assert!(
        plain.text.contains("KILN0.TRIM  at 0x40000014, not read: A read has a side effect.\n")
    );
    let offsets = Vec::from_iter(plain.reads.iter().map(|(address, size)| (address - RAM, *size)));
    assert_eq!(offsets[..5], [(0, 4), (4, 4), (8, 4), (0xC, 2), (0x18, 8)]);
    assert_eq!([&again, &rust, &unlisted], [&plain; 3]);
    // These settings announce themselves.
    for other in [radix, endian] {
        assert!(other.text.ends_with(&plain.text) && other.reads == plain.reads, "{other:?}");
    }
    for kept in ["\"rust\"", "is 16.", "treated as inaccessible", "  KILN0 KILN1"] {
        assert!(settings.text.contains(kept), "{kept}: {}", settings.text);
    }
}
