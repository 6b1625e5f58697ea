//! Whether each interrupt enables, pends and reaches its own handler, and whether one preempts.

use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use pac::nvic;

use crate::bus::{set_core_word, settle, word};
use crate::chip::{INTERRUPTS, NVIC_WORDS};
use crate::report::{self, require};

const ISER: u32 = 0xE000_E100;
const ICER: u32 = 0xE000_E180;
const ISPR: u32 = 0xE000_E200;
const ICPR: u32 = 0xE000_E280;
const ICSR: u32 = 0xE000_ED04;
const NONE: usize = usize::MAX;
const NOT_ENABLED_ALONE: &str = "`enable` does not set its bit alone";

pub struct Irq {
    pub name: &'static str,
    pub interrupt: pac::Interrupt,
    /// The documented number.
    pub number: u32,
}

// These begin as zeros, since `.data` must hold nothing but its witness.

/// The index of the interrupt whose handler has ended last.
static HANDLED: AtomicUsize = AtomicUsize::new(0);
/// Whether the crate called that interrupt active while its handler ran.
static WAS_ACTIVE: AtomicBool = AtomicBool::new(false);
/// The index of an interrupt that the next handler must pend, and whether it then ran at once.
static INNER: AtomicUsize = AtomicUsize::new(0);
static HAS_PREEMPTED: AtomicBool = AtomicBool::new(false);

/// Every handler calls this with the index of the interrupt that it is named after.
#[allow(dead_code, reason = "a chip need not have interrupts")]
pub fn handle(index: usize) {
    // If a peripheral asks for the interrupt too, it would never end.
    set_bit(ICER, (word(ICSR) & 0x1FF).saturating_sub(16));
    #[cfg(active_bits)]
    WAS_ACTIVE.store(nvic::is_active(INTERRUPTS[index].interrupt), SeqCst);
    let inner = INNER.load(SeqCst);
    if let Some(irq) = INTERRUPTS.get(inner) {
        INNER.store(NONE, SeqCst);
        nvic::pend(irq.interrupt);
        HAS_PREEMPTED.store(soon(|| HANDLED.load(SeqCst) == inner), SeqCst);
    }
    HANDLED.store(index, SeqCst);
}

pub fn check() {
    INNER.store(NONE, SeqCst);
    let (mut passed, mut last_two) = (0, [NONE; 2]);
    for (index, irq @ Irq { name, number, .. }) in INTERRUPTS.iter().enumerate() {
        crate::chip::feed_watchdog();
        set_bit(ICPR, *number);
        if bit(ISPR, *number) {
            report::not_checked(1, format_args!("interrupt {name}: its source is asking for it"));
            continue;
        }
        let result = irq.check_switches().and_then(|()| irq.check_handler(index));
        let (bank, in_all) = (number / 32, enabled());
        let switches = word(ISER + 4 * bank);
        quieten();
        match result {
            Ok(()) => (passed, last_two) = (passed + 1, [last_two[1], index]),
            Err(fault @ NOT_ENABLED_ALONE) => report::failed(format_args!(
                "interrupt {name} (IRQ {number}): {fault}: \
                 ISER{bank} reads {switches:#X}, with {in_all} enabled in all"
            )),
            Err(fault) => report::failed(format_args!("interrupt {name} (IRQ {number}): {fault}")),
        }
    }
    report::passed(passed, format_args!("{passed} interrupts switch, and reach their handlers"));
    match last_two {
        #[cfg(priorities)]
        [outer, inner] if outer != NONE => check_preemption(outer, inner),
        _ => report::not_checked(
            2,
            format_args!("preemption: it needs priorities, and two interrupts that work"),
        ),
    }
}

impl Irq {
    fn enable(&self) {
        // SAFETY: this program relies on no mask.
        unsafe { nvic::enable(self.interrupt) };
        settle();
    }

    #[cfg(priorities)]
    fn set_priority(&self, priority: nvic::Priority) {
        // SAFETY: this program relies on no priority.
        unsafe { nvic::set_priority(self.interrupt, priority) };
    }

    /// No handler runs here, since the interrupt is never both enabled and pending.
    fn check_switches(&self) -> Result<(), &'static str> {
        let Self { interrupt, number, .. } = *self;
        require(u32::from(interrupt.number()) == number, "the crate has another number")?;
        self.enable();
        require(bit(ISER, number) && enabled() == 1, NOT_ENABLED_ALONE)?;
        require(nvic::is_enabled(interrupt), "`is_enabled` misses it")?;
        require(!nvic::is_pending(interrupt), "`is_pending` is true too soon")?;
        nvic::disable(interrupt);
        require(enabled() == 0, "`disable` leaves it enabled")?;
        nvic::pend(interrupt);
        settle();
        require(bit(ISPR, number), "`pend` does not set its bit")?;
        require(nvic::is_pending(interrupt), "`is_pending` misses it")?;
        require(!nvic::is_enabled(interrupt), "`is_enabled` stays true")?;
        #[cfg(active_bits)]
        require(!nvic::is_active(interrupt), "`is_active` is true too soon")?;
        nvic::unpend(interrupt);
        settle();
        require(!bit(ISPR, number), "`unpend` leaves it pending")?;
        #[cfg(priorities)]
        {
            const IPR: u32 = 0xE000_E400;
            let get = || nvic::priority(interrupt);
            crate::priorities::check_byte(IPR + number, |it| self.set_priority(it), get)?;
        }
        Ok(())
    }

    fn check_handler(&self, index: usize) -> Result<(), &'static str> {
        HANDLED.store(NONE, SeqCst);
        self.enable();
        nvic::pend(self.interrupt);
        require(soon(|| HANDLED.load(SeqCst) != NONE), "no handler runs")?;
        require(HANDLED.load(SeqCst) == index, "the handler of another runs")?;
        let was_active = WAS_ACTIVE.load(SeqCst) || !cfg!(active_bits);
        require(was_active, "`is_active` is false in its handler")
    }
}

/// The handler of one interrupt pends the other, which is first more urgent and then less.
#[cfg(priorities)]
fn check_preemption(outer: usize, inner: usize) {
    let (high, low) = (nvic::Priority::MOST_URGENT, nvic::Priority::LEAST_URGENT);
    for (own, other, what) in [(low, high, "preempts"), (high, low, "waits for")] {
        for (index, priority) in [(outer, own), (inner, other)] {
            INTERRUPTS[index].set_priority(priority);
            INTERRUPTS[index].enable();
        }
        INNER.store(inner, SeqCst);
        nvic::pend(INTERRUPTS[outer].interrupt);
        // Each handler disables its own interrupt.
        let is_right = soon(|| enabled() == 0) && HAS_PREEMPTED.load(SeqCst) == (other == high);
        quieten();
        report::outcome(
            format_args!(
                "{} {what} {}, by priority",
                INTERRUPTS[inner].name, INTERRUPTS[outer].name
            ),
            require(is_right, "it does not"),
        );
    }
}

fn soon(holds: impl Fn() -> bool) -> bool {
    (0..100).any(|_| {
        settle();
        holds()
    })
}

fn bit(bank: u32, number: u32) -> bool {
    (word(bank + number / 32 * 4) >> (number % 32)) & 1 != 0
}

fn set_bit(bank: u32, number: u32) {
    set_core_word(bank + number / 32 * 4, 1 << (number % 32));
}

/// How many interrupts are enabled.
fn enabled() -> u32 {
    (0..NVIC_WORDS).map(|index| word(ISER + 4 * index).count_ones()).sum()
}

/// Undoes whatever a check has left enabled or pending.
fn quieten() {
    for bank in [ICER, ICPR] {
        (0..NVIC_WORDS).for_each(|index| set_core_word(bank + 4 * index, !0));
    }
}
