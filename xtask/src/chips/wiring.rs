//! Pins and multiplexer inputs, from the tables in svd/wiring/. The README there lists the mistakes
//! that are left out.

use std::collections::{BTreeMap, BTreeSet};

use pacsmith_test_support::root;
use serde_json::json;

use super::file::{File, List};
use super::table::{number, rows};
use super::twin_inputs;
use crate::shell::Result;

pub fn import() -> Result<Vec<(String, File)>> {
    let tables = root().join("svd/wiring");
    let s32k1_pins = rows(&tables.join("s32k1-pins.csv"))?.into_iter().map(s32k1_pin);
    let s32k3_pins = rows(&tables.join("s32k3-pins.csv"))?.into_iter().map(s32k3_pin);
    let files = [
        ("s32k1/wiring/inputs.json", s32k1_inputs(&rows(&tables.join("s32k1-requests.csv"))?)?),
        ("s32k1/wiring/pins.json", pins(s32k1_pins)?),
        ("s32k3/wiring/inputs.json", twin_inputs::import(&tables)?),
        ("s32k3/wiring/pins.json", pins(s32k3_pins.filter_map(Result::transpose))?),
    ];
    Ok(files.map(|(path, file)| (path.to_owned(), file)).into())
}

fn s32k1_inputs(table: &[[String; 4]]) -> Result<File> {
    let mut file = File::new("NXP's S32K1xx cookbook (BSD-3-Clause, (c) NXP)");
    for [chip, kind, name, value] in table {
        let value = number(value)?;
        match &**kind {
            "dma-request" => {
                let name = name.trim_start_matches("DMAMUX_");
                // `FLEXIO_SHIFTER2_SAI1_RX` is one number for two requests.
                let names = match name.find("_SAI") {
                    Some(at) => vec![&name[..at], &name[at + 1..]],
                    None => vec![name],
                };
                for (rank, name) in names.into_iter().enumerate() {
                    let row = json!(["DMAMUX", value, name, s32k1_owner(name)]);
                    file.add(chip, (List::Inputs, value, rank), &row);
                }
            }
            "trigger-source" => {
                let place = (List::Inputs, after_multiplexers(1, value), 0);
                file.add(chip, place, &json!(["TRGMUX", value, name, null]));
            }
            // These rows count FlexCAN's mailboxes, which is no wiring.
            "feature" => {}
            _ => return Err(format!("`{kind}` is no kind of input").into()),
        }
    }
    Ok(file)
}

/// A place for an input that follows those of `count` other multiplexers.
pub fn after_multiplexers(count: u64, value: u64) -> u64 {
    count << 32 | value
}

/// The peripheral that makes a request, as the SVDs call it.
fn s32k1_owner(request: &str) -> Option<String> {
    match request.split('_').next()? {
        "DISABLED" | "ALWAYS" => None,
        "QUADSPI" => Some("QuadSPI".to_owned()),
        name => Some(name.replace("FLEXCAN", "CAN")),
    }
}

/// In the order in which a file lists them.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct PinFunction {
    /// 32 for each port before the pin's own, and the pin's number.
    index: u64,
    mux: u64,
    signal: String,
    input: Option<(u64, u64)>,
    pin: String,
}

/// A package as the tables call it, and a function that it has.
type PinRow = (String, PinFunction);

fn s32k1_pin([package, pin, signal, mux]: [String; 4]) -> Result<PinRow> {
    let index = match pin.strip_prefix("PT").map(str::as_bytes) {
        Some([port @ b'A'..=b'Z', ..]) => 32 * u64::from(port - b'A') + number(&pin[3..])?,
        _ => return Err(format!("`{pin}` is no pin").into()),
    };
    let (mux, signal) = (number(&mux)?, signal.to_uppercase());
    Ok((package, PinFunction { index, mux, signal, input: None, pin }))
}

/// `None` for a row that gives the pin another pin's MSCR.
fn s32k3_pin(row: [String; 7]) -> Result<Option<PinRow>> {
    let [package, pin, signal, mscr, mux, imcr, input_value] = row;
    let (package, mut function) = s32k1_pin([package, pin, signal, mux])?;
    if !imcr.is_empty() {
        function.input = Some((number(&imcr)?, number(&input_value)?));
    }
    Ok((number(&mscr)? == function.index).then_some((package, function)))
}

fn pins(table: impl Iterator<Item = Result<PinRow>>) -> Result<File> {
    let mut file = File::new("the pinctrl files of Zephyr's hal_nxp (Apache-2.0, (c) NXP)");
    let (mut letters, mut all_chips) = (BTreeMap::new(), BTreeSet::new());
    let mut functions = BTreeMap::<PinFunction, BTreeSet<char>>::new();
    for row in table {
        let (package, function) = row?;
        if !letters.contains_key(&package) {
            let letter = ('a'..='z').nth(letters.len()).ok_or("there are over 26 packages")?;
            let (chips, name) = chips_and_name(&package)?;
            for chip in &chips {
                file.add(chip, (List::Packages, 0, letters.len()), &json!([letter, name]));
            }
            all_chips.extend(chips);
            letters.insert(package.clone(), letter);
        }
        functions.entry(function).or_default().insert(letters[&package]);
    }
    for (rank, (PinFunction { pin, signal, mux, input, .. }, letters)) in
        functions.iter().enumerate()
    {
        let row = json!([pin, signal, String::from_iter(letters), mux, input]);
        all_chips.iter().for_each(|chip| file.add(chip, (List::Pins, 0, rank), &row));
    }
    Ok(file)
}

/// `S32K311_K310_48LQFP` is the `LQFP48` of the S32K311 and the S32K310.
fn chips_and_name(package: &str) -> Result<(Vec<String>, String)> {
    let (chips, name) =
        package.rsplit_once('_').ok_or_else(|| format!("{package} names no chip"))?;
    let chips = chips.split('_').map(|chip| format!("S32{}", chip.trim_start_matches("S32")));
    let (pin_count, form) = name.split_at(name.find(char::is_alphabetic).unwrap_or(0));
    Ok((chips.collect(), format!("{form}{pin_count}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells<const N: usize>(row: &str) -> [String; N] {
        Vec::from_iter(row.split(',').map(str::to_owned)).try_into().unwrap()
    }

    #[test]
    fn a_pin_with_another_pin_s_mscr_is_left_out() {
        let read = |mscr| s32k3_pin(cells(&format!("X_1BGA,PTB2,EIRQ5,{mscr},0,21,2"))).unwrap();
        assert_eq!(read(33), None);
        assert_eq!(read(34).unwrap().1.input, Some((21, 2)));
    }
}
