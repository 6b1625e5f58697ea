use pac::{Interrupt, interrupt, lpit, lpuart};

pub const UART: lpuart::Lpuart = pac::LPUART0;

pub fn start_timer() -> Interrupt {
    pac::LPIT0.clock_gate().enable().unwrap();
    pac::LPIT0.mcr().write(|r| r.with_m_cen(true));
    pac::LPIT0.tval(0).write(|r| r.with_tmr_val(10));
    pac::LPIT0.mier().write(|r| r.with_tie0(true));
    pac::LPIT0.tctrl(0).modify(|r| r.with_t_en(true));
    Interrupt::LPIT0
}

#[interrupt]
fn LPIT0() {
    pac::LPIT0.msr().clear(lpit::Msr::TIF0);
    pac::LPIT0.tctrl(0).modify(|r| r.with_t_en(crate::tick()));
}
