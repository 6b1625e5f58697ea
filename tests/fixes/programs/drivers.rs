//! One driver function for each kind of peripheral, run on every instance.
//!
//! The addresses and bits are those of NXP's S32K144 header.

use std::panic::catch_unwind;

use pac::mock::Chip;
use pac::{adc, can, ftm, gpio, lpspi, lpuart, port, scg, wdog};

/// Runs `driver` on each instance, and compares its stores, as offsets from the instance's base.
#[track_caller]
fn serves<P: Copy>(instances: &[(P, usize)], driver: fn(P), expected: &[(usize, u64)]) {
    for &(instance, base) in instances {
        let chip = Chip::new();
        driver(instance);
        let stores = chip.trace().writes().into_iter().map(|it| (it.address() - base, it.bits()));
        assert_eq!(Vec::from_iter(stores), expected, "at {base:#x}");
    }
}

#[test]
fn lpuart() {
    fn send(uart: lpuart::Lpuart) {
        uart.ctrl().modify(|r| r.with_te(true));
        uart.data().write_zeroed(|r| r.with_data(0x3A5));
    }
    let all =
        [(pac::LPUART0, 0x4006_A000), (pac::LPUART1, 0x4006_B000), (pac::LPUART2, 0x4006_C000)];
    serves(&all, send, &[(0x18, 0x8_0000), (0x1C, 0x3A5)]);
}

#[test]
fn lpspi() {
    fn send(spi: lpspi::Lpspi) {
        spi.tcr().write(|r| r.with_framesz(7).with_pcs(lpspi::Pcs::Pcs2));
        spi.tdr().write(|r| r.with_data(0x5A));
    }
    let all = [(pac::LPSPI0, 0x4002_C000), (pac::LPSPI1, 0x4002_D000), (pac::LPSPI2, 0x4002_E000)];
    serves(&all, send, &[(0x60, 0x200_0007), (0x64, 0x5A)]);
}

#[test]
fn ftm() {
    fn start(timer: ftm::Ftm) {
        timer.c(7).v().write(|r| r.with_val(500));
        timer.sc().write(|r| r.with_clks(ftm::Clks::External).with_ps(ftm::Ps::DivideBy4));
    }
    let all = [
        (pac::FTM0, 0x4003_8000),
        (pac::FTM1, 0x4003_9000),
        (pac::FTM2, 0x4003_A000),
        (pac::FTM3, 0x4002_6000),
    ];
    // TOF and RF are written as 1, which leaves them alone.
    serves(&all, start, &[(0x48, 500), (0x00, 0x280 | 0x1A)]);
}

#[test]
fn adc() {
    fn convert(adc: adc::Adc) {
        adc.cfg1().write(|r| r.with_mode(adc::Mode::Bits12));
        adc.sc1(15).write(|r| r.with_adch(adc::Adch::External12));
    }
    serves(
        &[(pac::ADC0, 0x4003_B000), (pac::ADC1, 0x4002_7000)],
        convert,
        &[(0x40, 4), (0x3C, 12)],
    );
}

#[test]
fn port() {
    fn as_gpio(port: port::Port) {
        port.pcr(15).modify(|r| r.with_mux(port::Mux::Gpio));
    }
    let all = [pac::PORTA, pac::PORTB, pac::PORTC, pac::PORTD, pac::PORTE];
    let all = Vec::from_iter(all.into_iter().zip((0x4004_9000..).step_by(0x1000)));
    serves(&all, as_gpio, &[(0x3C, 0x100)]);
}

#[test]
fn gpio() {
    fn raise(pins: gpio::Gpio) {
        pins.pddr().modify(|r| r.with_pdd(r.pdd() | 1 << 15));
        pins.psor().write(|r| r.with_ptso(1 << 15));
    }
    let all = [pac::PTA, pac::PTB, pac::PTC, pac::PTD, pac::PTE];
    let all = Vec::from_iter(all.into_iter().zip((0x400F_F000..).step_by(0x40)));
    serves(&all, raise, &[(0x14, 0x8000), (0x04, 0x8000)]);
}

#[test]
fn can() {
    fn send(can: can::Can) {
        let mailbox = can.mb(15);
        mailbox.id().write(|r| r.with_std(0x123));
        mailbox.data(1).write(|r| r.with_byte_0(0xAB));
        mailbox.cs().write(|r| r.with_code(0xC).with_dlc(5).with_srr(true));
    }
    let all = [(pac::CAN0, 0x4002_4000), (pac::CAN1, 0x4002_5000), (pac::CAN2, 0x4002_B000)];
    serves(&all, send, &[(0x174, 0x123 << 18), (0x17C, 0xAB00_0000), (0x170, 0x0C45_0000)]);
}

#[test]
fn mailboxes_are_bounded_for_each_instance() {
    let has = |can: can::Can, n| catch_unwind(|| can.mb(n)).is_ok();
    for (can, count) in [(pac::CAN0, 32), (pac::CAN1, 16), (pac::CAN2, 16)] {
        assert!(has(can, count - 1) && !has(can, count));
    }
    assert_eq!(pac::CAN0.mb64(6).data(15).as_ptr() as usize, 0x4002_4080 + 6 * 72 + 68);
    assert!(catch_unwind(|| pac::CAN0.mb64(7)).is_err());
    assert!(catch_unwind(|| pac::CAN0.mb16(0).data(4).as_ptr()).is_err());
    assert!(catch_unwind(|| pac::CAN1.mb16(0)).is_err());
}

#[test]
fn the_watchdog_takes_its_keys() {
    fn unlock_and_refresh(wdog: wdog::Wdog) {
        wdog.cnt().write(|r| r.with_key(wdog::Key::Unlock));
        wdog.cnt().write(|r| r.with_key(wdog::Key::Refresh));
    }
    serves(&[(pac::WDOG, 0x4005_2000)], unlock_and_refresh, &[(4, 0xD928_C520), (4, 0xB480_A602)]);
}

#[test]
fn clocks_have_readable_names() {
    fn switch((): ()) {
        pac::PCC.portd().modify(|r| r.with_cgc(true));
        let source = scg::Scs::SystemPll;
        pac::SCG.rccr().write_zeroed(|r| r.with_scs(source).with_divcore(scg::Divcore::DivideBy2));
        assert!(pac::SCG.csr().read().scs() != source);
    }
    serves(&[((), 0)], switch, &[(0x4006_5130, 0xC000_0000), (0x4006_4014, 0x0601_0000)]);
}
