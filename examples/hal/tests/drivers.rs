//! Run these with one chip's feature: `cargo test --features s32k144`.

use pac::Peripherals;
use pac::mock::Chip;
use s32k1_hal::can::Bus;
use s32k1_hal::pins::Pin;
use s32k1_hal::timer::Timer;
use s32k1_hal::uart::Uart;

#[test]
fn a_uart_sends_and_receives_by_dma() {
    let chip = Chip::strict();
    let uart =
        Uart::new(Peripherals::take().unwrap().LPUART1, Pin::<2, 6>, Pin::<2, 7>, 9600).unwrap();
    uart.send(b'A');
    assert_eq!(chip.get(pac::PORTC.pcr(6)).bits(), 0x200);
    assert_eq!(chip.get(pac::PCC.lpuart1()).bits(), 0xC300_0000);
    assert_eq!(uart.interrupts(), [pac::Interrupt::LPUART1_RxTx]);

    // SAFETY: the mock has no engine.
    unsafe { uart.receive_into(3, &mut [0_u8; 16][..]) }.unwrap();
    assert_eq!(chip.get(pac::DMAMUX.chcfg(3)).bits(), 0x84);
    assert_eq!(chip.get(pac::DMA.tcd(3).saddr()).bits(), 0x4006_B01C);
    assert_eq!(chip.get(pac::DMA.tcd(3).dlastsga()).bits(), 0xFFFF_FFF0);
    assert_eq!(chip.get(pac::DMA.erq()).bits(), 0b1000);
}

#[test]
fn a_timer_clears_only_its_own_flag() {
    let chip = Chip::strict();
    let timer = Timer::start(pac::LPIT0, 2, 1000).unwrap();
    assert_eq!(chip.get(pac::LPIT0.mier()).bits(), 0b100);
    chip.set(pac::LPIT0.msr(), |r| r.with_tif1(true).with_tif2(true));
    assert!(timer.has_expired() && !timer.has_expired());
    assert_eq!(chip.get(pac::LPIT0.msr()).bits(), 0b10);
}

#[test]
fn a_frame_goes_into_the_last_mailbox() {
    let chip = Chip::strict();
    chip.set(pac::CAN0.mcr(), |r| r.with_frzack(true));
    let bus = Bus::new(Peripherals::take().unwrap().CAN0, Pin::<4, 4>, Pin::<4, 5>).unwrap();
    bus.send(0x18FE_F100, 1);
    assert_eq!(chip.get(pac::CAN0.mb(31).id()).bits(), 0x18FE_F100);
    assert_eq!(chip.get(pac::CAN0.mb(31).cs()).bits(), 0x0C64_0000);
}
