//! From the 48 MHz of reset to 160 MHz.
//!
//! The dividers and wait states are those of NXP's configuration for the S32K344 in Zephyr's
//! hal_nxp. The steps are in the order of its clock drivers for the S32K3 and the MCX E31. Where the
//! two set other bits, this follows the S32K3's.

use pac::mc_cgm::{Mux0CscSelctl, Mux3CscSelctl};
use pac::{FLASH, FXOSC, MC_CGM, MC_ME, MSCM, PLL, PMC, PRAMC_0, PRAMC_1};

use crate::board::{CRYSTAL_GAIN, CRYSTAL_HZ};
use crate::error::{Error, wait_for};

pub const CORE_HZ: u32 = 160_000_000;
pub const AIPS_PLAT_HZ: u32 = 80_000_000;
pub const AIPS_SLOW_HZ: u32 = 40_000_000;
const HSE_HZ: u32 = 80_000_000;
const DCM_HZ: u32 = 40_000_000;
const LBIST_HZ: u32 = 40_000_000;
const QSPI_MEM_HZ: u32 = 160_000_000;

const PLL_REFERENCE_HZ: u32 = 8_000_000;
const VCO_HZ: u32 = 960_000_000;
/// What the dividers of the PLL's two outputs start from.
const PLL_HZ: u32 = 480_000_000;
/// Enough up to 167 MHz.
const FLASH_WAIT_STATES: u8 = 4;
/// The oscillator counts as stable after this many times 512 periods: 5 ms at 16 MHz.
const CRYSTAL_START: u8 = 157;

/// The whole number `fast / slow`. Use it in a `const`, where any other ratio does not compile.
pub(crate) const fn ratio(fast: u32, slow: u32) -> u8 {
    assert!(fast.is_multiple_of(slow) && fast / slow <= u8::MAX as u32, "no divider gives this");
    (fast / slow) as u8
}

/// Moves a mux to a source. This is a macro since each mux has its own sources, and so its own types.
macro_rules! switch {
    ($number:literal, $control:ident, $status:ident, $source:expr) => {{
        let status = || MC_CGM.$status().read();
        wait_for("an earlier clock switch", || !status().swip())?;
        if status().selstat() != $source {
            MC_CGM.$control().write_zeroed(|r| r.with_selctl($source).with_clk_sw(true));
            wait_for("a clock switch to begin", || status().clk_sw())?;
            wait_for("a clock switch to end", || !status().swip())?;
        }
        if status().selstat() != $source {
            return Err(Error::ClockSwitch($number));
        }
    }};
}

/// Call this first, with interrupts still disabled in the NVIC. It also works after a bootloader that
/// has started the PLL. If the crystal or the PLL fails, the core stays on the internal oscillator.
pub fn init() -> Result<(), Error> {
    // Mux 0 also clocks the security core, which runs the boot firmware. NXP's support says that its
    // clock must not change before that core sleeps.
    wait_for("the boot firmware", || MC_ME.prtn0_core2_stat().read().wfi())?;
    start_regulator()?;
    for gate in [PLL.clock_gate(), FXOSC.clock_gate(), MSCM.clock_gate()] {
        gate.enable()?;
    }
    switch!(0, mux_0_csc, mux_0_css, Mux0CscSelctl::Firc);
    stop_pll_and_crystal();
    start_crystal()?;
    set_dividers()?;
    start_pll()?;

    // The RAM is slower than the core, and needs a wait state.
    for controller in [PRAMC_0, PRAMC_1] {
        controller.prcr1().modify(|r| r.with_ft_dis(true).with_p0_bo_dis(false));
    }
    set_flash_wait_states();

    switch!(0, mux_0_csc, mux_0_css, Mux0CscSelctl::PllPhi0Clk);
    // Mux 3 clocks CAN_0 to CAN_2.
    MC_CGM.mux_3_dc_0().write_zeroed(|r| r.with_de(true));
    wait_for("the CAN clock's divider", || !MC_CGM.mux_div_upd_stat(3).read().div_stat())?;
    switch!(3, mux_3_csc, mux_3_css, Mux3CscSelctl::AipsPlatClk);
    Ok(())
}

/// The PLL needs the regulator that makes the core's supply from 1.5 V.
fn start_regulator() -> Result<(), Error> {
    let is_supply_low = || PMC.lvsc().read().lvd15s();
    // A board that does not supply the 1.5 V has a transistor with which the chip makes it.
    if is_supply_low() {
        PMC.config().modify(|r| r.with_lmbctlen(true));
    }
    wait_for("the 1.5 V supply", || !is_supply_low())?;
    PMC.config().modify(|r| r.with_lmen(true));
    wait_for("the core's regulator", || PMC.config().read().lmstat())
}

fn stop_pll_and_crystal() {
    /// Both must stay off for up to 6 µs, and a read takes at least one period of 48 MHz.
    const READS: u32 = 6 * 48;
    for output in 0..PLL.pllodiv_len() {
        PLL.pllodiv(output).modify(|r| r.with_de(false));
    }
    PLL.pllcr().modify(|r| r.with_pllpd(true));
    FXOSC.ctrl().modify(|r| r.with_oscon(false));
    for _ in 0..READS {
        FXOSC.stat().read();
    }
}

fn start_crystal() -> Result<(), Error> {
    FXOSC.ctrl().write_zeroed(|r| {
        r.with_comp_en(true).with_gm_sel(CRYSTAL_GAIN).with_eocv(CRYSTAL_START).with_oscon(true)
    });
    wait_for("the crystal", || FXOSC.stat().read().osc_stat())
}

/// The clocks of mux 0 must keep their ratios, so their dividers change together, on a trigger.
fn set_dividers() -> Result<(), Error> {
    macro_rules! divide {
        ($($register:ident to $hz:expr),*) => {$(
            let divider = const { ratio(CORE_HZ, $hz) - 1 };
            MC_CGM.$register().write_zeroed(|r| r.with_de(true).with_div(divider));
        )*};
    }
    // NXP's driver for the S32K3 sets only TCTL. Its driver for the MCX E31 adds HHEN, a halt handshake.
    MC_CGM.mux_0_div_trig_ctrl().write_zeroed(|r| r.with_tctl(true));
    divide!(mux_0_dc_0 to CORE_HZ, mux_0_dc_1 to AIPS_PLAT_HZ, mux_0_dc_2 to AIPS_SLOW_HZ);
    divide!(mux_0_dc_3 to HSE_HZ, mux_0_dc_4 to DCM_HZ, mux_0_dc_5 to LBIST_HZ);
    divide!(mux_0_dc_6 to QSPI_MEM_HZ);
    MC_CGM.mux_0_div_trig().write_zeroed(|r| r.with_trigger(1));
    wait_for("the core's dividers", || !MC_CGM.mux_div_upd_stat(0).read().div_stat())
}

/// Only output 0, PLL_PHI0_CLK, is used.
fn start_pll() -> Result<(), Error> {
    PLL.plldv().modify(|r| {
        r.with_rdiv(const { ratio(CRYSTAL_HZ, PLL_REFERENCE_HZ) })
            .with_mfi(const { ratio(VCO_HZ, PLL_REFERENCE_HZ) })
            .with_odiv2(const { ratio(VCO_HZ, PLL_HZ) })
    });
    // No fraction, and no spread spectrum.
    PLL.pllfd().write_zeroed(|r| r);
    PLL.pllfm().write_zeroed(|r| r.with_sscgbyp(true));
    PLL.pllodiv(0).write_zeroed(|r| r.with_div(const { ratio(PLL_HZ, CORE_HZ) - 1 }));
    PLL.pllcr().modify(|r| r.with_pllpd(false));
    wait_for("the PLL to lock", || PLL.pllsr().read().lock())?;
    PLL.pllodiv(0).modify(|r| r.with_de(true));
    Ok(())
}

/// Flash must not be read while its timing changes, so this runs from RAM and calls nothing.
#[cfg_attr(target_os = "none", unsafe(link_section = ".ramfunc"))]
#[inline(never)]
fn set_flash_wait_states() {
    let unlocked = FLASH.ctl().read().with_rwsl(false);
    finish_accesses();
    FLASH.ctl().write_value(unlocked);
    FLASH.ctl().write_value(unlocked.with_rwsc(FLASH_WAIT_STATES));
    finish_accesses();
}

#[inline(always)]
fn finish_accesses() {
    #[cfg(target_os = "none")]
    // SAFETY: barriers only wait.
    unsafe {
        core::arch::asm!("dsb", "isb", options(nostack, preserves_flags));
    }
}
