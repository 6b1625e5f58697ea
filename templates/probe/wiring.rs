//! What the crate says of clock gates, interrupts, multiplexers' inputs and pins.

use crate::answers::{answer, returns};
use crate::bus;
use crate::calls::INTERRUPTS;
use crate::fields::{self, Coding};
use crate::routes::Visit;

/// The first name that the table has for the item.
fn name<'t, T: PartialEq>(item: &T, table: &[(&'t str, T)]) -> &'t str {
    table.iter().find(|it| it.1 == *item).map_or("?", |it| it.0)
}

pub fn names<T: PartialEq>(at: &Visit, items: &[T], table: &[(&str, T)]) {
    let names = Vec::from_iter(items.iter().map(|item| name(item, table)));
    at.answer(&format!("[{}]", names.join(", ")));
}

pub fn interrupts(at: &Visit, items: &[pac::Interrupt]) {
    names(at, items, &Vec::from_iter(INTERRUPTS.iter().map(|it| (it.0, it.1))));
}

/// `place` gives an input's number and its multiplexer.
pub fn inputs<T: Copy, M: PartialEq>(
    path: &str,
    table: &[(&str, T)],
    multiplexers: &[(&str, M)],
    place: fn(T) -> (u8, M),
) {
    for &(own, input) in table {
        returns(&mut || {
            let (number, multiplexer) = place(input);
            let text = format!("{number} of {}", name(&multiplexer, multiplexers));
            answer(&format!("{path}::{own}"), &text);
        });
    }
}

pub fn from_bits<T: PartialEq>(path: &str, table: &[(&str, T)], from_bits: fn(u8) -> Option<T>) {
    for number in 0..=u8::MAX {
        let text = from_bits(number).map_or("None", |input| name(&input, table));
        answer(&format!("{path}::from_bits({number})"), &text);
    }
}

/// Answers with what a setter makes of zeros and of ones, when it is given the last input.
pub fn setter<T: Copy>(call: &str, table: &[(&str, T)], set: fn(u64, T) -> u64) {
    let input = table[table.len() - 1].1;
    returns(&mut || answer(call, &format!("{:#X} and {:#X}", set(0, input), set(u64::MAX, input))));
}

/// Answers with the lowest bit from which a getter reads every input. `bits` gives an input's number.
pub fn getter<T: Copy + PartialEq>(
    call: &str,
    table: &[(&str, T)],
    bits: fn(T) -> u8,
    get: fn(u64) -> Option<T>,
) {
    let reads_all =
        |shift: &u32| table.iter().all(|it| get(u64::from(bits(it.1)) << shift) == Some(it.1));
    returns(&mut || match (0..64).find(reads_all) {
        Some(shift) => answer(call, &format!("the input at bit {shift}")),
        None => answer(call, &"another input"),
    });
}

#[cfg(gates)]
pub fn gate(at: &mut Visit, gate: pac::clock_gate::ClockGate) {
    let method = at.step();
    bus::load_gives(if method == "disable" { u64::MAX } else { 0 });
    let switch = |switch: &dyn Fn() -> bool| {
        bus::FOLLOWS_LATE.set(true);
        let outcome = if switch() { "Ok" } else { "Err" };
        bus::FOLLOWS_LATE.set(false);
        outcome
    };
    let outcome = match method {
        "enable" => switch(&|| gate.enable().is_ok()),
        "disable" => switch(&|| gate.disable().is_ok()),
        #[cfg(gate_sources)]
        "enable_from" => switch(&|| gate.enable_from(at.index as u8).is_ok()),
        _ => {
            let is_enabled = |word| {
                bus::load_gives(word);
                gate.is_enabled().into()
            };
            let mask = fields::getter(&is_enabled, 32, Coding::Exact);
            let (address, fault) = (bus::take()[0].address, mask.fault.unwrap_or_default());
            let text = format!("the bits {:#X} of {address:#X} {fault}", mask.value);
            return at.answer(&text.trim_end());
        }
    };
    let stores = bus::take().into_iter().filter(|it| it.is_store);
    let stores = stores.map(|it| format!("{:#X} to {:#X}", it.value, it.address));
    at.answer(&format!("{outcome} after it stores [{}]", Vec::from_iter(stores).join(", ")));
}

#[cfg(pins)]
pub fn pins() {
    for (at, it) in pac::pins::FUNCTIONS.iter().enumerate() {
        let pac::pins::Function {
            pin, port, number, instance, signal, mux, input, packages, ..
        } = it;
        let packages = format!("{packages:?}").to_uppercase();
        let text =
            format!("{pin} ({port}, {number}) {instance} {signal} {mux} {input:?} {packages}");
        answer(&format!("pins::FUNCTIONS[{at}]"), &text);
    }
    answer("pins::FUNCTIONS.len()", &pac::pins::FUNCTIONS.len());
}
