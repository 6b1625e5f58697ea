use pac::{Interrupt, PIT_0, interrupt, lpuart, pit};

pub const UART: lpuart::Lpuart = pac::LPUART_0;

pub fn start_timer() -> Interrupt {
    // This panics, and no tick follows, unless the model of FlexCAN grants freeze mode.
    pac::CAN_0.clock_gate().enable().unwrap();
    pac::CAN_0.init_ram();
    PIT_0.clock_gate().enable().unwrap();
    PIT_0.mcr().modify(|r| r.with_mdis(false));
    PIT_0.timer(0).ldval().write_zeroed(|r| r.with_tsv(24_000));
    PIT_0.timer(0).tctrl().write_zeroed(|r| r.with_tie(true).with_ten(true));
    Interrupt::PIT0
}

#[interrupt]
fn PIT0() {
    PIT_0.timer(0).tflg().clear(pit::TimerTflg::TIF);
    PIT_0.timer(0).tctrl().modify(|r| r.with_ten(crate::tick()));
}
