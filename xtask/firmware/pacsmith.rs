//! The clock, LPUART and timer bring-up on pacsmith's crate.

use pac::{LPIT0, LPUART1, PCC, PORTC, SCG, lpuart, pcc, port, scg};

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    SCG.soscdiv().write(|r| r.with_soscdiv2(scg::Soscdiv2::DivideBy1));
    SCG.sosccfg().write(|r| r.with_range(scg::Range::Medium).with_erefs(true));
    SCG.sosccsr().write(|r| r.with_soscen(true));
    while !SCG.sosccsr().read().soscvld() {}
    SCG.splldiv().write(|r| r.with_splldiv2(scg::Splldiv2::DivideBy4));
    SCG.spllcfg().write(|r| r.with_mult(24));
    SCG.spllcsr().write(|r| r.with_spllen(true));
    while !SCG.spllcsr().read().spllvld() {}
    SCG.rccr().write(|r| {
        r.with_scs(scg::Scs::SystemPll)
            .with_divcore(scg::Divcore::DivideBy2)
            .with_divbus(scg::Divbus::DivideBy2)
            .with_divslow(scg::Divslow::DivideBy3)
    });
    while SCG.csr().read().scs() != scg::Scs::SystemPll {}

    PCC.portc().modify(|r| r.with_cgc(true));
    PORTC.pcr(6).modify(|r| r.with_mux(port::Mux::Alt2));
    PORTC.pcr(7).modify(|r| r.with_mux(port::Mux::Alt2));
    PCC.lpuart1().modify(|r| r.with_pcs(pcc::Pcs::SystemOsc).with_cgc(true));
    LPUART1.baud().write(|r| r.with_sbr(52).with_osr(lpuart::Osr::Ratio16));
    LPUART1.ctrl().modify(|r| r.with_te(true).with_re(true));

    PCC.lpit().modify(|r| r.with_pcs(pcc::Pcs::SystemPll).with_cgc(true));
    LPIT0.mcr().write(|r| r.with_m_cen(true));
    LPIT0.tval(0).write(|r| r.with_tmr_val(40_000_000));
    LPIT0.tctrl(0).modify(|r| r.with_t_en(true));
    loop {
        while !LPIT0.msr().read().tif0() {}
        LPIT0.msr().clear(pac::lpit::Msr::TIF0);
        while !LPUART1.stat().read().tdre() {}
        LPUART1.data().write(|r| r.with_data(0x2E));
    }
}
