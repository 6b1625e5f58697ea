//! Sends one CAN frame at 500 kbit/s. The board's transceiver needs its 12 V supply, and the frame
//! is repeated until another node acknowledges it.

#![no_std]
#![no_main]

use drivers::clock;
use panic_halt as _;
use s32k144_pac::{CAN0, PCC, PORTE, can, port};

const RX: usize = 4;
const TX: usize = 5;
const MAILBOXES: usize = 32;
/// A mailbox's code for "send this data frame once".
const TRANSMIT: u8 = 0b1100;

#[cortex_m_rt::entry]
fn main() -> ! {
    clock::init().expect("the board has an 8 MHz crystal");

    PCC.porte().modify(|r| r.with_cgc(true));
    for pin in [RX, TX] {
        PORTE.pcr(pin).modify(|r| r.with_mux(port::Mux::Alt5));
    }
    PCC.flexcan0().modify(|r| r.with_cgc(true));
    start(CAN0);
    send(CAN0, 0x123, *b"pacsmith");
    loop {
        cortex_m::asm::wfi();
    }
}

fn start(can: can::Can) {
    // The clock is chosen while the module is disabled, and the rest is set while it is frozen.
    can.mcr().modify(|r| r.with_mdis(true));
    while !can.mcr().read().lpmack() {}
    can.ctrl1().modify(|r| r.with_clksrc(false));
    can.mcr().modify(|r| r.with_mdis(false).with_frz(true).with_halt(true));
    while !can.mcr().read().frzack() {}

    // A bit is 16 periods of the 8 MHz oscillator: 1 + 7 + 4 + 4. Each field holds one less.
    can.ctrl1()
        .modify(|r| r.with_presdiv(0).with_propseg(6).with_pseg1(3).with_pseg2(3).with_rjw(3));
    // Reset does not clear the mailboxes, and code 0 makes one inactive.
    for mailbox in 0..MAILBOXES {
        can.mb(mailbox).cs().write(|r| r.with_code(0));
    }

    can.mcr().modify(|r| r.with_frz(false).with_halt(false));
    while can.mcr().read().notrdy() {}
}

/// Sends a frame with a standard identifier from mailbox 0, and waits until it has gone.
fn send(can: can::Can, id: u16, data: [u8; 8]) {
    let mailbox = can.mb(0);
    can.iflag1().clear(can::Iflag1::BUF0I);
    mailbox.id().write(|r| r.with_std(id));
    for (word, bytes) in data.chunks(4).enumerate() {
        mailbox.data(word).write(|r| {
            r.with_byte_0(bytes[0])
                .with_byte_1(bytes[1])
                .with_byte_2(bytes[2])
                .with_byte_3(bytes[3])
        });
    }
    mailbox.cs().write(|r| r.with_dlc(8).with_code(TRANSMIT));
    while !can.iflag1().read().buf0i() {}
}
