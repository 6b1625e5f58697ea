use pac::mc_cgm::{Mux0CscSelctl, Mux3CscSelctl};
use pac::mock::Chip;
use pac::{FLASH, FXOSC, MC_CGM, MC_ME, PLL, PMC, PRAMC_0, PRAMC_1};

use super::{assert_writes, preset, word, writes};
use crate::clock;
use crate::error::Error;

/// A chip on which everything starts when it is asked to.
fn sound_chip() -> Chip {
    let chip = Chip::strict();
    macro_rules! zero {
        ($($register:expr),*) => { $(preset(&chip, $register, 0);)* };
    }
    zero!(PMC.config(), PMC.lvsc(), FXOSC.ctrl(), FXOSC.stat());
    zero!(PLL.pllcr(), PLL.pllsr(), PLL.plldv(), PLL.pllodiv(0), PLL.pllodiv(1));
    zero!(MC_CGM.mux_0_css(), MC_CGM.mux_div_upd_stat(0));
    zero!(MC_CGM.mux_3_css(), MC_CGM.mux_div_upd_stat(3));
    zero!(PRAMC_0.prcr1(), PRAMC_1.prcr1(), FLASH.ctl());
    chip.set(MC_ME.prtn0_core2_stat(), |r| r.with_wfi(true));
    chip.on_write(PMC.config(), |chip, new| chip.set(PMC.config(), |r| r.with_lmstat(new.lmen())));
    chip.on_write(FXOSC.ctrl(), |chip, new| {
        chip.set(FXOSC.stat(), |r| r.with_osc_stat(new.oscon()));
    });
    chip.on_write(PLL.pllcr(), |chip, new| chip.set(PLL.pllsr(), |r| r.with_lock(!new.pllpd())));
    chip.on_write(MC_CGM.mux_0_csc(), |chip, new| {
        chip.set(MC_CGM.mux_0_css(), |r| r.with_clk_sw(true).with_selstat(new.selctl()));
    });
    chip.on_write(MC_CGM.mux_3_csc(), |chip, new| {
        chip.set(MC_CGM.mux_3_css(), |r| r.with_clk_sw(true).with_selstat(new.selctl()));
    });
    chip
}

#[test]
fn the_steps_are_in_the_order_of_nxps_drivers() {
    let chip = sound_chip();
    // A bootloader has left the core on the PLL, and has locked the wait states.
    chip.set(MC_CGM.mux_0_css(), |r| r.with_selstat(Mux0CscSelctl::PllPhi0Clk));
    chip.set(FLASH.ctl(), |r| r.with_rwsl(true).with_rwsc(3));
    assert_eq!(clock::init(), Ok(()));
    #[rustfmt::skip]
    let expected = [
        // The regulator; the core to FIRC; the PLL's outputs, the PLL and the crystal off.
        (0x402E_8004, 1), (0x402D_8300, 4),
        (0x402E_0080, 0), (0x402E_0084, 0), (0x402E_0000, 1 << 31), (0x402D_4000, 0),
        // The crystal, with a delay of 157 and the gain 12.
        (0x402D_4000, 0x019D_00C1),
        // Mux 0 divides by 1, 2, 4, 2, 4, 4 and 1, on one trigger. As in the S32K3's driver, HHEN is 0.
        (0x402D_8334, 1),
        (0x402D_8308, 0x8000_0000), (0x402D_830C, 0x8001_0000), (0x402D_8310, 0x8003_0000),
        (0x402D_8314, 0x8001_0000), (0x402D_8318, 0x8003_0000), (0x402D_831C, 0x8003_0000),
        (0x402D_8320, 0x8000_0000), (0x402D_8338, 1),
        // 16 MHz / 2 * 120 / 2 / 3. The output opens once the PLL has locked.
        (0x402E_0008, 0x0400_2078), (0x402E_0010, 0), (0x402E_000C, 1 << 30),
        (0x402E_0080, 0x0002_0000), (0x402E_0000, 0), (0x402E_0080, 0x8002_0000),
        // The wait states of RAM and flash come before the core speeds up.
        (0x4026_4000, 1), (0x4046_4000, 1), (0x402E_C00C, 0x300), (0x402E_C00C, 0x400),
        // The core to PLL_PHI0_CLK, which is 8, and FlexCAN to AIPS_PLAT_CLK, which is 22.
        (0x402D_8300, 0x0800_0004), (0x402D_83C8, 0x8000_0000), (0x402D_83C0, 0x1600_0004),
    ];
    assert_writes(&writes(&chip), &expected.map(word));
}

#[test]
fn nothing_changes_while_the_boot_firmware_runs() {
    let chip = sound_chip();
    chip.set(MC_ME.prtn0_core2_stat(), |r| r.with_wfi(false));
    assert_eq!(clock::init(), Err(Error::Timeout("the boot firmware")));
    assert_writes(&writes(&chip), &[]);
}

#[test]
fn a_board_without_the_low_supply_gets_it_from_its_transistor() {
    let chip = sound_chip();
    chip.on_read(PMC.lvsc(), |chip| {
        chip.set(PMC.lvsc(), |r| r.with_lvd15s(!chip.get(PMC.config()).lmbctlen()));
    });
    assert_eq!(clock::init(), Ok(()));
    assert_writes(&writes(&chip)[..2], &[(0x402E_8004, 2), (0x402E_8004, 3)].map(word));
}

#[test]
fn a_pll_that_never_locks_leaves_the_core_on_its_own_oscillator() {
    let chip = sound_chip();
    chip.on_read(PLL.pllsr(), |chip| chip.set(PLL.pllsr(), |r| r.with_lock(false)));
    assert_eq!(clock::init(), Err(Error::Timeout("the PLL to lock")));
    assert_eq!(chip.get(MC_CGM.mux_0_css()).selstat(), Mux0CscSelctl::Firc);
}

#[test]
fn a_mux_that_falls_back_is_an_error() {
    let chip = sound_chip();
    let status = MC_CGM.mux_3_css();
    chip.on_read(status, move |chip| chip.set(status, |r| r.with_selstat(Mux3CscSelctl::Firc)));
    assert_eq!(clock::init(), Err(Error::ClockSwitch(3)));
}
