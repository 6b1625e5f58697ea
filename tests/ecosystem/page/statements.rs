//! The Rust that the page writes, compiled and run on the mock.

use std::path::Path;

use pacsmith_test_support::{Package, chip_crate, generate, pacsmith, run};
use serde_json::{Value, json};

use super::browser::Browser;
use super::{page, toy_svd};

/// Uses each register's controls in several ways, and notes the value and the statements after each.
const EXERCISE: &str = "async (names) => {
    const [seen, all] = [[], (selector) => [...document.querySelectorAll(selector)]];
    let seed = 1;
    const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
    for (const name of names) {
        await new Promise((go) => { addEventListener('hashchange', go, { once: true }); location.hash = name; });
        const note = () => all('.statement').forEach((it) => {
            seen.push([name, all('#value')[0].value, it.firstChild.textContent, it.lastChild.textContent]);
        });
        const type = (text) => { all('#value')[0].value = text; all('#value')[0].dispatchEvent(new Event('input')); };
        const again = () => all('#result button').find((it) => it.innerText === 'Start again').click();
        note();
        for (const control of all('tbody select, tbody [type=checkbox]').filter((_, at) => at < 3 || !random(4))) {
            if (control.type === 'checkbox') control.click();
            else { control.selectedIndex = random(control.length - 1); control.dispatchEvent(new Event('change')); }
        }
        note();
        const bits = all('.bit');
        for (const count of [1, 1, 4]) {
            again();
            for (let flips = 0; flips < count; flips++) bits[random(bits.length)].click();
            note();
        }
        for (const mask of [-1n, 0x3F9An]) { type(`0x${BigInt.asUintN(bits.length, mask).toString(16)}`); note(); }
    }
    return seen;
}";

fn number(text: &str) -> u64 {
    u64::from_str_radix(&text[2..], 16).unwrap()
}

/// A check of each statement that the page writes for these registers. Addresses and masks are the map's.
fn checks(name: &str, input: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let csv = run(pacsmith!("map", input, "--format=csv")).succeeded().stdout;
    let rows = Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(','))));
    let of_kind = |kind| {
        let rows = rows.iter().filter(move |row| row[0] == kind);
        rows.map(|row| (format!("{}.{}", row[1], row[2]), row[3], number(row[4])))
    };
    let registers = Vec::from_iter(of_kind("address").filter(|it| is_wanted(&it.0)));
    let masks = Vec::from_iter(of_kind("mask").filter(|it| is_wanted(&it.0)));
    let browser = &mut Browser::open(&page(name, &[input]), "");
    let names = json!(Vec::from_iter(registers.iter().map(|it| &it.0)));
    let seen: Value = browser.ask(&format!("({EXERCISE})({names})"));
    assert!(browser.complaints.is_empty(), "{:?}", browser.complaints);
    let check = |[register, value, statement, effect]: [String; 4]| {
        let address = registers.iter().find(|it| it.0 == register).unwrap().2;
        let words = Vec::from_iter(effect.split([' ', ',', '.']));
        let named = masks.iter().filter(|it| it.0 == register && words.contains(&it.1));
        let mask = match words[..] {
            ["Stores", stored, ..] => {
                (number(stored) == number(&value)).then_some(u64::MAX).expect(&effect)
            }
            ["Clears", "the", "flags", mask, ..] => number(mask),
            ["Clears" | "Writes", ..] => named.map(|it| it.2).reduce(|a, b| a | b).expect(&effect),
            _ => return format!("let _ = || {{ {statement} value }};\n"),
        };
        format!("stores!({address:#x}, {value}, {mask:#x}, {statement});\n")
    };
    let seen: Vec<[String; 4]> = serde_json::from_value(seen).unwrap();
    let mut lines = Vec::from_iter(seen.into_iter().map(check));
    lines.sort();
    lines.dedup();
    lines.concat()
}

const STORES: &str = "
/// The statement makes one store to the address, with the page's value in the bits of the mask.
macro_rules! stores {
    ($address:literal, $value:literal, $mask:literal, $statement:expr;) => {
        check($address, $value, $mask, stringify!($statement), || $statement)
    };
}
fn check(address: usize, value: u64, mask: u64, text: &str, statement: fn()) {
    let chip = pac::mock::Chip::new();
    statement();
    let stores = Vec::from_iter(chip.trace().writes().iter().map(|it| (it.address(), it.bits() & mask)));
    assert_eq!(stores, [(address, value & mask)], \"{text}\");
}";

fn run_on_the_mock(name: &str, pac: &Path, checks: &str) {
    let source = format!("#![cfg(test)]\n{STORES}\n#[test]\nfn all() {{\n{checks}}}\n");
    let package = Package::new(name, pac, &["mock"], "").file("src/lib.rs", source);
    run(package.cargo().args(["test", "--lib"])).succeeded().printed("1 passed");
}

#[test]
#[ignore = "slow"]
fn each_kind_of_statement_compiles_and_stores_what_the_page_shows() {
    let is_repeat =
        |name: &str| ["PCR", "FCCOB"].iter().any(|it| name.contains(it)) && !name.ends_with("R15");
    let checks = checks("toy-statements", toy_svd().to_str().unwrap(), |name| !is_repeat(name));
    for kind in [
        ".write(",
        ".write_zeroed(",
        ".write_value(",
        ".modify(",
        ".clear(pac",
        ".clear(0x",
        ".read()",
        "(-",
    ] {
        assert!(checks.contains(kind), "{kind}");
    }
    run_on_the_mock("page-toy", &generate!("page-toy-pac", toy_svd()), &checks);
}

#[test]
#[ignore = "slow"]
fn so_do_those_for_a_real_chip() {
    let registers = "SCG.RCCR LPUART1.STAT LPUART1.DATA LPUART1.BAUD FTM0.SC FTFC.FSTAT PORTD.PCR15 \
                     PORTA.PCR0 PORTC.ISFR CAN0.MB4.ID CAN1.MCR DMA.TCD1.SOFF DMAMUX.CHCFG3 ADC0.SC1B PTD.PSOR";
    let checks = checks("S32K144-statements", "--chip=S32K144", |name| {
        registers.split(' ').any(|it| it == name)
    });
    assert!(checks.lines().count() > 100, "{checks}");
    run_on_the_mock("page-s32k144", &chip_crate!("S32K144"), &checks);
}
