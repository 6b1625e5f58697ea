//! Any FlexCAN, sending extended frames from its last mailbox at 500 kbit/s.

use core::ops::Deref;

use pac::can::{Can, MbCode, MbData};

use crate::Stuck;
use crate::pins::{Carries, Rx, Tx};

pub struct Bus(Can);

impl Bus {
    /// The oscillator must give 8 MHz.
    pub fn new<I: Deref<Target = Can>>(
        instance: I,
        rx: impl Carries<I, Rx>,
        tx: impl Carries<I, Tx>,
    ) -> Result<Self, Stuck> {
        let can = *instance;
        rx.connect()?;
        tx.connect()?;
        can.clock_gate().enable()?;
        can.mcr().modify(|r| r.with_mdis(false));
        while !can.mcr().read().frzack() {}
        can.ctrl1().write(|r| r.with_rjw(3).with_propseg(6).with_pseg1(3).with_pseg2(3));
        for mailbox in 0..can.mb_len() {
            can.mb(mailbox).cs().write(|r| r.with_state(MbCode::RxInactive));
        }
        can.mcr().modify(|r| r.with_maxmb(can.mb_len() as u8 - 1).with_halt(false));
        Ok(Self(can))
    }

    pub fn send(&self, id: u32, data: u32) {
        let mailbox = self.0.mb(self.0.mb_len() - 1);
        mailbox.id().write(|r| r.with_id(id));
        mailbox.data(0).write_value(MbData::from_bits(data));
        let frame = |r: pac::can::MbCs| r.with_ide(true).with_srr(true).with_dlc(4);
        mailbox.cs().write(|r| frame(r).with_state(MbCode::TxDataOrRemote));
    }
}
