//! The drivers of examples/drivers. The expected bits follow from NXP's documented masks.

use drivers::clock;
use drivers::uart::{Error, Uart};
use pac::lpuart::{Baud, Ctrl, Data, Stat};
use pac::mock::{Access, Chip};
use pac::{LPUART1, SCG};

/// A chip whose crystal starts.
fn with_crystal() -> Chip {
    let chip = Chip::new();
    chip.on_write(SCG.sosccsr(), |chip, written| {
        chip.set(SCG.sosccsr(), |r| r.with_soscvld(written.soscen()));
    });
    chip
}

#[test]
fn the_clock_comes_up_in_order() {
    let chip = with_crystal();
    chip.on_write(SCG.spllcsr(), |chip, written| {
        if written.spllen() {
            chip.queue(SCG.spllcsr(), [written, written.with_spllvld(true)]);
        }
    });
    chip.on_write(SCG.rccr(), |chip, written| {
        chip.set(SCG.csr(), |_| pac::scg::Csr::from_bits(written.bits()));
    });

    assert_eq!(clock::init(), Ok(()));

    let expected = [
        Access::write_at(0x4006_4104, 0x0000_0101u32),
        Access::write_at(0x4006_4108, 0x0000_0024u32),
        Access::write_at(0x4006_4100, 0x0000_0001u32),
        Access::read_at(0x4006_4100, 0x0100_0001u32),
        Access::write_at(0x4006_4600, 0x0000_0000u32),
        Access::write_at(0x4006_4604, 0x0000_0302u32),
        Access::write_at(0x4006_4608, 0x0018_0000u32),
        Access::write_at(0x4006_4600, 0x0000_0001u32),
        Access::read_at(0x4006_4600, 0x0000_0001u32),
        Access::read_at(0x4006_4600, 0x0100_0001u32),
        Access::write_at(0x4006_4014, 0x0601_0012u32),
        Access::read_at(0x4006_4010, 0x0601_0012u32),
    ];
    assert_eq!(chip.trace(), expected);
}

#[test]
fn the_core_is_not_switched_to_a_pll_that_never_locks() {
    let chip = with_crystal();
    assert_eq!(clock::init(), Err(clock::Error::Pll));
    assert_eq!(chip.trace().written(SCG.rccr()), []);
}

fn started() -> (Chip, Uart) {
    let chip = Chip::new();
    let uart = Uart::new(LPUART1, clock::OSCILLATOR_HZ, 9600).unwrap();
    (chip, uart)
}

#[test]
fn the_uart_is_off_while_its_baud_rate_changes() {
    let (chip, _) = started();
    let expected = [
        Access::write(LPUART1.ctrl(), Ctrl::from_bits(0)),
        // 8 MHz / (16 * 9600) is 52.
        Access::write(LPUART1.baud(), Baud::from_bits(0x0F00_0034)),
        Access::write(LPUART1.ctrl(), Ctrl::from_bits(0x000C_0000)),
    ];
    assert_eq!(chip.trace(), expected);
}

#[test]
fn the_uart_waits_for_room() {
    let (chip, mut uart) = started();
    chip.queue(LPUART1.stat(), [Stat::RESET.with_tdre(false), Stat::RESET]);
    chip.take_trace();
    uart.write(b'A');
    assert_eq!(
        chip.trace().to_string(),
        "read LPUART1.STAT = 0x00400000 { TC: 1 }\n\
         read LPUART1.STAT = 0x00C00000 { TC: 1, TDRE: 1 }\n\
         write LPUART1.DATA = 0x00001041 { DATA: 65, RXEMPT: 1 }\n"
    );
}

#[test]
fn each_receive_error_clears_only_its_own_flag() {
    let (chip, mut uart) = started();
    chip.set(LPUART1.stat(), |r| r.with_rdrf(true).with_or(true).with_fe(true));
    chip.queue(LPUART1.data(), b"xy".map(|byte| Data::from_bits(byte.into())));
    chip.take_trace();

    let results = [(); 3].map(|()| uart.read());

    assert_eq!(results, [Err(Error::Overrun), Err(Error::Framing), Ok(b'y')]);
    let written = chip.trace().written(LPUART1.stat());
    assert_eq!(
        written.iter().map(|r| (r.or(), r.fe())).collect::<Vec<_>>(),
        [(true, false), (false, true)]
    );
}

#[test]
#[should_panic(expected = "poll LPUART1.STAT for ever")]
fn waiting_for_a_byte_that_never_comes_fails() {
    let (_chip, mut uart) = started();
    let _ = uart.read();
}
