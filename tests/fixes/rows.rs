//! Every S32K1's map against NXP's headers. Unlike `verify`, this compiles nothing.

use std::collections::{BTreeMap, BTreeSet};

use pacsmith_test_support::CHIPS;
use wildmatch::WildMatch;

use super::map::{Map, number};
use super::tables;

/// The widths and masks of all the registers at one address.
#[derive(Default)]
struct Word {
    widths: BTreeSet<u64>,
    masks: BTreeSet<u64>,
}

/// By address, since the headers' names are not the SVDs'.
fn words(map: &Map) -> BTreeMap<u64, Word> {
    let mut words = BTreeMap::<u64, Word>::new();
    for (name, item) in &map.items {
        if item["address"].is_string() {
            words.entry(map.address(name)).or_default().widths.insert(number(&item["width"]));
        } else if item["mask"].is_string() {
            let register = name.rsplit_once('.').unwrap().0;
            words.entry(map.address(register)).or_default().masks.insert(map.mask(name));
        }
    }
    words
}

/// The rows of a documented table that the map does not bear out.
fn unmatched<'t>(table: &'t [Vec<String>], map: &Map) -> Vec<&'t Vec<String>> {
    let value = |row: &[String]| row[4].parse().unwrap_or_else(|_| number(&row[4].as_str().into()));
    let words = words(map);
    let bases = map.items.values().filter(|it| it["base"].is_string());
    let bases = BTreeSet::from_iter(bases.map(|it| number(&it["base"])));
    let addresses = table.iter().filter(|row| row[0] == "address");
    let addresses = BTreeMap::from_iter(addresses.map(|row| ((&row[1], &row[2]), value(row))));
    let word = |row: &Vec<String>| words.get(&addresses[&(&row[1], &row[2])]);
    // The table gives all of an array's masks for the first element of each instance, which may be
    // a hole, or lack a field that only some of the pins of some ports have.
    let array = |peripheral: &'t str, register: &'t str| {
        Some((&peripheral[..peripheral.len() - 1], register.split_once('[')?.0))
    };
    let elements = |row: &'t Vec<String>| {
        let own = array(&row[1], &row[2]);
        let elements = addresses.iter().filter(move |((peripheral, register), _)| {
            own.is_some() && array(peripheral, register) == own
        });
        elements.filter_map(|(_, address)| words.get(address))
    };
    let holds = |row: &'t Vec<String>| match row[0].as_str() {
        "base" => bases.contains(&value(row)),
        "irq" => map.interrupts.values().any(|irq| *irq == value(row)),
        "address" => word(row).is_some(),
        // An absent register is found by its address row.
        "width" => word(row).is_none_or(|word| word.widths.contains(&value(row))),
        "mask" if word(row).is_none() && !row[2].contains('[') => true,
        "mask" => {
            word(row).into_iter().chain(elements(row)).any(|it| it.masks.contains(&value(row)))
        }
        kind => panic!("`{kind}` is no kind of row"),
    };
    table.iter().filter(|row| !holds(row)).collect()
}

#[test]
fn every_s32k1_has_the_rows_of_its_table_or_an_excuse() {
    let matches = |pattern: &str, text: &str| WildMatch::new(pattern).matches(text);
    let excuses = tables::rows("excuses.csv");
    for chip in CHIPS {
        let is_excused = |row: &&Vec<String>| {
            let mut own =
                excuses.iter().filter(|it| it[0].split(' ').any(|device| matches(device, chip)));
            own.any(|excuse| (0..4).all(|at| matches(&excuse[at + 1], &row[at])))
        };
        let table = tables::rows(&format!("{chip}.csv"));
        let (excused, wrong): (Vec<_>, Vec<_>) =
            unmatched(&table, Map::vendor(chip)).into_iter().partition(is_excused);
        // The header has one type for every FlexCAN, and so has the crate, in which `verify` finds
        // these bits. Only the instances with CAN FD have them.
        let without_fd: &[&str] = match chip {
            "S32K142" => &["FLEXCAN1"],
            "S32K144" => &["FLEXCAN1", "FLEXCAN2"],
            "S32K146" => &["FLEXCAN2"],
            _ => &[],
        };
        let lacking = without_fd.iter().flat_map(|&can| [(can, "FDEN"), (can, "ISOCANFDEN")]);
        let wrong = Vec::from_iter(wrong.iter().map(|row| (&*row[1], &*row[3])));
        assert_eq!(wrong, Vec::from_iter(lacking), "{chip}");
        assert!(table.len() > 10 * excused.len(), "{chip}: {} are excused", excused.len());
    }
}

#[test]
fn a_planted_row_of_each_kind_is_found() {
    let rows = |text: &str| {
        Vec::from_iter(text.split(' ').map(|row| row.split(',').map(str::to_owned).collect()))
    };
    let sound = rows("base,WDOG,,,0x40052000 address,WDOG,CS,,0x40052000 mask,WDOG,CS,EN,0x80");
    let planted: Vec<Vec<String>> = rows(
        "base,X,,,0x40052004 address,WDOG,X,,0x40052010 width,WDOG,CS,,16 \
         mask,WDOG,CS,X,0x81 irq,,,X,32",
    );
    let table = [sound, planted.clone()].concat();
    assert_eq!(unmatched(&table, Map::vendor("S32K116")), Vec::from_iter(&planted));
}
