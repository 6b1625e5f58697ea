use std::pin::pin;
use std::task::{Context, Poll, Waker};

use pac::TCD;
use pac::mock::{Access, Chip};

use super::{assert_writes, preset, word, writes};
use crate::board::{UART, UART_BAUD, UART_CLOCK_HZ, UART_DMA_CHANNEL as CHANNEL, UART_TX};
use crate::error::Error;
use crate::uart::{BUFFER_BYTES, Completion, Uart};

fn at(offset: usize) -> usize {
    UART.as_ptr() as usize + offset
}

fn uart(chip: &Chip) -> (Uart, &'static Completion) {
    preset(chip, TCD.ch(CHANNEL).csr(), 0);
    preset(chip, TCD.ch(CHANNEL).es(), 0);
    let completion = Box::leak(Box::new(Completion::new()));
    (Uart::new(Box::leak(Box::new([0; BUFFER_BYTES])), completion).unwrap(), completion)
}

#[test]
fn the_request_comes_on_last_and_the_interrupt_ends_the_send() {
    let chip = Chip::strict();
    UART_TX.connect().unwrap();
    let pin = writes(&chip);
    let (mut uart, completion) = uart(&chip);
    // The reset; ten samples in a bit; the transmitter; the pin; and the request in its slot.
    let baud = 0x0900_0000 | (UART_CLOCK_HZ / 10 / UART_BAUD);
    let own = [(at(8), 2), (at(8), 0), (at(0x10), baud), (at(0x18), 1 << 19)].map(word);
    let request = UART.tx_request().unwrap();
    let slot = request.multiplexer().as_ptr() as usize + ((CHANNEL % 16) ^ 3);
    let slot = [0, 0x80 | request.bits()].map(|bits| Access::write_at(slot, bits));
    assert_writes(&writes(&chip), &[&own[..], &pin, &slot].concat());

    let (mut send, mut context) = (pin!(uart.send(b"hello")), Context::from_waker(Waker::noop()));
    assert_eq!(send.as_mut().poll(&mut context), Poll::Pending);
    // INTMAJOR and DREQ; ERQ and EEI; TDMAE.
    let (channel, all) = (TCD.ch(CHANNEL).as_ptr() as usize, writes(&chip));
    let control = Access::write_at(channel + 0x3C, 0xA_u16);
    let start = [control, word((channel, 5)), word((at(0x10), baud | 1 << 23))];
    assert_writes(&all[all.len() - start.len()..], &start);
    let descriptor = TCD.tcd(CHANNEL);
    let target = chip.get(descriptor.daddr()).bits() as usize;
    assert!(target == at(0x1C), "{target:#X} is not the UART's DATA");
    assert_eq!(chip.get(descriptor.citer().elinkno()).bits(), 5);

    // An interrupt without a cause ends nothing.
    completion.on_interrupt();
    assert_eq!(send.as_mut().poll(&mut context), Poll::Pending);
    chip.set(TCD.ch(CHANNEL).int(), |r| r.with_int(true));
    completion.on_interrupt();
    assert_eq!(send.poll(&mut context), Poll::Ready(Ok(())));
}

#[test]
fn a_bus_error_is_reported_and_ends_the_requests() {
    let chip = Chip::strict();
    let (mut uart, completion) = uart(&chip);
    let (mut send, mut context) = (pin!(uart.send(b"hello")), Context::from_waker(Waker::noop()));
    assert_eq!(send.as_mut().poll(&mut context), Poll::Pending);
    chip.set(TCD.ch(CHANNEL).es(), |r| r.with_err(true).with_sbe(true));
    completion.on_interrupt();
    assert_eq!(send.poll(&mut context), Poll::Ready(Err(Error::Dma(0x8000_0002))));
    assert!(!chip.get(TCD.ch(CHANNEL).csr()).erq());
}
