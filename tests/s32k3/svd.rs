//! An SVD of an S32K3 gives the chip, with the file's facts.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use pacsmith_test_support::{pacsmith, read, run, sample_svd, scratch, tree, write};
use serde_json::Value;

use super::made_svd::{File, Register};

/// Between them these have flags, arrays, unions, bytes that run backwards and what instances lack.
const SOME: [&str; 7] = ["LPUART", "PIT", "DMAMUX", "TCD", "CAN", "SIUL2", "MC_CGM"];

fn number(hex: &Value) -> u64 {
    u64::from_str_radix(&hex.as_str().unwrap()[2..].replace('_', ""), 16).unwrap()
}

/// Each register by its path, and the interrupts' names and numbers.
fn map(mut command: Command) -> (BTreeMap<String, Value>, Vec<String>) {
    let mut map = run(command.arg("--format=json")).succeeded().json();
    let mut registers = BTreeMap::new();
    for peripheral in map["peripherals"].as_array_mut().unwrap() {
        let owner = peripheral["name"].as_str().unwrap().to_owned();
        for register in peripheral["registers"].as_array_mut().unwrap().drain(..) {
            registers.insert(format!("{owner}.{}", register["name"].as_str().unwrap()), register);
        }
    }
    let interrupts = map["interrupts"].as_array().unwrap().iter();
    (registers, interrupts.map(|it| format!("{} {}", it["name"], it["number"])).collect())
}

fn behaviour(register: &Value) -> Vec<&Value> {
    let keys = ["name", "address", "width", "mask", "access", "write_effect", "read_effect"];
    let items = [register].into_iter().chain(register["fields"].as_array().unwrap());
    items.flat_map(|item| keys.map(|key| &item[key])).collect()
}

#[test]
#[ignore = "slow"]
fn any_spelling_and_grouping_gives_the_chips_registers_with_the_files_facts() {
    let (chip, interrupts) = map(pacsmith!("map", "--chip=S32K311"));
    for seed in 0..3 {
        let mut file = File::of(if seed == 0 { &[""] } else { &SOME });
        if seed > 0 {
            file.vary(seed);
        }
        let at = file.registers.iter().position(|it| it.address == 0x4032_8014).unwrap();
        let status = file.registers[at].clone();
        let fields = vec![("GAIN".into(), 0xF0)];
        let extra =
            Register { name: "TRIM".into(), address: 0x4032_8900, fields, ..status.clone() };
        let (peripheral, base) = ("KILN".into(), 0x4070_0000);
        file.registers.push(Register { peripheral, base, address: base, ..extra.clone() });
        file.registers.insert(at, extra);

        let (mut merged, found) = map(pacsmith!("map", file.write("varied", "S32K311_M7")));
        assert_eq!(found, interrupts, "seed {seed}");
        let alias = &merged["LPUART_0.STAT"]["svd_name"];
        assert!(if seed == 0 { alias.is_null() } else { *alias == *status.name }, "{alias}");
        let given = BTreeMap::from_iter(file.registers.iter().map(|it| (it.address, it.reset)));
        for (path, own) in &chip {
            let register = merged.remove(path).unwrap_or_else(|| panic!("seed {seed}: {path}"));
            assert_eq!(behaviour(&register), behaviour(own), "seed {seed}: {path}");
            let address = number(&own["address"]);
            if !given.contains_key(&address) {
                assert!(register["reset"].is_null(), "seed {seed}: {path}");
            } else if !path.starts_with("TCD.TCD") {
                assert_eq!(number(&register["reset"]), given[&address], "seed {seed}: {path}");
                assert_eq!(register["description"], format!("At {address:X}"));
            }
        }
        // Where thinning has left too little of a union's view to know it by, it is an extra too.
        merged.retain(|path, _| seed == 0 || !path.starts_with("TCD."));
        let extras = merged.iter().map(|(path, it)| (&path[..4], number(&it["address"])));
        assert_eq!(Vec::from_iter(extras), [("KILN", 0x4070_0000), ("LPUA", 0x4032_8900)]);
    }
}

#[test]
#[ignore = "slow"]
fn the_crate_has_the_chips_accessors_start_up_and_wiring() {
    let mut file = File::of(&SOME);
    // Left as it is, this would end the array of pads, whose layout it does not have.
    let fields = vec![("ODD".into(), 1)];
    let pad = file.register("SIUL2.MSCR0").clone();
    let (peripheral, name) = ("PADS".into(), "MSCR999".into());
    let extra = Register { peripheral, name, address: 0x4029_3000, fields, ..pad };
    file.vary(7);
    file.cluster_size = 0;
    file.registers.push(extra);
    file.registers.iter_mut().find(|it| it.address == 0x4032_8014).unwrap().name =
        "LineState".into();
    let (folder, config) = (scratch("s32k3/from-svd"), scratch("s32k3").join("from-svd.toml"));
    write(&config, format!("svd = {:?}\nchip = 'S32K311'", file.write("crate", "OTHER")));
    run(pacsmith!("generate", "--config", config, "--force", "-o", &folder)).succeeded();

    let (ours, theirs) = (tree(&folder), tree(&pacsmith_test_support::chip_crate!("S32K311")));
    let methods = |text: &[u8]| {
        let text = String::from_utf8_lossy(text);
        BTreeSet::from_iter(
            text.split(" fn ").skip(1).filter_map(|it| Some(it.split_once('(')?.0.to_owned())),
        )
    };
    for (name, text) in &theirs {
        if name.ends_with(".rs") {
            let lost = &methods(text) - &methods(&ours[name]);
            assert!(lost.is_empty(), "{name}: {lost:?}");
        } else if name.ends_with(".x") {
            assert!(ours[name] == *text, "{name}");
        }
    }
    let has = |wanted| ours.values().any(|it| String::from_utf8_lossy(it).contains(wanted));
    // The mock's LPUART_0.STAT has the file's reset value, and TDRE and TC.
    let reset = file.registers.iter().find(|it| it.address == 0x4032_8014).unwrap().reset;
    let row = format!("(\"STAT\", 0x14, 4, {:#X}, ", reset | 0xC0_0000);
    assert!(read(&folder.join("src/mock/tables.rs")).contains(&row), "{row}");
    assert!(has("\"LineState\"") && has("fn extra_mscr999("));
}

#[test]
fn a_file_with_other_addresses_is_refused_unless_it_is_taken_as_it_is() {
    let refused = |svd: &Path, difference: &str| {
        run(pacsmith!("map", svd)).exited(2).said("addresses of the S32K311").said(difference);
    };
    let mut file = File::of(&["LPUART_0"]);
    (file.register("LPUART_0.STAT").address, file.register("LPUART_0.CTRL").address) =
        (0x4032_8018, 0x4032_8014);
    let swapped = file.write("swapped", "S32K311");
    refused(&swapped, "LPUART_0.STAT is at 0x40328018, and the chip has it at 0x40328014");
    let (plain, _) = map(pacsmith!("map", swapped, "--no-profile"));
    assert_eq!(
        (plain.len(), number(&plain["LPUART_0.STAT"]["address"])),
        (file.registers.len(), 0x4032_8018)
    );

    let mut file = File::of(&["LPUART_0", "SWT"]);
    for it in file.registers.iter_mut().filter(|it| it.peripheral == "SWT_0") {
        (it.peripheral, it.base, it.address) =
            ("DOG".into(), it.base + 0x1000, it.address + 0x1000);
    }
    refused(
        &file.write("moved", "S32K311"),
        "DOG is at 0x40271000, and the chip has SWT_0 at 0x40270000",
    );

    let stranger = scratch("s32k3/made").join("stranger.svd");
    write(&stranger, read(&sample_svd()).replace("POTTERY1", "S32K311"));
    refused(&stranger, "where the chip has no register");
    run(pacsmith!("map", sample_svd(), "--chip=S32K144")).exited(2).said("not the S32K144");
    run(pacsmith!("generate", sample_svd(), "--chip=S32K311", "--chip=S32K312"))
        .exited(2)
        .said("one chip for each");
}

/// The headers have no FIFO output, so a file may lack it, or give it to every instance.
#[test]
fn only_an_instance_with_the_enhanced_fifo_has_its_output() {
    let mut file = File::of(&["CAN_1"]);
    let (name, fields) = ("FIFO_HEAD".into(), vec![("LENGTH".into(), 0xF_0000)]);
    let like = file.register("CAN_1.MCR").clone();
    file.registers.push(Register { name, address: 0x4030_A000, fields, reset: 0, ..like });
    let (merged, _) = map(pacsmith!("map", file.write("fifo", "S32K311"), "CAN_?"));
    let outputs = merged.iter().filter(|(_, it)| number(&it["address"]) & 0x3FFF == 0x2000);
    assert_eq!(Vec::from_iter(outputs.map(|it| it.0)), ["CAN_0.ERF_OUTPUT.CS"]);
}

#[test]
#[ignore = "slow"]
fn an_extra_register_that_looks_like_a_status_register_has_no_modify() {
    let mut file = File::of(&["SWT"]);
    let like = file.register("SWT_0.CO").clone();
    for (name, address) in [("PUMPSR", 0x4027_0100), ("TRIM", 0x4027_0104)] {
        file.registers.push(Register { name: name.into(), address, ..like.clone() });
    }
    let svd = file.write("extra-status", "S32K311");
    let exported = run(pacsmith!("map", svd, "--format=svd")).succeeded().stdout;
    let is_withheld = |name| {
        let mut registers = exported.split("<register");
        registers
            .find(|it| it.contains(&format!("<name>{name}<")))
            .unwrap()
            .contains("forbid-modify")
    };
    assert_eq!(["PUMPSR", "TRIM"].map(is_withheld), [true, false]);
}

#[test]
fn a_pack_says_which_chip_its_svd_describes() {
    let svd = read(&File::of(&["LPUART_0"]).write("packed", "M7"));
    let description = "<package><devices><family Dfamily='S32K3'><device Dname='S32K311_M7'>\
        <debug svd='chip.svd'/></device></family></devices></package>";
    let pack = scratch("s32k3/made").join("chip.pack");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(&pack).unwrap());
    for (name, text) in [("chip.pdsc", description), ("chip.svd", &svd)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    let (merged, _) = map(pacsmith!("map", pack, "LPUART_0.STAT.OR"));
    assert_eq!(merged["LPUART_0.STAT"]["description"], "At 40328014");
    assert_eq!(merged["LPUART_0.STAT"]["fields"][0]["write_effect"], "one-to-clear");
}

/// A file that contradicts the headers in a mask, a flag's place, a width and an interrupt.
fn contrary() -> File {
    let mut file = File::of(&["LPUART_0", "SWT"]);
    let mut set = |path, name: &str, mask| {
        file.register(path).fields.iter_mut().find(|it| it.0 == name).unwrap().1 = mask;
    };
    set("LPUART_0.BAUD", "SBR", 0xFFF);
    set("SWT_0.IR", "TIF", 2);
    file.register("SWT_0.SK").size = 16;
    file.register("SWT_0.CO").xml = "<readAction>clear</readAction>".into();
    file.interrupts.iter_mut().find(|it| it.0 == "LPUART0").unwrap().1 = 230;
    file
}

#[test]
#[ignore = "slow"]
fn a_change_in_the_file_shows_in_diff() {
    let old = File::of(&["LPUART_0", "SWT"]).write("old", "S32K311");
    let new = contrary().write("new", "S32K311");
    let diff = run(pacsmith!("diff", old, &new)).exited(1);
    diff.printed("BAUD.SBR").printed("IR.TIF").printed("SWT_0.SK").printed("LPUART0");
    let (merged, _) = map(pacsmith!("map", &new, "SWT_0"));
    assert_eq!(merged["SWT_0.CO"]["read_effect"], "clear");
    run(pacsmith!("lint", new)).printed("SBR has the mask 0xFFF, and 0x1FFF in the chip's data");
}

#[test]
#[ignore = "slow"]
fn a_disagreement_with_the_headers_shows_in_verify() {
    let svd = contrary().write("contrary", "S32K311");
    let pac = pacsmith_test_support::generate!("s32k3/contrary", &svd);
    let report = run(pacsmith!("verify", svd, "-o", pac, "--format=json")).exited(1).json();
    let rows = report["table"]["rows"].as_array().unwrap().iter();
    let failed = rows.filter(|it| it["status"] == "differed" || it["status"] == "absent");
    let names = failed.map(|it| {
        ["peripheral", "register", "field"].map(|key| it[key].as_str().unwrap()).join(".")
    });
    assert_eq!(
        Vec::from_iter(names),
        ["SWT_0.IR.TIF", "SWT_0.SK.", "LPUART_0.BAUD.SBR", "..LPUART0"]
    );
    assert_eq!(report["own_data"], false);
}
