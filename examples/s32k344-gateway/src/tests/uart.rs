use std::pin::pin;
use std::task::{Context, Poll, Waker};

use pac::TCD;
use pac::mock::Chip;

use super::writes;
use crate::error::Error;
use crate::uart::{BUFFER_BYTES, Completion, Uart};

const LPUART_6: usize = 0x4034_0000;
const CHANNEL_16: usize = 0x4042_0000;

fn uart() -> (Uart, &'static Completion) {
    let completion = Box::leak(Box::new(Completion::new()));
    (Uart::new(Box::leak(Box::new([0; BUFFER_BYTES])), completion).unwrap(), completion)
}

#[test]
fn the_request_comes_on_last_and_the_interrupt_ends_the_send() {
    let chip = Chip::strict();
    let (mut uart, completion) = uart();
    // The reset; 40 MHz / 10 / 4; the transmitter; PTA16; and request 46 in DMAMUX_1's slot 0.
    let own = [(8, 2), (8, 0), (0x10, 0x0900_0004), (0x18, 1 << 19)];
    let others = [(0x4029_0280, 0x20_0005), (0x4028_4003, 0), (0x4028_4003, 0x80 | 46)];
    assert_eq!(writes(&chip), [&own.map(|(at, bits)| (LPUART_6 + at, bits))[..], &others].concat());

    let (mut send, mut context) = (pin!(uart.send(b"hello")), Context::from_waker(Waker::noop()));
    assert_eq!(send.as_mut().poll(&mut context), Poll::Pending);
    // INTMAJOR and DREQ; ERQ and EEI; TDMAE.
    let start = [(CHANNEL_16 + 0x3C, 0xA), (CHANNEL_16, 5), (LPUART_6 + 0x10, 0x0980_0004)];
    assert!(writes(&chip).ends_with(&start));
    let descriptor = TCD.tcd(16);
    assert_eq!(chip.get(descriptor.daddr()).bits() as usize, LPUART_6 + 0x1C);
    assert_eq!(chip.get(descriptor.citer().elinkno()).bits(), 5);

    // An interrupt without a cause ends nothing.
    completion.on_interrupt();
    assert_eq!(send.as_mut().poll(&mut context), Poll::Pending);
    chip.set(TCD.ch(16).int(), |r| r.with_int(true));
    completion.on_interrupt();
    assert_eq!(send.poll(&mut context), Poll::Ready(Ok(())));
}

#[test]
fn a_bus_error_is_reported_and_ends_the_requests() {
    let chip = Chip::strict();
    let (mut uart, completion) = uart();
    let (mut send, mut context) = (pin!(uart.send(b"hello")), Context::from_waker(Waker::noop()));
    assert_eq!(send.as_mut().poll(&mut context), Poll::Pending);
    chip.set(TCD.ch(16).es(), |r| r.with_err(true).with_sbe(true));
    completion.on_interrupt();
    assert_eq!(send.poll(&mut context), Poll::Ready(Err(Error::Dma(0x8000_0002))));
    assert!(!chip.get(TCD.ch(16).csr()).erq());
}
