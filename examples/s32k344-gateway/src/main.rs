//! Forwards CAN frames to a UART as lines of text, and reports each second what it has lost.

#![no_std]
#![no_main]

use core::fmt::Display;
use core::sync::atomic::Ordering::Relaxed;

use embassy_executor::Spawner;
use embassy_time::{Duration, Instant, WithTimeout};
use gateway::board::{CAN_INTERRUPT, UART_DMA_INTERRUPT};
use gateway::can::{self, Inbox};
use gateway::line::{Status, line};
use gateway::time::PitDriver;
use gateway::uart::{BUFFER_BYTES, Completion, Uart};
use gateway::{clock, reset};
use pac::{Interrupt, interrupt, nvic, watchdog};
// With a debug probe, `panic-probe` shows why a start failed.
use panic_halt as _;

const REPORT_PERIOD: Duration = Duration::from_secs(1);
/// The longest line takes 1.3 ms at 1 Mbaud, and 11 ms at 115,200 baud.
const SEND_TIMEOUT: Duration = Duration::from_millis(50);
/// Three seconds of the watchdog's 32 kHz. After a panic or a hang, it resets the chip.
const WATCHDOG_TICKS: u32 = 3 * 32_000;

static INBOX: Inbox = Inbox::new();
static SENT: Completion = Completion::new();
embassy_time_driver::time_driver_impl!(static TIME: PitDriver = PitDriver::new());

#[embassy_executor::main]
async fn main(_spawner: Spawner) -> ! {
    watchdog::configure(watchdog::Config::new(WATCHDOG_TICKS)).expect("cannot set the watchdog");
    clock::init().expect("cannot start the clocks");
    TIME.start().expect("cannot start the timer");
    let buffer = cortex_m::singleton!(: [u8; BUFFER_BYTES] = [0; BUFFER_BYTES]);
    let mut uart =
        Uart::new(buffer.expect("main runs once"), &SENT).expect("cannot start the UART");
    enable(Interrupt::PIT0);
    enable(UART_DMA_INTERRUPT);

    if let Err(error) = can::init() {
        send(&mut uart, format_args!("# cannot start CAN: {error}")).await;
        panic!("cannot start CAN: {error}");
    }
    enable(CAN_INTERRUPT);
    forward(&mut uart).await
}

async fn forward(uart: &mut Uart) -> ! {
    let (mut forwarded, mut unsent, mut next_report) = (0_u32, 0_u32, Instant::now());
    loop {
        if Instant::now() >= next_report {
            let (dropped, overflows) = (INBOX.dropped.load(Relaxed), INBOX.overflows.load(Relaxed));
            let status = Status { forwarded, dropped, overflows, unsent, bus: can::bus_state() };
            // A UART that stays dead ends in a reset.
            if send(uart, status).await {
                watchdog::refresh();
                reset::forget_earlier_resets();
            }
            next_report += REPORT_PERIOD;
        }
        if let Ok(frame) = INBOX.frames.receive().with_deadline(next_report).await {
            let count = if send(uart, frame).await { &mut forwarded } else { &mut unsent };
            *count = count.wrapping_add(1);
        }
    }
}

/// Says whether the whole line went out.
async fn send(uart: &mut Uart, text: impl Display) -> bool {
    uart.send(line(text).as_bytes()).with_timeout(SEND_TIMEOUT).await == Ok(Ok(()))
}

fn enable(interrupt: Interrupt) {
    // SAFETY: critical sections here mask all interrupts, and do not rely on the NVIC.
    unsafe { nvic::enable(interrupt) };
}

/// Defines the handler of one of the board's interrupts. With another's name it does not compile.
macro_rules! handler {
    ($name:ident for $interrupt:ident: $work:expr) => {
        const _: () = assert!(
            matches!($interrupt, Interrupt::$name),
            concat!(stringify!($name), " is not the board's ", stringify!($interrupt)),
        );

        #[interrupt]
        fn $name() {
            $work;
        }
    };
}

handler!(FlexCAN0_1 for CAN_INTERRUPT: INBOX.on_interrupt(Instant::now().as_ticks()));
handler!(DMATCD16 for UART_DMA_INTERRUPT: SENT.on_interrupt());

#[interrupt]
fn PIT0() {
    TIME.on_interrupt();
}
