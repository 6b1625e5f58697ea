//! What a self-test expects of the chip, as its `src/chip.rs` says. Nothing is compiled here.

use std::collections::BTreeMap;
use std::path::Path;

use pacsmith_test_support::{CHIPS, S32K3_CHIPS, pacsmith, read, run, vendor_svd, write};

use super::{chip_project, empty, fixture};

/// The tables without their layout.
fn tables(project: &Path) -> String {
    read(&project.join("src/chip.rs")).replace([' ', '\n'], "").replace(",)", ")")
}

/// For each byte, the bits that some register must have set, and those that some must have clear.
fn expected_bits(tables: &str) -> BTreeMap<u64, [u8; 2]> {
    let hex = |text: &str| u64::from_str_radix(&text[2..].replace('_', ""), 16).unwrap();
    let mut bytes = BTreeMap::<u64, [u8; 2]>::new();
    for (place, rest) in tables.split("R::new(").filter_map(|row| row.split_once(").reset(")) {
        let address = hex(place.split(',').nth(1).unwrap());
        let (value, mask) = rest.split_once(')').unwrap().0.split_once(',').unwrap();
        for at in 0..4 {
            let [value, mask] = [value, mask].map(|it| (hex(it) >> (8 * at)) as u8);
            let [set, clear] = bytes.entry(address + at).or_default();
            (*set, *clear) = (*set | value & mask, *clear | !value & mask);
        }
    }
    bytes
}

#[test]
fn only_the_bits_about_which_views_agree_are_compared() {
    let folder = empty("views");
    let half = "<register><name>TOP</name><alternateRegister>CTRL</alternateRegister>\
        <addressOffset>10</addressOffset><size>16</size><resetValue>0x0F00</resetValue></register>";
    let baud = "<register><name>BAUD";
    let svd = read(&fixture("board.svd")).replace(baud, &format!("{half}{baud}"));
    write(&folder.join("board.svd"), svd);
    write(&folder.join("pacsmith.toml"), read(&fixture("board.toml")));
    run(pacsmith!("self-test").current_dir(&folder)).succeeded();
    let bits = expected_bits(&tables(&folder.join("self-test")));
    let control = Vec::from_iter((0x4000_4008..0x4000_400C).map(|address| bits[&address]));
    assert_eq!(control, [[0, 0xFF], [0, 0xFF], [0, 0xFF], [0, 0xF0]]);
}

fn assert_no_two_conflict(chip: &str) {
    let bits = expected_bits(&tables(&chip_project(chip)));
    // Only an SVD gives reset values.
    assert!(bits.len() > 1000 || S32K3_CHIPS.contains(&chip), "{chip}");
    let conflicts = Vec::from_iter(bits.iter().filter(|(_, [set, clear])| set & clear != 0));
    assert!(conflicts.is_empty(), "{chip}: {conflicts:X?}");
}

#[test]
#[ignore = "slow"]
fn no_two_conflict_on_any_s32k1() {
    CHIPS.into_iter().for_each(assert_no_two_conflict);
}

#[test]
#[ignore = "slow"]
fn no_two_conflict_on_any_s32k3() {
    S32K3_CHIPS.into_iter().for_each(assert_no_two_conflict);
}

#[test]
#[ignore = "slow"]
fn what_describes_the_part_is_not_compared() {
    let tables = tables(&chip_project("S32K118"));
    let names = "MSCM.cp0cfg0 MSCM.cp0cfg3 SCG.param MCM.plasc MCM.plamc LMEM.pccrmr AIPS.mpra \
        MPU.cesr SIM.platcgc LPUART0.verid";
    for name in names.split(' ') {
        let row = tables.split_once(&format!("pac::{name}(),")).expect(name).1;
        assert!(row.split_once(')').unwrap().1.starts_with(".changed("), "{name}");
    }
}

#[test]
#[ignore = "slow"]
fn only_can0_is_asked_for_pretended_networking() {
    let tables = tables(&chip_project("S32K144"));
    for register in ["ctrl1_pn", "wu_mtc", "flt_dlc", "pl1_lo", "pl2_plmask_hi", "wmb"] {
        let is_read = [0, 1, 2].map(|n| tables.contains(&format!("pac::CAN{n}.{register}(")));
        assert_eq!(is_read, [true, false, false], "{register}");
    }
}

#[test]
#[ignore = "slow"]
fn a_shared_gate_is_one_check_and_a_shut_one_has_its_own_reason() {
    let tables = tables(&chip_project("S32K311"));
    let gates = tables.split("crate::gates::Gate{").skip(1);
    let clock =
        |row: &'_ str| row.split_once("Clock{").unwrap().1.split('}').next().map(String::from);
    let clocks = Vec::from_iter(gates.map(clock));
    assert_eq!(clocks.len(), std::collections::BTreeSet::from_iter(&clocks).len());
    assert!(tables.contains("handles:&[pac::TCD.ch(0).clock_gate(),pac::TCD.tcd(0).clock_gate()"));
    assert!(
        tables.contains("theclockgateofSDA_AP:itbelongstoflashcommands,securityorthedebugport")
    );
}

#[test]
#[ignore = "slow"]
fn a_built_in_chip_is_held_to_its_table_and_not_to_its_svd() {
    let folder = empty("wrong-svd");
    let mut svd = read(&vendor_svd("S32K116")).replace(">0x4006B000<", ">0x4006B004<");
    let uart = svd.find("<name>LPUART0</name>").unwrap();
    for (register, old, new) in [("CTRL", ">0x18<", ">0x20<"), ("MATCH", ">0x20<", ">0x18<")] {
        let start = uart + svd[uart..].find(&format!("<name>{register}</name>")).unwrap();
        svd = svd[..start].to_owned() + &svd[start..].replacen(old, new, 1);
    }
    write(&folder.join("wrong.svd"), svd.replace("<value>28</value>", "<value>27</value>"));
    run(pacsmith!("self-test", "wrong.svd").current_dir(&folder))
        .succeeded()
        .said("`target-gen pack FILE.pack self-test`")
        .printed("Next: set the runner in self-test/.cargo/config.toml, and then cd");
    let source = |file: &str| read(&folder.join("self-test").join(file)).replace([' ', '\n'], "");
    assert!(source("pac/src/lib.rs").contains("0x4006_b004"));
    assert!(source("pac/src/irq.rs").contains("ADC0=27"));
    assert!(source("pac/src/lpuart.rs").contains("Reg<Ctrl>{crate::Reg::at(self.0,0x20)"));
    for expected in [
        "pac::LPUART1.baud(),0x4006_b010,4",
        "pac::LPUART0.ctrl(),0x4006_a018,4",
        "pac::LPUART0.match_(),0x4006_a020,4",
        "pac::Interrupt::ADC0,number:28",
        // The header's `DCHPRI[0]` is the manual's DCHPRI3.
        "pac::DMA.dchpri(3),0x4000_8100,1",
        "whichaddressbelongstoDMA.DCHPRI0toDCHPRI3:",
    ] {
        assert!(source("src/chip.rs").contains(expected), "{expected}");
    }
}
