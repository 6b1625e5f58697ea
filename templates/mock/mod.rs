//! A model of the chip, against which drivers run under `cargo test`.
//!
//! [`Chip::new`] gives the current thread a chip in its reset state, and every register access on
//! that thread then goes to it. The model knows what the SVD knows: reset values, which bits can
//! be read and written, and what a read or a write does to them. The test plays the rest of the
//! hardware through the methods of [`Chip`], and judges the driver by its [`Trace`].

mod bus;
#[rustfmt::skip]
mod fields;
mod gates;
mod map;
mod memory;
pub(crate) mod processor;
#[rustfmt::skip]
mod tables;
mod trace;
pub(crate) mod watchdog;

use std::any::type_name;
use std::boxed::Box;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::vec::Vec;

use self::bus::{Closure, State};
use self::map::{Direction, Span};
pub use self::trace::{Access, Trace};
use crate::register::{Reg, Value, Word, WriteOnly};

std::thread_local! {
    /// This thread's chips, the newest last.
    static CHIPS: RefCell<Vec<Weak<RefCell<State>>>> = const { RefCell::new(Vec::new()) };
}

/// The chip that this thread's register accesses go to, for as long as it lives.
#[must_use = "the chip is gone once this is dropped: write `let chip = Chip::new();`"]
pub struct Chip(Rc<RefCell<State>>);

impl Chip {
    /// Gives the current thread a chip in its reset state. Bits without a reset value are 0.
    ///
    /// Once the test has read, written or set any clock gate, the chip is [`strict`](Self::strict).
    ///
    /// If the thread has a chip already, the new one stands in for it until it is dropped.
    pub fn new() -> Self {
        let chip = Self(Rc::default());
        CHIPS.with_borrow_mut(|chips| {
            chips.retain(|chip| chip.strong_count() > 0);
            chips.push(Rc::downgrade(&chip.0));
        });
        chip
    }

    /// The same, but from the start an access to a peripheral whose clock gate is off fails the
    /// test, as it would fault on the chip. A gate whose reset value is not known starts off.
    pub fn strict() -> Self {
        let chip = Self::new();
        chip.0.borrow_mut().is_strict = true;
        chip
    }

    /// What the register holds, with what was last written to its write-only fields.
    ///
    /// This is not an access: it has no effect, runs no closure and is not traced.
    pub fn get<T: Value>(&self, register: Reg<T>) -> T {
        value_of(self.0.borrow_mut().memory.peek_side(Span::of(register), side_of::<T>()))
    }

    /// Changes what the register holds, as the hardware would: read-only bits and flags too.
    ///
    /// This is not an access either.
    pub fn set<T: Value>(&self, register: Reg<T>, change: impl FnOnce(T) -> T) {
        let bits = change(self.get(register)).to_word().into();
        self.notice_gates(Span::of(register));
        self.0.borrow_mut().memory.poke_side(Span::of(register), side_of::<T>(), bits);
    }

    /// Makes the register take the next of these values before each read.
    ///
    /// It then keeps the last one, unless reading uses that up, as in a FIFO.
    pub fn queue<T: Value>(&self, register: Reg<T>, values: impl IntoIterator<Item = T>) {
        let values: Vec<u64> = values.into_iter().map(|value| value.to_word().into()).collect();
        self.0.borrow_mut().queues.entry(Span::of(register)).or_default().extend(values);
    }

    /// Runs `closure` before each read of the register, so that it can decide what is read.
    pub fn on_read<T: Value>(&self, register: Reg<T>, mut closure: impl FnMut(&Chip) + 'static) {
        let closure = Closure::new(Span::of(register), Box::new(move |chip, _| closure(chip)));
        self.0.borrow_mut().on_read.push(closure);
    }

    /// Runs `closure` after each write to the register, with the value as it was written.
    pub fn on_write<T: Value>(
        &self,
        register: Reg<T>,
        mut closure: impl FnMut(&Chip, T) + 'static,
    ) {
        let typed = move |chip: &Chip, bits| closure(chip, value_of(bits));
        self.0.borrow_mut().on_write.push(Closure::new(Span::of(register), Box::new(typed)));
    }

    /// Reads by address, as firmware does through a pointer. It is an access like any other.
    #[track_caller]
    pub fn read_at<W: Word>(&self, address: usize) -> W {
        W::truncate(self.read(Access::read_at(address, W::ZERO)))
    }

    /// Writes by address, as firmware does through a pointer. It is an access like any other.
    #[track_caller]
    pub fn write_at<W: Word>(&self, address: usize, bits: W) {
        self.write(Access::write_at(address, bits));
    }

    /// The accesses so far.
    pub fn trace(&self) -> Trace {
        self.0.borrow().trace.clone()
    }

    /// The accesses so far. The chip forgets them, so the next trace begins here.
    pub fn take_trace(&self) -> Trace {
        core::mem::take(&mut self.0.borrow_mut().trace)
    }

    /// Sets how often one register may be read before the driver counts as polling for ever.
    ///
    /// The limit is 1,000,000 reads at first. It counts reads with no write between them. A loop
    /// that also writes, say to a watchdog, fails after twice as many.
    pub fn set_poll_limit(&self, reads: u64) {
        self.0.borrow_mut().polling.limit = reads;
    }

    /// This thread's chip. `wanted` names what needs it.
    fn current(wanted: core::fmt::Arguments<'_>) -> Self {
        let newest = CHIPS.with_borrow(|chips| chips.iter().rev().find_map(Weak::upgrade));
        Self(newest.unwrap_or_else(|| {
            panic!(
                "{wanted} was used, but this thread has no mock chip: begin the test with \
                 `let chip = mock::Chip::new();` and keep `chip` alive (`let _ =` drops it at once)"
            )
        }))
    }
}

impl Default for Chip {
    fn default() -> Self {
        Self::new()
    }
}

impl core::fmt::Debug for Chip {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Chip").field("trace", &self.trace()).finish_non_exhaustive()
    }
}

/// Which of a write-only and a readable register at one address has this value.
fn side_of<T: Value>() -> Direction {
    // `TypeId` would need a `'static` bound on every method that takes a register.
    let is_write_only = type_name::<T::Access>() == type_name::<WriteOnly>();
    if is_write_only { Direction::Write } else { Direction::Read }
}

fn value_of<T: Value>(bits: u64) -> T {
    T::from_word(Word::truncate(bits))
}

/// Where an access goes: to an address, or to a register.
pub(crate) trait Place {
    /// The address, and for a register the name of its value's type.
    fn locate(self) -> (usize, Option<&'static str>);
}

impl Place for usize {
    fn locate(self) -> (usize, Option<&'static str>) {
        (self, None)
    }
}

impl<T: Value> Place for Reg<T> {
    fn locate(self) -> (usize, Option<&'static str>) {
        (self.as_ptr() as usize, Some(type_name::<T>()))
    }
}

/// Takes the place of the volatile load.
///
/// # Safety
///
/// Any address is safe here. It is `unsafe` because the real load is.
pub(crate) unsafe fn load<W: Word>(place: impl Place) -> W {
    let access = Access::new(Direction::Read, place, W::ZERO);
    W::truncate(Chip::current(format_args!("{}", access.span)).read(access))
}

/// Takes the place of the volatile store.
///
/// # Safety
///
/// As for [`load`].
pub(crate) unsafe fn store<W: Word>(place: impl Place, bits: W) {
    let access = Access::new(Direction::Write, place, bits);
    Chip::current(format_args!("{}", access.span)).write(access);
}

/// Takes the place of a store to a peripheral's RAM. A word that is in no register is only traced.
///
/// # Safety
///
/// As for [`load`].
#[allow(dead_code, reason = "only some chips have such RAM")]
pub(crate) unsafe fn store_to_ram(address: usize, bits: u32) {
    let access = Access::write_at(address, bits);
    let chip = Chip::current(format_args!("{}", access.span));
    if access.span.views(Direction::Write).is_empty() {
        chip.0.borrow_mut().trace.0.push(access);
    } else {
        chip.write(access);
    }
}

/// Sets the status bits by which the hardware answers a request of one of the crate's own routines.
#[allow(dead_code, reason = "only some chips have such a routine")]
pub(crate) fn raise(address: usize, bits: u32) {
    let span = Span::at::<u32>(address);
    let chip = Chip::current(format_args!("{span}"));
    let memory = &mut chip.0.borrow_mut().memory;
    let raised = memory.peek(span) | u64::from(bits);
    memory.poke(span, raised);
}

/// Whether this is the first call for this thread's chip.
pub(crate) fn take_peripherals() -> bool {
    let chip = Chip::current(format_args!("`Peripherals`"));
    !core::mem::replace(&mut chip.0.borrow_mut().peripherals_taken, true)
}
