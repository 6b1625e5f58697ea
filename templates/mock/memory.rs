//! What the registers hold, and what reads and writes do to it.

use std::collections::BTreeMap;
use std::vec::Vec;

use super::map::{Direction, Kind, OnRead, OnWrite, Register, Span, View};
use super::processor;

/// Only what has been touched is here. The rest is still in its reset state.
#[derive(Default)]
pub struct Memory {
    cells: BTreeMap<u64, Cell>,
    behaviours: BTreeMap<(Span, View), Behaviour>,
}

struct Cell {
    /// What a read gives.
    shown: u64,
    /// What was written where no read shows it: to write-only bits, and into FIFOs.
    hidden: u64,
    /// The write-once bits that have had their write.
    locked: u64,
    reset: u64,
}

/// What an access to one span does, as masks of its cell.
#[derive(Clone, Copy, Default)]
struct Behaviour {
    /// By `OnRead`.
    on_read: [u64; OnRead::ALL.len()],
    /// By `OnWrite`.
    on_write: [u64; OnWrite::ALL.len()],
    /// Where a write reaches what is read, through this view or another.
    shows: u64,
    readable: u64,
    writable: u64,
    once: u64,
}

impl OnRead {
    const ALL: [Self; 4] = [Self::Keep, Self::Clear, Self::Set, Self::Consume];

    fn apply(self, cell: &Cell) -> u64 {
        match self {
            Self::Keep => cell.shown,
            Self::Clear => 0,
            Self::Set => u64::MAX,
            Self::Consume => cell.reset,
        }
    }
}

impl OnWrite {
    const ALL: [Self; 9] = [
        Self::Store,
        Self::OneToClear,
        Self::OneToSet,
        Self::OneToToggle,
        Self::ZeroToClear,
        Self::ZeroToSet,
        Self::ZeroToToggle,
        Self::Clear,
        Self::Set,
    ];

    fn apply(self, old: u64, written: u64) -> u64 {
        match self {
            Self::Store => written,
            Self::OneToClear => old & !written,
            Self::OneToSet => old | written,
            Self::OneToToggle => old ^ written,
            Self::ZeroToClear => old & written,
            Self::ZeroToSet => old | !written,
            Self::ZeroToToggle => old ^ !written,
            Self::Clear => 0,
            Self::Set => u64::MAX,
        }
    }
}

/// `old`, with the bits in `mask` taken from `new`.
pub fn blend(old: u64, new: u64, mask: u64) -> u64 {
    (old & !mask) | (new & mask)
}

impl Memory {
    /// Fails the test unless the chip takes this access.
    #[track_caller]
    pub fn check(&self, span: Span, verb: &str) {
        if self.behaviours.contains_key(&(span, None)) {
            return;
        }
        let mapped = span.neighbours().iter().fold(0, |bits, it| bits | it.span.mask());
        let fault = if !span.is_aligned() {
            Some("the address is not aligned")
        } else if span.mask() & !mapped != 0 {
            Some("the address is unmapped, as the chip has no such register")
        } else {
            processor::refusal(span)
        };
        if let Some(fault) = fault {
            panic!("cannot {verb} {}: {fault}", span.place());
        }
    }

    pub fn read(&mut self, span: Span, view: View) -> u64 {
        let (behaviour, cell) = self.reach(span, view);
        let bits = (cell.shown & span.mask()) >> span.shift();
        for effect in OnRead::ALL {
            cell.shown = blend(cell.shown, effect.apply(cell), behaviour.on_read[effect as usize]);
        }
        bits
    }

    pub fn write(&mut self, span: Span, view: View, bits: u64) {
        let (behaviour, cell) = self.reach(span, view);
        let written = bits << span.shift();
        for effect in OnWrite::ALL {
            let mask = behaviour.on_write[effect as usize] & !cell.locked;
            cell.shown =
                blend(cell.shown, effect.apply(cell.shown, written), mask & behaviour.shows);
            cell.hidden = blend(cell.hidden, written, mask);
        }
        cell.locked |= behaviour.once;
    }

    pub fn peek(&mut self, span: Span) -> u64 {
        self.peek_side(span, Direction::Read)
    }

    pub fn poke(&mut self, span: Span, bits: u64) {
        self.poke_side(span, Direction::Read, bits);
    }

    /// `side` tells a write-only register from a readable one at the same address.
    pub fn peek_side(&mut self, span: Span, side: Direction) -> u64 {
        let (behaviour, cell) = self.reach(span, None);
        (blend(cell.shown, cell.hidden, behaviour.hidden(side)) & span.mask()) >> span.shift()
    }

    pub fn poke_side(&mut self, span: Span, side: Direction, bits: u64) {
        let (behaviour, cell) = self.reach(span, None);
        let (bits, hidden) = (bits << span.shift(), behaviour.hidden(side));
        cell.shown = blend(cell.shown, bits, span.mask() & !hidden);
        cell.hidden = blend(cell.hidden, bits, hidden);
    }

    fn reach(&mut self, span: Span, view: View) -> (&Behaviour, &mut Cell) {
        self.check(span, "reach");
        let behaviour =
            self.behaviours.entry((span, view)).or_insert_with(|| Behaviour::of(span, view));
        let home = processor::home(span);
        (behaviour, self.cells.entry(home.cell()).or_insert_with(|| Cell::at_reset(home)))
    }
}

impl Cell {
    fn at_reset(span: Span) -> Self {
        let reset = |direction| {
            let (mut bits, mut decided, mut covered) = (0, 0, 0);
            for view in span.neighbours().iter().filter(|it| it.allows(direction)) {
                let mask = view.span.mask();
                bits |= (view.reset << view.span.shift()) & mask & !decided;
                // A view with an unknown reset value says 0, so the first that says more counts.
                decided |= if view.reset == 0 { 0 } else { mask };
                covered |= mask;
            }
            (bits, covered)
        };
        let ((readable, covered), (hidden, _)) = (reset(Direction::Read), reset(Direction::Write));
        let shown = blend(hidden, readable, covered);
        Self { shown, hidden, locked: 0, reset: shown }
    }
}

impl Behaviour {
    /// The bits that a register on this side has in `Cell::hidden`.
    fn hidden(&self, side: Direction) -> u64 {
        let readable = if side == Direction::Read { self.readable } else { 0 };
        self.writable & !self.shows & !readable
    }

    fn of(span: Span, view: View) -> Self {
        let mut behaviour = Self::default();
        let (mut readable, mut writable) = (0, 0);
        for (kind, mask) in deciding(span, view, Direction::Read) {
            if let Some(effect) = kind.read {
                behaviour.on_read[effect as usize] |= mask;
                readable |= mask;
            }
        }
        for (kind, mask) in deciding(span, view, Direction::Write) {
            if let Some(effect) = kind.write {
                behaviour.on_write[effect as usize] |= mask;
                behaviour.once |= if kind.once { mask } else { 0 };
                writable |= mask;
            }
        }
        (behaviour.readable, behaviour.writable) = (readable, writable);
        for (kind, mask, _) in span.neighbours().iter().flat_map(|it| fields(it, span)) {
            // What is written to a FIFO goes out, and does not come back as what is read.
            let is_fifo =
                matches!((kind.read, kind.write), (Some(OnRead::Consume), Some(OnWrite::Store)));
            if kind.read.is_some() && kind.write.is_some() && !is_fifo {
                behaviour.shows |= mask;
            }
        }
        behaviour
    }
}

/// Each field of a register: its kind, its bits among those of `span`, and whether it has a name.
fn fields(register: &Register, span: Span) -> impl Iterator<Item = (Kind, u64, bool)> {
    register.fields.iter().map(move |field| {
        let mask = (field.mask() << register.span.shift()) & span.mask();
        (field.kind, mask, !field.name.is_empty())
    })
}

/// The fields that an access meets, in all views of its bytes, each with the bits that it decides.
fn deciding(span: Span, view: View, direction: Direction) -> impl Iterator<Item = (Kind, u64)> {
    let used = span.views_as(view, direction);
    let mut ranked = Vec::new();
    for register in span.neighbours() {
        let is_used = used.iter().any(|it| core::ptr::eq(*it, register));
        let is_same_mode = used.iter().any(|it| it.holds_with(register));
        for (kind, mask, is_named) in fields(register, span) {
            let allows = kind.allows(direction);
            let rank = match (is_used, kind.acts(direction)) {
                (true, true) => 0,
                (false, true) if is_same_mode => 1,
                (true, false) if is_named && allows => 2,
                (false, true) => 3,
                (true, false) => 4,
                (false, false) if is_named => 6 - u8::from(allows),
                (false, false) => 8 - u8::from(allows),
            };
            ranked.push((rank, kind, mask));
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    let mut decided = 0;
    ranked.into_iter().map(move |(_, kind, mask)| {
        let own = mask & !decided;
        decided |= mask;
        (kind, own)
    })
}
