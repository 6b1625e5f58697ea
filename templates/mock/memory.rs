//! What the registers hold, and what reads and writes do to it.

use std::collections::BTreeMap;

use super::map::{Direction, OnRead, OnWrite, Register, Span};
use super::processor;

/// Only what has been touched is here. The rest is still in its reset state.
#[derive(Default)]
pub struct Memory {
    cells: BTreeMap<u64, Cell>,
    behaviours: BTreeMap<Span, Behaviour>,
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
        if self.behaviours.contains_key(&span) {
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

    pub fn read(&mut self, span: Span) -> u64 {
        let (behaviour, cell) = self.reach(span);
        let bits = (cell.shown & span.mask()) >> span.shift();
        for effect in OnRead::ALL {
            cell.shown = blend(cell.shown, effect.apply(cell), behaviour.on_read[effect as usize]);
        }
        bits
    }

    pub fn write(&mut self, span: Span, bits: u64) {
        let (behaviour, cell) = self.reach(span);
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
        let (behaviour, cell) = self.reach(span);
        (blend(cell.shown, cell.hidden, behaviour.hidden(side)) & span.mask()) >> span.shift()
    }

    pub fn poke_side(&mut self, span: Span, side: Direction, bits: u64) {
        let (behaviour, cell) = self.reach(span);
        let (bits, hidden) = (bits << span.shift(), behaviour.hidden(side));
        cell.shown = blend(cell.shown, bits, span.mask() & !hidden);
        cell.hidden = blend(cell.hidden, bits, hidden);
    }

    fn reach(&mut self, span: Span) -> (&Behaviour, &mut Cell) {
        self.check(span, "reach");
        let behaviour = self.behaviours.entry(span).or_insert_with(|| Behaviour::of(span));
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

    /// Where views of one width disagree about a bit, the first by name decides.
    fn of(span: Span) -> Self {
        let fields = |register: &'static Register| {
            let place = move |mask: u64| (mask << register.span.shift()) & span.mask();
            register.fields.iter().map(move |field| (field.kind, place(field.mask())))
        };
        let mut behaviour = Self::default();
        let (mut readable, mut writable) = (0, 0);
        for (kind, mask) in span.views(Direction::Read).into_iter().flat_map(fields) {
            if let Some(effect) = kind.read {
                behaviour.on_read[effect as usize] |= mask & !readable;
                readable |= mask;
            }
        }
        for (kind, mask) in span.views(Direction::Write).into_iter().flat_map(fields) {
            if let Some(effect) = kind.write {
                behaviour.on_write[effect as usize] |= mask & !writable;
                behaviour.once |= if kind.once { mask & !writable } else { 0 };
                writable |= mask;
            }
        }
        (behaviour.readable, behaviour.writable) = (readable, writable);
        for (kind, mask) in span.neighbours().iter().flat_map(fields) {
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
