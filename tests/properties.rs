//! Seeded random devices, taken through every stage.

use std::collections::HashSet;

use pacsmith_test_support::{generate, pacsmith, run, scratch, write};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Few, so that runs, clusters and clashes of names are common.
const REGISTERS: [&str; 11] =
    ["R0", "R1", "R2", "R3", "C0SC", "C0V", "C1SC", "C1V", "Type", "MODE", "R"];
const FIELDS: [&str; 7] = ["MODE", "Mode", "F0", "F1", "in", "WITH_MODE", "RESET"];
const VALUES: [&str; 6] = ["OFF", "Off", "0", "Self", "RESERVED", "x1"];
const BEHAVIOURS: [&str; 6] = [
    "",
    "<access>read-only</access>",
    "<access>write-only</access>",
    "<modifiedWriteValues>oneToClear</modifiedWriteValues>",
    "<modifiedWriteValues>zeroToClear</modifiedWriteValues>",
    "<readAction>clear</readAction>",
];

#[derive(Clone, Debug)]
struct Field {
    name: &'static str,
    width: u32,
    behaviour: &'static str,
    values: Vec<&'static str>,
}

/// The fields lie side by side, and the registers four bytes apart.
type Peripheral = Vec<(&'static str, Vec<Field>)>;

fn some(names: &'static [&'static str], most: usize) -> impl Strategy<Value = Vec<&'static str>> {
    Just(names.to_vec())
        .prop_shuffle()
        .prop_flat_map(move |names| (1..=most).prop_map(move |count| names[..count].to_vec()))
}

/// Registers draw on three layouts and peripherals on three designs, so that much is shared.
fn device(most_peripherals: usize) -> impl Strategy<Value = Vec<Peripheral>> {
    let layout = (some(&FIELDS, 4), vec((1..8_u32, select(&BEHAVIOURS[..]), some(&VALUES, 4)), 4))
        .prop_map(|(names, rest)| {
            let field =
                |(name, (width, behaviour, values))| Field { name, width, behaviour, values };
            Vec::from_iter(names.into_iter().zip(rest).map(field))
        });
    let design = (some(&REGISTERS, 11), vec(layout, 3), vec(select(&[0, 0, 0, 1, 2][..]), 11))
        .prop_map(|(names, layouts, picks)| {
            Vec::from_iter(
                names.into_iter().zip(picks).map(|(name, at)| (name, layouts[at].clone())),
            )
        });
    vec((design, vec(0..3_usize, 1..3)), most_peripherals).prop_map(|designs| {
        let shortened = |(design, cuts): (Peripheral, Vec<usize>)| {
            cuts.into_iter()
                .map(move |cut| design[..design.len().saturating_sub(cut).max(1)].to_vec())
        };
        designs.into_iter().flat_map(shortened).collect()
    })
}

/// The device as an SVD, and as a table of its addresses and masks.
fn describe(device: &[Peripheral]) -> (String, String) {
    let mut svd =
        "<device><name>D</name><size>32</size><resetValue>0</resetValue><peripherals>".to_owned();
    let mut table = "kind,peripheral,register,field,value\n".to_owned();
    for (number, registers) in device.iter().enumerate() {
        let base = 0x4000_0000 + number * 0x1000;
        svd += &format!(
            "<peripheral><name>P{number}</name><baseAddress>{base}</baseAddress><registers>"
        );
        for ((register, fields), offset) in registers.iter().zip((0..).step_by(4)) {
            svd += &format!(
                "<register><name>{register}</name><addressOffset>{offset}</addressOffset><fields>"
            );
            table += &format!("address,P{number},{register},,{:#X}\n", base + offset);
            let mut low = 0;
            for Field { name, width, behaviour, values } in fields {
                svd += &format!(
                    "<field><name>{name}</name><bitRange>[{}:{low}]</bitRange>{behaviour}<enumeratedValues>",
                    low + width - 1
                );
                for (name, value) in values.iter().zip(0..1 << width) {
                    svd += &format!(
                        "<enumeratedValue><name>{name}</name><value>{value}</value></enumeratedValue>"
                    );
                }
                svd += "</enumeratedValues></field>";
                table += &format!(
                    "mask,P{number},{register},{name},{:#X}\n",
                    ((1_u32 << width) - 1) << low
                );
                low += width;
            }
            svd += "</fields></register>";
        }
        svd += "</registers></peripheral>";
    }
    (svd + "</peripherals></device>", table)
}

/// The types of a module, the members of each `impl`, and the variants of each enum.
fn scopes(file: &syn::File) -> Vec<Vec<String>> {
    let mut scopes = vec![Vec::new()];
    for item in &file.items {
        match item {
            syn::Item::Struct(it) => scopes[0].push(it.ident.to_string()),
            syn::Item::Type(it) => scopes[0].push(it.ident.to_string()),
            syn::Item::Enum(it) => {
                scopes[0].push(it.ident.to_string());
                scopes.push(it.variants.iter().map(|it| it.ident.to_string()).collect());
            }
            syn::Item::Impl(it) => {
                let name = |member: &syn::ImplItem| match member {
                    syn::ImplItem::Fn(it) => Some(it.sig.ident.to_string()),
                    syn::ImplItem::Const(it) => Some(it.ident.to_string()),
                    _ => None,
                };
                scopes.push(it.items.iter().filter_map(name).collect());
            }
            _ => {}
        }
    }
    scopes
}

fn seeded() -> Config {
    Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(0x5332),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_module_parses_and_defines_no_name_twice(device in device(2)) {
        let path = scratch("properties").join("small.svd");
        write(&path, describe(&device).0);
        let generated = pacsmith::Generator::new(&path).generate().unwrap();
        let modules = Vec::from_iter(generated.files().filter(|(path, _)| path.starts_with("src/p")));
        prop_assert!(!modules.is_empty());
        for (path, code) in modules {
            for scope in scopes(&syn::parse_file(code).unwrap()) {
                prop_assert_eq!(HashSet::<&String>::from_iter(&scope).len(), scope.len(), "{}: {:?}", path, scope);
            }
        }
    }
}

#[test]
fn a_large_random_device_compiles_and_has_its_addresses_and_masks() {
    let device = device(30).new_tree(&mut TestRunner::new(seeded())).unwrap().current();
    let (svd, table) = describe(&device);
    let folder = scratch("properties");
    write(&folder.join("large.svd"), svd);
    write(&folder.join("large.csv"), table);
    let output = generate!("properties-large", folder.join("large.svd"));
    let mut verify = pacsmith!("verify", "large.svd", "--against", "large.csv", "-o", output);
    run(verify.current_dir(folder)).succeeded();
}
