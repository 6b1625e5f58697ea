//! Names that could collide with Rust's, with the crate's own, or with each other.

use pacsmith_test_support::{M4, cargo, generate, read, run, sample_svd, scratch, write};

const NAMES: [&str; 26] = [
    "0",
    "1",
    "_",
    "a",
    "A",
    "A_1",
    "A1",
    "bits",
    "Self",
    "type",
    "RESET",
    "with_a",
    "interrupt",
    "other",
    "Option",
    "Some",
    "Reg",
    "Flags",
    "core",
    "nvic",
    "tokens",
    "mock",
    "main",
    "ALL",
    "TAKEN",
    "NEW",
];

/// One element for each name, made from the name and its position.
fn each(element: impl Fn(&str, usize) -> String) -> String {
    NAMES.iter().enumerate().map(|(at, name)| element(name, at)).collect()
}

#[test]
fn every_name_in_every_place_gives_a_crate_without_warnings() {
    let flags = each(|name, at| {
        let effect = "<modifiedWriteValues>oneToClear</modifiedWriteValues>";
        format!("<field><name>{name}</name><bitRange>[{at}:{at}]</bitRange>{effect}</field>")
    });
    let values = each(|name, at| {
        format!("<enumeratedValue><name>{name}</name><value>{at}</value></enumeratedValue>")
    });
    let registers = each(|name, at| {
        let choice = format!(
            "<field><name>{name}</name><bitRange>[31:27]</bitRange><enumeratedValues>{values}</enumeratedValues></field>"
        );
        let fields = if at == 0 { &flags } else { &choice };
        format!(
            "<register><name>{name}</name><addressOffset>{}</addressOffset><fields>{fields}</fields></register>",
            4 * at
        )
    });
    let peripherals = each(|name, at| {
        let own = format!(
            "<register><name>{name}</name><addressOffset>{}</addressOffset></register>",
            4 * at
        );
        format!(
            "<peripheral><name>{name}</name><baseAddress>{}</baseAddress>\
             <interrupt><name>{name}</name><value>{at}</value></interrupt>\
             <registers>{}</registers></peripheral>",
            0x4000_0000 + 0x1000 * at,
            if at == 0 { &registers } else { &own },
        )
    });
    let sample = read(&sample_svd());
    let head = sample.split("<peripherals>").next().unwrap();
    let svd = scratch("awkward-names").join("chip.svd");
    write(&svd, format!("{head}<peripherals>{peripherals}</peripherals></device>"));
    let pac = generate!("awkward-names/pac", &svd, "--crate-name", "awkward-names");
    for arguments in [&["--features=rt,debug,defmt", "--target", M4][..], &["--features=mock"]] {
        let checked = run(cargo(&pac).arg("check").args(arguments)).succeeded();
        assert!(!checked.stderr.contains("warning"), "{}", checked.stderr);
    }
}
