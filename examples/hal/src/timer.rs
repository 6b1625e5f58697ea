//! A channel of the LPIT.

use pac::lpit::{Lpit, Msr};

use crate::{CLOCK, CLOCK_HZ, Stuck};

pub struct Timer(Lpit, usize);

impl Timer {
    pub fn start(lpit: Lpit, channel: usize, hertz: u32) -> Result<Self, Stuck> {
        if !lpit.clock_gate().is_enabled() {
            lpit.clock_gate().enable_from(CLOCK)?;
        }
        lpit.mcr().modify(|r| r.with_m_cen(true));
        // The module needs four of its clocks before its timers can be used.
        (0..4).for_each(|_| _ = lpit.mcr().read());
        lpit.tval(channel).write(|r| r.with_tmr_val(CLOCK_HZ / hertz - 1));
        lpit.mier().modify(|r| r.with_tie(channel, true));
        lpit.tctrl(channel).write(|r| r.with_t_en(true));
        Ok(Self(lpit, channel))
    }

    /// Whether a period has ended since the last call.
    pub fn has_expired(&self) -> bool {
        let Self(lpit, channel) = *self;
        let has_expired = lpit.msr().read().tif(channel);
        if has_expired {
            lpit.msr().clear(Msr::tif_flag(channel));
        }
        has_expired
    }
}
