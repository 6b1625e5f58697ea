//! The S32K3's DMA requests, TRGMUX sources and BCTU triggers, from the tables of its MCX twins.

use std::path::Path;

use serde_json::json;

use super::file::{File, List};
use super::table::{number, rows};
use super::wiring::after_multiplexers;
use crate::shell::Result;

pub fn import(tables: &Path) -> Result<File> {
    let mut file = File::new("NXP's headers of the MCX E31 and E32 (BSD-3-Clause, (c) NXP)");
    let requests = rows(&tables.join("s32k3-dma-requests.csv"))?;
    for [twin, multiplexer, value, label] in &requests {
        // The BCTU has a request for each ADC, and every header lists three.
        if label == "BCTUReq2" && !requests.iter().any(|it| it[0] == *twin && it[3] == "ADC2") {
            continue;
        }
        let (multiplexer, value) = (number(multiplexer)?, number(value)?);
        for (rank, name) in request_names(label, multiplexer).iter().enumerate() {
            let row = json!([format!("DMAMUX_{multiplexer}"), value, name, owner(name)]);
            let place = (List::Inputs, after_multiplexers(multiplexer, value), rank);
            chips_of(twin)?.iter().for_each(|chip| file.add(chip, place, &row));
        }
    }
    let others = [("TRGMUX", "s32k3-trigger-sources.csv"), ("BCTU", "s32k3-bctu-triggers.csv")];
    for ((multiplexer, table), before) in others.into_iter().zip(2..) {
        for [twin, value, label] in rows(&tables.join(table))? {
            let value = number(&value)?;
            let row = json!([multiplexer, value, trigger_name(&label), null]);
            let place = (List::Inputs, after_multiplexers(before, value), 0);
            chips_of(&twin)?.iter().for_each(|chip| file.add(chip, place, &row));
        }
    }
    Ok(file)
}

/// The chips that have the twin's peripherals. The S32K358 has no twin.
fn chips_of(twin: &str) -> Result<&'static [&'static str]> {
    Ok(match twin {
        "MCXE316" => &["S32K311"],
        "MCXE317" => &["S32K312"],
        "MCXE31B" => &["S32K314", "S32K344"],
        "MCXE327_cm7_core0" => &["S32K322", "S32K341", "S32K342"],
        "MCXE32B_cm7_core0" => &["S32K324"],
        _ => return Err(format!("`{twin}` is the twin of no chip").into()),
    })
}

/// A label in NuttX's spelling. `LPUART2LPUART10Tx` is the request of both instances.
fn request_names(label: &str, multiplexer: u64) -> Vec<String> {
    const SPELLINGS: [(&str, &str); 8] = [
        ("SIUL2Req", "SIUL_"),
        ("Req", "_"),
        ("Channel", "_"),
        ("Fifo", "_FIFO"),
        ("PTPTimer", "_PTP_TIMER"),
        ("CAN", "FLEXCAN"),
        ("Tx", "_TX"),
        ("Rx", "_RX"),
    ];
    let name = match label {
        "Disabled" => format!("DISABLED{multiplexer}"),
        // The second spelling is a slip in NXP's headers.
        "AlwaysOn62" | "AwaysOn62" => format!("ENABLED{}", 2 * multiplexer),
        "AlwaysOn63" | "AwaysOn63" => format!("ENABLED{}", 2 * multiplexer + 1),
        _ => SPELLINGS.iter().fold(label.to_owned(), |name, (old, new)| name.replace(old, new)),
    };
    match (name.rfind("LPUART"), name.rfind('_')) {
        (Some(second @ 1..), Some(direction)) => {
            vec![[&name[..second], &name[direction..]].concat(), name[second..].to_owned()]
        }
        _ => vec![name],
    }
}

/// `EMIOS0_CH4` for `TrigSourceEmios0Ch4`.
fn trigger_name(label: &str) -> String {
    let mut name = String::new();
    for letter in label.trim_start_matches("TrigSource").replace("FlexIO", "Flexio").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}

/// The peripheral that makes a request, as the S32K3's headers call it.
fn owner(request: &str) -> Option<String> {
    let name = request.split('_').next()?;
    let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(match (kind, &name[kind.len()..]) {
        ("DISABLED" | "ENABLED", _) => return None,
        ("SIUL", _) => "SIUL2".to_owned(),
        ("QSPI", _) => "QUADSPI".to_owned(),
        ("FLEXCAN", instance) => format!("CAN_{instance}"),
        (_, "") => kind.to_owned(),
        (_, instance) => format!("{kind}_{instance}"),
    })
}

#[cfg(test)]
mod tests {
    use pacsmith_test_support::root;

    use super::*;

    #[test]
    fn the_s32k344_s_twin_agrees_with_nuttx_but_for_its_slips() {
        let tables = root().join("svd/wiring");
        let nuttx = rows::<3>(&tables.join("s32k344-dma-requests.csv")).unwrap();
        let twins = rows::<4>(&tables.join("s32k3-dma-requests.csv")).unwrap();
        let mut others = Vec::new();
        for [_, multiplexer, value, label] in twins.iter().filter(|it| it[0] == "MCXE31B") {
            let name = match &request_names(label, number(multiplexer).unwrap())[..] {
                // NuttX has `LPUART210_TX` for the requests of LPUART2 and LPUART10.
                [first, second] => first[..first.len() - 3].to_owned() + &second[6..],
                names => names.concat(),
            };
            if !nuttx.contains(&[multiplexer.clone(), name, value.clone()]) {
                others.push(&**label);
            }
        }
        // NuttX has the first at 10, four names for the second, and `FLECAN` for the others.
        assert_eq!(others, ["BCTUFifo1", "EMACPTPTimer", "CAN4", "CAN5"]);
    }
}
