//! The clock, LPUART and timer bring-up on svd2pac's crate.

use pac::*;

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    // SAFETY: nothing else uses the peripherals.
    unsafe {
        SCG.soscdiv().init(|r| r.soscdiv2().set(scg::soscdiv::Soscdiv2::_001));
        SCG.sosccfg()
            .init(|r| r.range().set(scg::sosccfg::Range::_10).erefs().set(scg::sosccfg::Erefs::_1));
        SCG.sosccsr().init(|r| r.soscen().set(scg::sosccsr::Soscen::_1));
        while SCG.sosccsr().read().soscvld().get() != scg::sosccsr::Soscvld::_1 {}
        SCG.splldiv().init(|r| r.splldiv2().set(scg::splldiv::Splldiv2::_011));
        SCG.spllcfg().init(|r| r.mult().set(24));
        SCG.spllcsr().init(|r| r.spllen().set(scg::spllcsr::Spllen::_1));
        while SCG.spllcsr().read().spllvld().get() != scg::spllcsr::Spllvld::_1 {}
        SCG.rccr().init(|r| {
            let r = r.scs().set(scg::rccr::Scs::_0110).divcore().set(scg::rccr::Divcore::_0001);
            r.divbus().set(scg::rccr::Divbus::_0001).divslow().set(scg::rccr::Divslow::_0010)
        });
        while SCG.csr().read().scs().get() != scg::csr::Scs::_0110 {}

        PCC.pcc_portc().modify(|r| r.cgc().set(pcc::pcc_portc::Cgc::_1));
        // Without `isf`, these would clear a pending pin interrupt.
        PORTC
            .pcr6()
            .modify(|r| r.mux().set(portc::pcr6::Mux::_010).isf().set(portc::pcr6::Isf::_0));
        PORTC
            .pcr7()
            .modify(|r| r.mux().set(portc::pcr7::Mux::_010).isf().set(portc::pcr7::Isf::_0));
        PCC.pcc_lpuart1().modify(|r| {
            r.pcs().set(pcc::pcc_lpuart1::Pcs::_001).cgc().set(pcc::pcc_lpuart1::Cgc::_1)
        });
        LPUART1.baud().init(|r| r.sbr().set(52).osr().set(lpuart1::baud::Osr::_01111));
        LPUART1
            .ctrl()
            .modify(|r| r.te().set(lpuart1::ctrl::Te::_1).re().set(lpuart1::ctrl::Re::_1));

        PCC.pcc_lpit()
            .modify(|r| r.pcs().set(pcc::pcc_lpit::Pcs::_110).cgc().set(pcc::pcc_lpit::Cgc::_1));
        LPIT0.mcr().init(|r| r.m_cen().set(lpit0::mcr::MCen::_1));
        LPIT0.tval0().init(|r| r.set_raw(40_000_000));
        LPIT0.tctrl0().modify(|r| r.t_en().set(lpit0::tctrl0::TEn::_1));
        loop {
            while LPIT0.msr().read().tif0().get() != lpit0::msr::Tif0::_1 {}
            LPIT0.msr().init(|r| r.tif0().set(lpit0::msr::Tif0::_1));
            while LPUART1.stat().read().tdre().get() != lpuart1::stat::Tdre::_1 {}
            LPUART1.data().init(|r| r.set_raw(0x102E));
        }
    }
}
