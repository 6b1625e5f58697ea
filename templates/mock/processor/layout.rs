//! The core's registers, which take the place of the SVD's description of them.

use std::format;
use std::string::String;
use std::vec::Vec;

use crate::Interrupt;
use crate::mock::map::{Field, Kind, OnRead, OnWrite, Register, Span};
use crate::mock::tables::CORE;

pub const ISER: u64 = 0xE000_E100;
const ICER: u64 = 0xE000_E180;
pub const ISPR: u64 = 0xE000_E200;
const ICPR: u64 = 0xE000_E280;
pub const IABR: u64 = 0xE000_E300;
pub const IPR: u64 = 0xE000_E400;
pub const AIRCR: u64 = 0xE000_ED0C;
const SHPR1: u64 = 0xE000_ED18;
pub const STIR: u64 = 0xE000_EF00;

/// AIRCR reads as its key, with the two bytes swapped.
const AIRCR_RESET: u64 = 0xFA05_0000;

const SETTING: Kind = Kind { read: Some(OnRead::Keep), write: Some(OnWrite::Store), once: false };
const STATUS: Kind = Kind { write: None, ..SETTING };
const COMMAND: Kind = Kind { read: None, ..SETTING };

/// What differs between cores.
pub struct Core {
    /// How many interrupts the NVIC's registers have room for.
    pub capacity: u16,
    pub priority_bits: u8,
    /// Whether it has priority grouping, STIR, and byte access to priorities.
    pub is_mainline: bool,
    pub has_active_bits: bool,
    /// The name, lowest bit and width of each field of AIRCR that keeps what is written.
    pub aircr_settings: &'static [(&'static str, u8, u8)],
    /// The system exceptions whose priority can be set, with their numbers.
    pub exceptions: &'static [(&'static str, u16)],
}

pub fn interrupts() -> impl Iterator<Item = Interrupt> {
    (0..CORE.capacity).filter_map(Interrupt::from_number)
}

/// How many interrupt lines the NVIC has, as far as the SVD tells.
pub fn lines() -> u16 {
    interrupts().last().map_or(0, |last| last.number() + 1)
}

pub fn word(address: u64) -> Span {
    Span { address, bytes: 4 }
}

/// Whether the address is on the core's private bus, which is always little-endian.
pub fn owns(address: u64) -> bool {
    (0xE000_0000..0xE010_0000).contains(&address)
}

/// Where a register's state is kept: each clearing bank shows that of its setting bank.
pub fn home(span: Span) -> Span {
    let is_clearing = (ICER..ISPR).contains(&span.address) || (ICPR..IABR).contains(&span.address);
    if is_clearing { Span { address: span.address - (ICER - ISER), ..span } } else { span }
}

/// Why the core would not take an access to registers that it has.
pub fn refusal(span: Span) -> Option<&'static str> {
    let within = |start: u64, bytes: u64| (start..start + bytes).contains(&span.address);
    let is_priority = within(IPR, CORE.capacity.into()) || within(SHPR1, 12);
    let is_by_word = within(ISER, IPR - ISER)
        || within(AIRCR, 4)
        || within(STIR, 4)
        || (is_priority && !CORE.is_mainline);
    (is_by_word && span.bytes != 4).then_some("this core takes only whole words there")
}

pub fn registers() -> Vec<Register> {
    let name = |number| match Interrupt::from_number(number) {
        Some(interrupt) => format!("{interrupt:?}"),
        None => format!("IRQ{number}"),
    };
    let lines: Vec<String> = (0..lines()).map(name).collect();
    let mut registers = Vec::new();

    let set = Kind { write: Some(OnWrite::OneToSet), ..SETTING };
    let clear = Kind { write: Some(OnWrite::OneToClear), ..SETTING };
    let banks =
        [("ISER", ISER, set), ("ICER", ICER, clear), ("ISPR", ISPR, set), ("ICPR", ICPR, clear)];
    let active = CORE.has_active_bits.then_some(("IABR", IABR, STATUS));
    for (name, start, kind) in banks.into_iter().chain(active) {
        for index in 0..CORE.capacity.div_ceil(32) {
            let own = (0..32).zip(lines.iter().skip(32 * usize::from(index)));
            let fields = own.map(|(bit, line)| field(line, bit, 1, kind));
            let span = word(start + 4 * u64::from(index));
            registers.push(register("NVIC", format!("{name}{index}"), span, fields));
        }
    }

    let line = |number: u16| lines.get(usize::from(number)).map(String::as_str);
    for index in 0..CORE.capacity / 4 {
        let (name, address) = (format!("IPR{index}"), IPR + 4 * u64::from(index));
        let owners = [0, 1, 2, 3].map(|byte| line(4 * index + byte));
        let byte_name = |byte| format!("IP{}", 4 * index + byte);
        registers.extend(priorities("NVIC", name, address, owners, byte_name));
    }
    let exception = |number| CORE.exceptions.iter().find(|it| it.1 == number).map(|it| it.0);
    for index in if CORE.is_mainline { 1 } else { 2 }..=3 {
        let (name, address) = (format!("SHPR{index}"), SHPR1 + 4 * u64::from(index - 1));
        let owners = [0, 1, 2, 3].map(|byte| exception(4 * index + byte));
        let byte_name = |byte| format!("PRI_{}", 4 * index + byte);
        registers.extend(priorities("SCB", name, address, owners, byte_name));
    }

    let settings = CORE.aircr_settings.iter();
    let fields = [field("SYSRESETREQ", 2, 1, COMMAND)]
        .into_iter()
        .chain(settings.map(|&(name, offset, width)| field(name, offset, width, SETTING)))
        .chain([field("VECTKEY", 16, 16, COMMAND)]);
    registers.push(Register {
        reset: AIRCR_RESET,
        ..register("SCB", "AIRCR".into(), word(AIRCR), fields)
    });
    if CORE.is_mainline {
        registers.push(register(
            "NVIC",
            "STIR".into(),
            word(STIR),
            [field("INTID", 0, 9, COMMAND)],
        ));
    }
    registers
}

/// A word of four priorities, and its bytes where the core takes those. A byte without an owner
/// reads as 0 and ignores writes, and so do the low bits of the others.
fn priorities(
    peripheral: &'static str,
    name: String,
    address: u64,
    owners: [Option<&str>; 4],
    byte_name: impl Fn(u16) -> String,
) -> Vec<Register> {
    let priority = |owner: Option<&str>, byte: u8| {
        let offset = 8 * byte + 8 - CORE.priority_bits;
        Some(field(owner?, offset, CORE.priority_bits, SETTING))
    };
    let fields = (0..).zip(owners).filter_map(|(byte, owner)| priority(owner, byte));
    let mut registers = std::vec![register(peripheral, name, word(address), fields)];
    if CORE.is_mainline {
        for (byte, owner) in (0..).zip(owners) {
            let span = Span { address: address + u64::from(byte), bytes: 1 };
            registers.push(register(peripheral, byte_name(byte), span, priority(owner, 0)));
        }
    }
    registers
}

fn register(
    peripheral: &'static str,
    name: String,
    span: Span,
    fields: impl IntoIterator<Item = Field>,
) -> Register {
    let fields = fields.into_iter().collect();
    Register { peripheral, name: name.into(), span, reset: 0, fields, value_type: None }
}

fn field(name: &str, offset: u8, width: u8, kind: Kind) -> Field {
    let name = String::from(name).into();
    Field { name, offset, width, kind, read_values: &[], write_values: &[] }
}
