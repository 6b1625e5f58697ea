//! What an S32K3's crate makes of a file that marks, repeats and extends the chip's registers.
//!
//! The cases share one file, each in registers of its own, and are read from the crate's record.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pacsmith_test_support::{chip_crate, generate, pacsmith, read, run};
use serde_json::{Value, json};

use super::made_svd::{FLAG, File, READ_ONLY, Register, values};
use super::svd::map;

fn fields(all: &[(&str, u64)]) -> Vec<(String, u64)> {
    all.iter().map(|&(name, mask)| (name.into(), mask)).collect()
}

/// Gives some bits of a register to other fields, which all have these elements.
fn divide(register: &mut Register, new: &[(&str, u64)], xml: &str) {
    register.fields.retain(|old| new.iter().all(|it| it.1 & old.1 == 0));
    register.fields.extend(fields(new));
    register.reset = 0;
    register.marks.extend(new.iter().map(|it| (it.1, xml.to_owned())));
}

fn add_views(file: &mut File) {
    file.repeat("LPUART_0.FIFO", "FIFO_LIN", 0).xml =
        "<alternateRegister>FIFO</alternateRegister>".into();
    file.repeat("LPUART_0.FIFO", "LEVELS", 0).fields =
        fields(&[("LOST", 0x3_0000), ("REST", 0xFF)]);
    file.repeat("LPUART_0.STAT", "WHOLE", 0).fields = fields(&[("ALL", 0xFFFF_FFFF)]);
    file.repeat("LPUART_0.DATA", "NINE", 0).fields = fields(&[("CHARACTER", 0x1FF)]);
    file.repeat("LPSPI_0.TCR", "SLAVE", 0).fields = fields(&[("LENGTH", 0xFF)]);
    file.repeat("FCCU.IRQ_STAT", "PENDING", 0).fields = fields(&[("ANY", 0xFF)]);
    let half = file.repeat("RTC.RTCS", "UPPER", 2);
    (half.size, half.reset, half.fields) = (16, 0, fields(&[("ALARM", 0x2000)]));
    file.repeat_peripheral("LPUART_1", "LIN_1", 0x4032_C000);
    file.xml.insert(
        "LIN_1".into(),
        ["<alternatePeripheral>LPUART_1</alternatePeripheral>".into(), "".into()],
    );
}

fn add_effects(file: &mut File) {
    let write_only = "<access>write-only</access>";
    divide(file.register("SWT_0.CR"), &[("GO", 0b110)], write_only);
    divide(file.register("CRC.GPOLY"), &[("KICK", 1), ("REST", 0xFFFE)], "");
    file.mark("CRC.GPOLY.KICK", write_only);
    let described = "<description>Write 1 to clear this flag.</description>";
    divide(file.register("RTC.RTCC"), &[("A", 0x1000), ("B", 0x2000)], described);
    let zero = "<modifiedWriteValues>zeroToClear</modifiedWriteValues>";
    divide(file.register("FLEXIO.SHIFTERR"), &[("LOW", 0x0F), ("HIGH", 0xF0)], zero);
    file.mark("FXOSC.STAT.OSC_STAT", FLAG);
    (0..3).for_each(|n| file.mark(&format!("CAN_{n}.ESR1.BIT0ERR"), FLAG));
    file.register("SWT_0.IR").fields.extend(fields(&[("MODE", 0x30)]));
    file.register("SWT_0.RRR").fields.extend(fields(&[("UNKNOWN", 2)]));
    file.register("WKPU.NSR").fields.extend(fields(&[("ARMED", 1)]));
    file.mark("WKPU.NSR.NIF0", FLAG);
}

fn add_extras(file: &mut File) {
    file.repeat_peripheral("LPUART_2", "LPUART_4", 0x4033_8000);
    file.repeat_peripheral("LPSPI_1", "SPI4", 0x404B_C000);
    file.repeat("STM_0.CHANNEL3_CIR", "CHANNEL4_CIR", 0x10);
    file.interrupts.push(("LPUART0".into(), 230));
    // These have the offsets of the SysTick timer, which the file lacks.
    let like = Register { fields: fields(&[("V", 0xFF)]), ..file.register("SWT_0.TO").clone() };
    for (nth, name) in (0..).zip(["A", "B", "C", "D"]) {
        let (peripheral, name, base) = ("SELFTEST".into(), name.into(), 0x403B_0000);
        file.registers.push(Register {
            peripheral,
            name,
            base,
            address: base + 4 * nth,
            ..like.clone()
        });
    }
}

fn thin_and_limit(file: &mut File) {
    (0..3).for_each(|n| file.mark(&format!("LPUART_{n}.PINCFG.TRGSEL"), READ_ONLY));
    file.register("LPUART_3.PINCFG").fields.clear();
    file.mark("SIUL2.MSCR4.IBE", READ_ONLY);
    file.mark("TCD.TCD3_CSR.ESDA", READ_ONLY);
    (0..11).for_each(|n| file.mark(&format!("TCD.CH{n}_SBR.PAL"), FLAG));
    file.registers.retain(|it| it.name != "CH11_SBR");
    for n in 0..64 {
        let word = file.repeat("CAN_0.MCR", &format!("CS{n}"), 0x80 + 16 * n);
        word.fields.clear();
        divide(word, &[("DLC", 0xF_0000), ("CODE", 0xF00_0000)], "");
        divide(word, &[("TIME_STAMP", 0xFFFF)], READ_ONLY);
    }
    let mailboxes = "<cluster><dim>64</dim><dimIncrement>16</dimIncrement><name>MB[%s]</name>\
        <addressOffset>0x80</addressOffset><register><dim>8</dim><dimIncrement>1</dimIncrement>\
        <name>DATA[%s]</name><addressOffset>8</addressOffset><size>8</size></register></cluster>";
    file.xml.insert("CAN_1".into(), [String::new(), mailboxes.into()]);
}

fn regroup(file: &mut File) {
    file.registers.retain(|it| it.peripheral != "PIT_0" || !it.name.starts_with("TIMER"));
    let timers = "<cluster><dim>4</dim><dimIncrement>16</dimIncrement><name>CHANNEL[%s]</name>\
        <description>One of four timers</description><addressOffset>0x100</addressOffset>\
        <register><name>LOAD</name><addressOffset>0</addressOffset></register></cluster>";
    file.xml.insert("PIT_0".into(), [String::new(), timers.into()]);
    for it in file.registers.iter_mut().filter(|it| it.peripheral == "TCD") {
        let channel = (it.address - it.base) / 0x4000;
        (it.peripheral, it.base) = (format!("DMA_CH{channel}"), it.base + 0x4000 * channel);
        let text = format!("<description>Only channel {channel}</description>");
        file.xml.insert(it.peripheral.clone(), [text, String::new()]);
    }
    file.registers.sort_by_key(|it| (it.base, it.peripheral.clone()));
}

static SVD: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefixes = "LPUART LPSPI FCCU RTC SWT CRC FLEXIO FXOSC CAN WKPU STM SIUL2 TCD PIT";
    let mut file = File::of(&Vec::from_iter(prefixes.split(' ')));
    for edit in [File::fill_arrays, thin_and_limit, add_extras, add_views, add_effects, regroup] {
        edit(&mut file);
    }
    file.write("facts", "S32K311")
});
static CRATE: LazyLock<PathBuf> = LazyLock::new(|| generate!("s32k3/facts", &*SVD));
static MODULES: LazyLock<Value> = LazyLock::new(|| modules(&CRATE));

fn modules(folder: &Path) -> Value {
    let mut record: Value =
        serde_json::from_str(&read(&folder.join("pacsmith-record.json"))).unwrap();
    record["chips"][""]["modules"].take()
}

fn member(module: &str, name: &str) -> Option<&'static Value> {
    MODULES[module]["members"].as_array().unwrap().iter().find(|it| it["name"] == name)
}

/// Asserts whether each register has `modify`, and which bits that leaves alone.
#[track_caller]
fn assert_writes(cases: &[(&str, &str, bool, &str)]) {
    for &(module, name, has_modify, spared) in cases {
        let member = member(module, name).unwrap_or_else(|| panic!("{module} has no {name}"));
        let value = &MODULES[module]["values"][member["type"].as_str().unwrap()];
        let found = (value["mode"].is_null(), value["active"].as_str().unwrap_or("0x0"));
        assert_eq!(found, (has_modify, spared), "{module}: {name}");
    }
}

fn source(module: &str) -> String {
    read(&CRATE.join(format!("src/{module}.rs")))
}

#[test]
fn a_second_view_is_an_alias_or_knows_what_the_chip_knows_of_its_bits() {
    assert_writes(&[
        ("lpuart", "LEVELS", true, "0x30000"),
        ("lpuart", "WHOLE", false, "0x0"),
        ("lpuart", "NINE", false, "0x0"),
        ("lpspi", "SLAVE", false, "0x0"),
        ("fccu", "PENDING", false, "0x0"),
        ("rtc", "UPPER", true, "0x2000"),
    ]);
    assert!(member("lpuart", "FIFO_LIN").is_none() && !source("lpuart").contains("Extra"));
    assert!(source("lpuart").contains("\"FIFO_LIN\"") && source("lib").contains("\"LIN_1\""));
}

#[test]
fn no_effect_is_lost_however_the_file_divides_the_bits() {
    assert_writes(&[
        ("swt", "CR", true, "0x6"),
        ("rtc", "RTCC", true, "0x3000"),
        ("crc", "GPOLY", false, "0x0"),
        ("flexio", "SHIFTERR", false, "0xFF"),
        ("fxosc", "STAT", false, "0x80000000"),
        ("can", "ESR1", false, "0x3B4006"),
        ("swt", "IR", true, "0x1"),
        ("swt", "RRR", false, "0x1"),
        ("wkpu", "NSR", true, "0xC0000000"),
    ]);
    assert_eq!(MODULES["swt"]["values"]["Ir"]["clear"]["reads_first"], true);
    let report = run(pacsmith!("lint", &*SVD, "--format=json")).json();
    let open = |id: &str| {
        let rule = report["rules"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
        let open = rule["findings"].as_array().unwrap().iter().filter(|it| it["mended"] != true);
        let mut subjects = Vec::from_iter(open.map(|it| it["subject"].as_str().unwrap()));
        subjects.sort();
        subjects.dedup();
        subjects.join(" ")
    };
    assert_eq!(
        open("differs-from-chip"),
        "CAN_0.ESR1 CAN_1.ESR1 CAN_2.ESR1 CRC.GPOLY FLEXIO.SHIFTERR FXOSC.STAT SWT_0.RRR"
    );
    assert_eq!(open("unmarked-one-to-clear"), "RTC.RTCC.A");
}

#[test]
fn an_extra_instance_or_element_gets_the_profile_of_its_like() {
    for (module, instance) in [("lpuart", "LPUART_4"), ("lpspi", "SPI4"), ("selftest", "SELFTEST")]
    {
        assert!(MODULES[module]["instances"][instance].is_object(), "{instance}");
    }
    assert_writes(&[
        ("lpuart", "FIFO", true, "0x30000"),
        ("lpspi", "TCR", false, "0x0"),
        ("stm", "EXTRA_CHANNEL4_CIR", true, "0x1"),
    ]);
    let interrupts = source("irq");
    assert!(interrupts.contains(" LPUART0 = 141") && interrupts.contains(" EXTRA_LPUART0 = 230"));
}

#[test]
fn access_marks_and_thinning_leave_every_path_and_type() {
    let chips = modules(&chip_crate!("S32K311"));
    // The record lists elements one by one where their reset values differ.
    let paths = |module: &Value| {
        let members = module["members"].as_array().unwrap().iter();
        let paths = members.flat_map(|it| it["paths"].as_array().unwrap());
        let without_indexes =
            |path: &Value| String::from_iter(path.as_str().unwrap().split(['(', ')']).step_by(2));
        BTreeSet::from_iter(paths.map(without_indexes))
    };
    assert_eq!(paths(&MODULES["can"]), paths(&chips["can"]));
    for (name, own) in chips.as_object().unwrap() {
        assert_eq!(&paths(own) - &paths(&MODULES[name]), BTreeSet::new(), "{name}");
        for instance in own["instances"].as_object().unwrap().keys() {
            assert!(MODULES[name]["instances"][instance].is_object(), "{instance}");
        }
    }
    assert_eq!(MODULES["lpuart"]["values"]["Pincfg"]["fields"]["trgsel"]["access"], "read-only");
    assert_writes(&[("tcd", "CH11.SBR", true, "0x8000")]);
    assert!(source("siul2").contains("read-only in SIUL2.MSCR4,"));
    assert!(source("tcd").contains("pub struct Descriptor"));
}

#[test]
fn a_cluster_gives_its_name_and_text_and_one_channel_does_not_describe_them_all() {
    assert!(source("pit").contains("\"CHANNEL0\"") && source("pit").contains("One of four timers"));
    assert!(source("lib").contains("\"DMA_CH11\"") && !source("lib").contains("Only channel"));
}

#[test]
#[ignore = "slow"]
fn values_keep_their_names_and_a_contradicted_variant_goes() {
    let write = |name: &str, [first, second]: [&str; 2]| {
        let mut file = File::of(&["LPSPI_0", "SWT"]);
        file.mark("SWT_0.SK.SK", &values(&[(first, "Key 0", 0), (second, "Key 1", 1)]));
        file.mark("SWT_0.CR.SMD", &values(&[(first, "Mode 2", 2), (second, "Mode 3", 3)]));
        let ratios = [("DIVIDE_BY_1", "", 0), ("DIVIDE_BY_4", "", 1), ("N2", "Divide by 2", 2)];
        file.mark("LPSPI_0.TCR.PRESCALE", &values(&ratios));
        file.write(name, "S32K311")
    };
    let svd = write("named-values", ["SLOW", "FAST"]);
    let (merged, _) = map(pacsmith!("map", &svd, "*_0"));
    let listed = |path: &str, field: &str, key: &str| {
        let mut fields = merged[path]["fields"].as_array().unwrap().iter();
        let values = fields.find(|it| it["name"] == field).unwrap()["values"].as_array().unwrap();
        Value::from_iter(values.iter().map(|it| it[key].clone()))
    };
    assert_eq!(listed("SWT_0.SK", "SK", "name"), json!(["SLOW", "FAST"]));
    assert_eq!(listed("SWT_0.SK", "SK", "variant"), json!([null, null]));
    let kept = ["DivideBy1", "DivideBy8", "DivideBy16", "DivideBy32", "DivideBy64", "DivideBy128"];
    assert_eq!(listed("LPSPI_0.TCR", "PRESCALE", "variant"), json!(kept));
    let swapped = write("swapped-values", ["FAST", "SLOW"]);
    let diff = run(pacsmith!("diff", &svd, swapped, "--format=json"));
    assert_eq!(diff.json()["counts"]["documentation"], 2);
    run(pacsmith!("lint", svd))
        .printed("PRESCALE has \"Divide by 2\" as 2, and as 1 in the chip's data");
}
