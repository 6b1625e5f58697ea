//! From the reset clock to 80 MHz, through the board's 8 MHz crystal and the PLL.
//!
//! The settings are those of NXP's S32K1xx cookbook (AN5413).

use s32k144_pac::{SCG, scg};

pub const CORE_HZ: u32 = 80_000_000;
/// SOSCDIV2_CLK, which a peripheral selects with `Pcs::SystemOsc`.
pub const OSCILLATOR_HZ: u32 = 8_000_000;
/// SPLLDIV2_CLK, which a peripheral selects with `Pcs::SystemPll`.
pub const PLL_PERIPHERAL_HZ: u32 = 40_000_000;

/// Far more than the few milliseconds that a crystal needs.
pub const MOST_POLLS: u32 = 500_000;

/// The step that did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Oscillator,
    Pll,
    Switch,
}

/// Runs the core at 80 MHz, the bus at 40 MHz and the flash at 26.7 MHz. Call it once after reset.
pub fn init() -> Result<(), Error> {
    SCG.soscdiv().write(|r| {
        r.with_soscdiv1(scg::Soscdiv1::DivideBy1).with_soscdiv2(scg::Soscdiv2::DivideBy1)
    });
    SCG.sosccfg().write(|r| r.with_erefs(true).with_range(scg::Range::Medium));
    SCG.sosccsr().write(|r| r.with_soscen(true));
    wait(|| SCG.sosccsr().read().soscvld(), Error::Oscillator)?;

    // 8 MHz * (16 + 24) / 2 = 160 MHz. The PLL takes settings only while it is off.
    SCG.spllcsr().write(|r| r.with_spllen(false));
    SCG.splldiv().write(|r| {
        r.with_splldiv1(scg::Splldiv1::DivideBy2).with_splldiv2(scg::Splldiv2::DivideBy4)
    });
    SCG.spllcfg().write(|r| r.with_prediv(0).with_mult(24));
    SCG.spllcsr().write(|r| r.with_spllen(true));
    wait(|| SCG.spllcsr().read().spllvld(), Error::Pll)?;

    SCG.rccr().write(|r| {
        r.with_scs(scg::Scs::SystemPll)
            .with_divcore(scg::Divcore::DivideBy2)
            .with_divbus(scg::Divbus::DivideBy2)
            .with_divslow(scg::Divslow::DivideBy3)
    });
    wait(|| SCG.csr().read().scs() == scg::Scs::SystemPll, Error::Switch)
}

fn wait(is_ready: impl Fn() -> bool, error: Error) -> Result<(), Error> {
    (0..MOST_POLLS).any(|_| is_ready()).then_some(()).ok_or(error)
}
