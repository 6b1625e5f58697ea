//! The clock, LPUART and timer bring-up on svd2rust's crate.

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    // SAFETY: nothing else has the peripherals, and every raw value fits its field.
    unsafe {
        let (scg, pcc, portc) = (pac::Scg::steal(), pac::Pcc::steal(), pac::Portc::steal());
        let (lpuart1, lpit0) = (pac::Lpuart1::steal(), pac::Lpit0::steal());
        scg.soscdiv().write(|w| w.soscdiv2()._001());
        scg.sosccfg().write(|w| w.range()._10().erefs().set_bit());
        scg.sosccsr().write(|w| w.soscen().set_bit());
        while !scg.sosccsr().read().soscvld().bit() {}
        scg.splldiv().write(|w| w.splldiv2()._011());
        scg.spllcfg().write(|w| w.mult().bits(24));
        scg.spllcsr().write(|w| w.spllen().set_bit());
        while !scg.spllcsr().read().spllvld().bit() {}
        scg.rccr().write(|w| w.scs()._0110().divcore()._0001().divbus()._0001().divslow()._0010());
        while !scg.csr().read().scs().is_0110() {}

        pcc.pcc_portc().modify(|_, w| w.cgc().set_bit());
        // Without `isf`, these would clear a pending pin interrupt.
        portc.pcr6().modify(|_, w| w.mux()._010().isf().clear_bit());
        portc.pcr7().modify(|_, w| w.mux()._010().isf().clear_bit());
        pcc.pcc_lpuart1().modify(|_, w| w.pcs()._001().cgc().set_bit());
        lpuart1.baud().write(|w| w.sbr().bits(52).osr()._01111());
        lpuart1.ctrl().modify(|_, w| w.te().set_bit().re().set_bit());

        pcc.pcc_lpit().modify(|_, w| w.pcs()._110().cgc().set_bit());
        lpit0.mcr().write(|w| w.m_cen().set_bit());
        lpit0.tval0().write(|w| w.tmr_val().bits(40_000_000));
        lpit0.tctrl0().modify(|_, w| w.t_en().set_bit());
        loop {
            while !lpit0.msr().read().tif0().bit() {}
            lpit0.msr().write(|w| w.tif0().set_bit());
            while !lpuart1.stat().read().tdre().bit() {}
            lpuart1.data().write(|w| w.bits(0x102E));
        }
    }
}
