//! The watchdog: a configuration takes over at once, and one without updates stays.

use super::map::Span;
use super::memory::Memory;
use super::{Access, Chip};
use crate::watchdog::{BASE, CNT, CS, CS_FLG, CS_RCS, CS_ULK, TOVAL, UNLOCK_KEY, WIN, is_locked};

#[derive(Default)]
pub(super) struct Watchdog {
    /// The registers that still take a write since the last unlock, a bit at each one's offset.
    unlocked: u32,
}

fn word(offset: usize) -> Span {
    Span::at::<u32>(BASE + offset)
}

/// The register that an access falls in.
fn offset_of(span: Span) -> Option<usize> {
    [CS, CNT, TOVAL, WIN].into_iter().find(|&offset| word(offset).overlaps(span))
}

impl Watchdog {
    /// What a write of `bits` comes to: a locked register keeps its settings.
    pub(super) fn admit(&mut self, memory: &mut Memory, span: Span, bits: u64) -> u64 {
        let Some(offset) = offset_of(span) else { return bits };
        let is_locked = is_locked(memory.peek(word(CS)) as u32);
        let is_key = [UNLOCK_KEY, UNLOCK_KEY >> 16].contains(&(bits as u32));
        if offset == CNT && is_key {
            self.unlocked = if is_locked { 0 } else { u32::MAX };
        }
        let takes_it = !is_locked || offset == CNT || self.unlocked & (1 << offset) != 0;
        self.unlocked &= !(1 << offset);
        if takes_it {
            return bits;
        }
        let flag = if span == word(CS) { u64::from(CS_FLG) } else { 0 };
        (memory.peek(span) & !flag) | (bits & flag)
    }

    /// Shows in CS that a configuration has taken over.
    pub(super) fn follow(&mut self, memory: &mut Memory, span: Span) {
        if offset_of(span) == Some(CS) {
            let status = memory.peek(word(CS)) as u32;
            memory.poke(word(CS), ((status | CS_RCS) & !CS_ULK).into());
        }
    }
}

/// CS as the wait for a takeover finds it. The chip reads it any number of times for that, so
/// the trace leaves this read out.
pub(crate) fn awaited_status() -> u32 {
    let chip = Chip::current(format_args!("the watchdog"));
    let status = chip.read(Access::read_at(BASE + CS, 0_u32));
    chip.0.borrow_mut().trace.0.pop();
    status as u32
}
