//! Whether start-up has copied, zeroed and filled RAM.

use core::arch::{asm, global_asm};
use core::ops::Range;

use crate::bus::{attempt, word};
use crate::chip::{BOUNDS, FILLED, WITNESSES};
use crate::report::{self, require};

/// More than the 16 bytes that start-up moves at a time, and no multiple of them.
const WORDS: usize = 7;
const BYTES: u32 = 4 * WORDS as u32;
/// More than this program uses of the stack.
const STACK: u32 = 2048;

/// The one static in a section that start-up initialises.
#[repr(C)]
pub struct Witness {
    pub words: *mut Words,
    /// What `words` was given to make its value.
    pub seed: u32,
    pub section: &'static str,
    pub table: Table,
}

// SAFETY: nothing writes through the pointer once `main` has begun.
unsafe impl Sync for Witness {}

/// Where the linker has put a section that start-up initialises, whether or not it is empty.
pub struct Bounds {
    pub section: &'static str,
    pub ram: Range<*const u8>,
    /// Its place in flash. One that is zeroed has none.
    pub source: Option<*const u8>,
}

pub type Words = [u32; WORDS];

#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "a memory map may leave the zero table nothing to do")]
pub enum Table {
    Copy,
    Zero,
    /// cortex-m-rt initialises the section.
    Neither,
}

/// Words that no other seed gives; zeros for 0.
pub const fn words(seed: u32) -> Words {
    let (mut words, mut at) = ([0; WORDS], 0);
    while at < WORDS && seed != 0 {
        words[at] = 0x5E00_0000 | (seed << 8) | at as u32;
        at += 1;
    }
    words
}

// The fill leaves zeros, which would hide a zero table that does nothing. So this hook, which runs
// between the fill and the tables, spoils every witness.
global_asm!(
    ".pushsection .text.__early_init, \"ax\", %progbits",
    ".balign 4",
    ".global __early_init",
    ".thumb_func",
    "__early_init:",
    "ldr r0, ={witnesses}",
    "2:",
    "ldr r1, [r0]; ldr r2, =0xA5A5A5A5",
    ".rept {words}",
    "stm r1!, {{r2}}",
    ".endr",
    "adds r0, #{size}",
    "ldr r1, ={witnesses} + {size} * {count}; cmp r0, r1; bne 2b",
    "bx lr",
    ".ltorg",
    ".popsection",
    witnesses = sym WITNESSES,
    words = const WORDS,
    size = const size_of::<Witness>(),
    count = const WITNESSES.len(),
);

unsafe extern "C" {
    static __INIT_TABLE: u32;
    static __ZERO_TABLE: u32;
    static __FILL_TABLE: u32;
    static __sbss: u32;
    static __ebss: u32;
}

pub fn check() {
    for witness in &WITNESSES {
        let verb = if witness.table == Table::Copy { "copied" } else { "zeroed" };
        let result = attempt(|| witness.check()).unwrap_or(Err("bus fault"));
        report::outcome(format_args!("start-up has {verb} {}", witness.section), result);
    }
    for (table, name) in [(Table::Copy, "copy"), (Table::Zero, "zero")] {
        let is_wanted = |range| WITNESSES.iter().any(|it| it.table == table && it.range() == range);
        let holds = attempt(|| entries(table).filter(|it| it.start != it.end).all(is_wanted));
        let result = require(holds == Some(true), "an entry has other bounds");
        report::outcome(format_args!("the {name} table covers only its sections"), result);
    }
    check_entries();
    for (name, region) in FILLED {
        check_fill(name, region);
    }
}

/// The work of an entry does not show in a section that is empty here, nor in RAM that was zero
/// anyway. So each entry is also compared with what it must be.
fn check_entries() {
    let copies = BOUNDS.iter().filter_map(|it| {
        let (start, source) = (it.ram.start as u32, it.source? as u32);
        Some((it.section, [start, source, source + (it.ram.end as u32 - start)]))
    });
    let zeroes = BOUNDS.iter().filter(|it| it.source.is_none());
    let zeroes = zeroes.map(|it| (it.section, [it.ram.start as u32, it.ram.end as u32]));
    let fills = FILLED.iter().map(|(name, region)| (*name, [region.start, region.end]));
    let are_right = lists("copy", &raw const __INIT_TABLE as u32, copies)
        & lists("zero", &raw const __ZERO_TABLE as u32, zeroes)
        & lists("fill", &raw const __FILL_TABLE as u32, fills);
    report::passed(are_right.into(), format_args!("start-up's tables have the right entries"));
}

/// Whether a table has these entries and no others. Empty sections can have equal entries, so each
/// must be there as often as it is wanted.
fn lists<const N: usize>(
    name: &str,
    table: u32,
    wanted: impl Iterator<Item = (&'static str, [u32; N])> + Clone,
) -> bool {
    let (found, count) = (word(table), wanted.clone().count() as u32);
    let mut is_right = found == count;
    if !is_right {
        report::failed(format_args!("start-up's {name} table has {found} entries, not {count}"));
    }
    let entry = |index: u32| {
        core::array::from_fn(|at| word(table + 4 * (1 + N as u32 * index + at as u32)))
    };
    // LLD gives an empty section more than one place in flash, so a copy of nothing may be from any.
    let plain = |mut words: [u32; N]| {
        if N == 3 && words[1] == words[N - 1] {
            words[1..].fill(0);
        }
        words
    };
    let wanted = wanted.map(|(section, words)| (section, plain(words)));
    for (section, words) in wanted.clone() {
        let times = (0..count).filter(|&index| plain(entry(index)) == words).count();
        if times < wanted.clone().filter(|it| it.1 == words).count() {
            report::failed(format_args!("start-up's entry for {section} has other bounds"));
            is_right = false;
        }
    }
    is_right
}

impl Witness {
    fn range(&self) -> Range<u32> {
        self.words as u32..self.words as u32 + BYTES
    }

    fn check(&self) -> Result<(), &'static str> {
        let found = self.range().step_by(4).map(word);
        require(found.eq(words(self.seed)), "its static has another value")?;
        let is_listed = || entries(self.table).any(|it| it == self.range());
        require(self.table == Table::Neither || is_listed(), "no entry has its bounds")
    }
}

/// The RAM that each entry of a table writes.
fn entries(table: Table) -> impl Iterator<Item = Range<u32>> {
    let (start, size) = match table {
        Table::Copy => (&raw const __INIT_TABLE as u32, 12),
        _ => (&raw const __ZERO_TABLE as u32, 8),
    };
    (0..word(start)).map(move |index| {
        let entry = start + 4 + size * index;
        let (ram, second) = (word(entry), word(entry + 4));
        match table {
            Table::Copy => ram..ram.wrapping_add(word(entry + 8)).wrapping_sub(second),
            _ => ram..second,
        }
    })
}

/// Every word must answer, and hold the fill's zero unless this program uses it.
fn check_fill(name: &str, region: &Range<u32>) {
    const PIECE: u32 = 1024;
    let stack: u32;
    // SAFETY: this only reads a register.
    unsafe { asm!("mov {}, sp", out(reg) stack) };
    let is_used = |address: &u32| {
        address.abs_diff(stack) < STACK
            || (&raw const __sbss as u32..&raw const __ebss as u32).contains(address)
            || WITNESSES.iter().any(|it| it.range().contains(address))
    };
    for start in region.clone().step_by(PIECE as usize) {
        crate::chip::feed_watchdog();
        let end = region.end.min(start.saturating_add(PIECE));
        let addresses = || (start / 4..end / 4).map(|index| 4 * index);
        let (fault, address) =
            match attempt(|| addresses().find(|it| word(*it) != 0 && !is_used(it))) {
                Some(None) => continue,
                Some(Some(address)) => ("no zero at", address),
                None => ("bus fault in the 1K from", start),
            };
        report::failed(format_args!("start-up has filled {name}: {fault} {address:#010X}"));
        return;
    }
    report::passed(1, format_args!("start-up has filled {name}"));
}
