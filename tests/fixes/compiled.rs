//! The S32K144 crate, compiled and run: its flags, and drivers that serve every instance.

use std::collections::BTreeMap;
use std::fmt::Write;

use heck::ToUpperCamelCase;
use pacsmith_test_support::{Package, chip_crate, run, vendor_svd};

use super::map::Map;
use super::tables::{self, ARM_FLAGS, ZERO_TO_CLEAR};

/// Bits beside flags that act when 1 is written, and so are not settings to be kept.
const TRIGGERS: [&str; 2] = ["PDB?.SC.LDOK", "FTM?.FMS.WPEN"];

/// The flags of one register.
#[derive(Default)]
struct Flags<'a> {
    names: Vec<&'a str>,
    one_to_clear: u64,
    zero_to_clear: u64,
}

#[test]
fn flags_are_spared_and_one_driver_serves_every_instance() {
    let pac = chip_crate!("S32K144");
    let package = Package::new("fixes-compiled", &pac, &["mock"], "")
        .file("src/lib.rs", "#![cfg(test)]\nmod drivers;\nmod flags;\n")
        .file("src/drivers.rs", include_str!("programs/drivers.rs"))
        .file("src/flags.rs", include_str!("programs/flags.rs"))
        .file("src/every_flag.rs", every_flag());
    run(package.cargo().args(["test", "--lib"])).succeeded().printed("15 passed");
}

/// A call of `check` for each flag. The tables say which fields are flags, and the SVD as NXP wrote
/// it says where they lie, so nothing is taken from the profile.
fn every_flag() -> String {
    let svd = Map::of(&vendor_svd("S32K144"), &["--no-profile"]);
    let mut one_to_clear = tables::one_to_clear();
    one_to_clear.extend(ARM_FLAGS.map(str::to_owned));
    let globs = one_to_clear.iter().map(|glob| (&**glob, true));
    let mut registers: BTreeMap<&str, Flags> = BTreeMap::new();
    for (glob, by_one) in globs.chain(ZERO_TO_CLEAR.map(|glob| (glob, false))) {
        for (name, _) in svd.matching(glob) {
            let (register, field) = name.rsplit_once('.').unwrap();
            let flags = registers.entry(register).or_default();
            flags.names.push(field);
            *(if by_one { &mut flags.one_to_clear } else { &mut flags.zero_to_clear }) |=
                svd.mask(name);
        }
    }
    // The SVD gives these to instances without CAN FD, where NXP's MCX E245 header has none.
    registers.retain(|name, _| !["CAN1.FDCTRL", "CAN2.FDCTRL"].contains(name));
    let triggers: Vec<&String> =
        TRIGGERS.iter().flat_map(|glob| svd.matching(glob)).map(|(name, _)| name).collect();

    let mut calls = String::new();
    for (register, Flags { names, one_to_clear, zero_to_clear }) in &registers {
        let fields = format!("{register}.*");
        let stored = svd
            .matching(&fields)
            .filter(|(name, field)| field["access"] == "read-write" && !triggers.contains(name));
        let settings = stored.fold(0, |mask, (name, _)| mask | svd.mask(name));
        let settings = settings & !(one_to_clear | zero_to_clear);
        let (address, (accessor, value_type)) = (svd.address(register), rust_names(register));
        for flag in names {
            let mask = svd.mask(&format!("{register}.{flag}"));
            writeln!(
                calls,
                "check({accessor}, {value_type}::{flag}, Facts {{ name: \"{register}.{flag}\", \
                 address: {address:#x}, mask: {mask:#x}, one_to_clear: {one_to_clear:#x}, \
                 zero_to_clear: {zero_to_clear:#x}, settings: {settings:#x} }});"
            )
            .unwrap();
        }
    }
    let count = calls.lines().count();
    println!("{count} flags in {} registers", registers.len());
    assert!(count > 450, "the tables and the SVD have only {count} flags in common");
    format!("{{\n{calls}}}\n")
}

/// The expression for a register, and its value's type.
fn rust_names(register: &str) -> (String, String) {
    let (peripheral, register) = register.split_once('.').unwrap();
    let module = match peripheral.strip_prefix("PORT") {
        Some(_) => "port".to_owned(),
        None => peripheral.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase(),
    };
    let index: String = register.chars().filter(char::is_ascii_digit).collect();
    let (accessor, stem) = match register.replace(&index, "#").as_str() {
        "PCR#" => (format!("pcr({index})"), "pcr"),
        "C#SC" => (format!("c({index}).sc()"), "c_sc"),
        "CH#S" => (format!("ch({index}).s()"), "ch_s"),
        _ => (format!("{}()", register.to_lowercase()), register),
    };
    let value_type = format!("pac::{module}::{}", stem.to_upper_camel_case());
    (format!("pac::{peripheral}.{accessor}"), value_type)
}
