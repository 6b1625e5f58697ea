//! Receives classic CAN frames through FlexCAN's FIFO, into a queue for a task.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;
use pac::can::{FifoFilterA, Fltconf, Iflag1};

use crate::board::{CAN, CAN_BIT_RATE, CAN_FILTERS, CAN_RX, CAN_TX};
use crate::clock::{AIPS_PLAT_HZ, ratio};
use crate::error::{Error, wait_for};

pub const QUEUE_LENGTH: usize = 64;

/// The parts of a bit, in time quanta, after the one for synchronisation. The sample is at 87.5%.
const PROPAGATION: u8 = 7;
const PHASE_1: u8 = 6;
const PHASE_2: u8 = 2;
const QUANTA: u32 = 1 + (PROPAGATION + PHASE_1 + PHASE_2) as u32;

const FIFO_DEPTH: usize = 6;
/// The table has 16 filters, of which the first 10 have masks of their own.
const FILTERS: usize = 16;
const FILTERS_WITH_MASKS: usize = 10;
/// The FIFO takes the RAM of six mailboxes, and each four filters that of another.
const MAILBOXES: usize = FIFO_DEPTH + FILTERS / 4;

/// Takes the data and remote frames whose identifier has the filter's bits where its mask has ones.
#[derive(Clone, Copy)]
pub struct Filter {
    pattern: FifoFilterA,
    mask: FifoFilterA,
}

impl Filter {
    const BLANK: FifoFilterA = FifoFilterA::from_bits(0);

    pub const fn standard(id: u16, mask: u16) -> Self {
        Self { pattern: Self::BLANK.with_std(id), mask: Self::BLANK.with_ide(true).with_std(mask) }
    }

    pub const fn extended(id: u32, mask: u32) -> Self {
        let extended = Self::BLANK.with_ide(true);
        Self { pattern: extended.with_id(id), mask: extended.with_id(mask) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    Standard(u16),
    Extended(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// When the interrupt took it, in Embassy's ticks.
    pub ticks: u64,
    pub id: Id,
    pub is_remote: bool,
    /// At most 8.
    pub length: usize,
    pub data: [u8; 8],
}

/// What the interrupt hands to the task.
pub struct Inbox {
    pub frames: Channel<CriticalSectionRawMutex, Frame, QUEUE_LENGTH>,
    /// The frames for which the queue had no room.
    pub dropped: AtomicU32,
    /// How often the FIFO was found to have overflowed. Each time, at least one frame was lost.
    pub overflows: AtomicU32,
}

/// Joins the bus. The clocks must run.
pub fn init() -> Result<(), Error> {
    CAN.clock_gate().enable()?;
    // A bootloader may have used the module, so it is reset. For that it must be enabled.
    CAN.mcr().modify(|r| r.with_mdis(false).with_frz(true).with_halt(true));
    wait_for("FlexCAN to freeze", || CAN.mcr().read().frzack())?;
    CAN.mcr().modify(|r| r.with_softrst(true));
    wait_for("FlexCAN's reset", || !CAN.mcr().read().softrst())?;
    CAN.init_ram();

    // Each field holds one less than its length. Bus-off ends by itself.
    CAN.cbt().write_zeroed(|r| r.with_btf(false));
    CAN.ctrl1().write_zeroed(|r| {
        r.with_presdiv(const { ratio(AIPS_PLAT_HZ, CAN_BIT_RATE * QUANTA) - 1 })
            .with_propseg(PROPAGATION - 1)
            .with_pseg1(PHASE_1 - 1)
            .with_pseg2(PHASE_2 - 1)
            .with_rjw(PHASE_2 - 1)
    });
    CAN.ctrl2().modify(|r| r.with_bte(false).with_rffn((FILTERS / 8 - 1) as u8));
    CAN.mcr().modify(|r| {
        r.with_fden(false).with_rfen(true).with_irmq(true).with_maxmb(MAILBOXES as u8 - 1)
    });
    set_filters();
    CAN.imask1().write_zeroed(|r| r.with_buf31to0m((Iflag1::BUF5I | Iflag1::BUF7I).bits()));

    CAN_RX.connect()?;
    CAN_TX.connect()?;
    CAN.mcr().modify(|r| r.with_frz(false).with_halt(false));
    wait_for("FlexCAN to start", || !CAN.mcr().read().notrdy())
}

/// No filter can be switched off, so the spare ones repeat the first.
fn set_filters() {
    const { assert!(matches!(CAN_FILTERS.len(), 1..=FILTERS_WITH_MASKS)) };
    let first = CAN_FILTERS[0];
    for index in 0..FILTERS {
        let Filter { pattern, mask } = *CAN_FILTERS.get(index).unwrap_or(&first);
        CAN.fifo_filter(index).a().write_value(pattern);
        if index < FILTERS_WITH_MASKS {
            CAN.rximr(index).write(|r| r.with_mi(mask.bits()));
        }
    }
    CAN.rxfgmask().write(|r| r.with_fgm(first.mask.bits()));
}

pub fn bus_state() -> Fltconf {
    CAN.esr1().read().fltconf()
}

impl Inbox {
    pub const fn new() -> Self {
        Self { frames: Channel::new(), dropped: AtomicU32::new(0), overflows: AtomicU32::new(0) }
    }

    /// With the FIFO on, BUF5I says that it has a frame, and BUF7I that it has overflowed.
    pub fn on_interrupt(&self, ticks: u64) {
        if CAN.iflag1().read().buf7i() {
            CAN.iflag1().clear(Iflag1::BUF7I);
            self.overflows.fetch_add(1, Relaxed);
        }
        for _ in (0..FIFO_DEPTH).take_while(|_| CAN.iflag1().read().buf5i()) {
            let frame = oldest_frame(ticks);
            // This takes the frame out of the FIFO.
            CAN.iflag1().clear(Iflag1::BUF5I);
            if self.frames.try_send(frame).is_err() {
                self.dropped.fetch_add(1, Relaxed);
            }
        }
    }
}

/// The FIFO shows it in mailbox 0.
fn oldest_frame(ticks: u64) -> Frame {
    let mailbox = CAN.mb(0);
    let (status, id) = (mailbox.cs().read(), mailbox.id().read());
    let [first, second] = [0, 1].map(|word| u64::from(mailbox.data(word).read().bits()));
    let data = (first << u32::BITS | second).to_be_bytes();
    Frame {
        ticks,
        id: if status.ide() { Id::Extended(id.id()) } else { Id::Standard(id.std()) },
        is_remote: status.rtr(),
        // In classic CAN, the codes from 9 to 15 also mean 8 bytes.
        length: usize::from(status.dlc()).min(data.len()),
        data,
    }
}
