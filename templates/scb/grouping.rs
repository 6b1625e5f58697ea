const PRIGROUP_SHIFT: u32 = 8;
const PRIGROUP: u32 = 0b111 << PRIGROUP_SHIFT;

impl PriorityGrouping {
    /// The value of AIRCR's PRIGROUP field.
    #[inline(always)]
    pub const fn bits(self) -> u8 {
        self as u8
    }

    /// How many bits of a priority decide about preemption.
    #[inline(always)]
    pub const fn preemption_bits(self) -> u8 {
        7 - self.bits()
    }

    /// How many bits of a priority only order the pending interrupts.
    #[inline(always)]
    pub const fn subpriority_bits(self) -> u8 {
        crate::NVIC_PRIO_BITS - self.preemption_bits()
    }
}

/// Splits every priority into a preemption priority and a subpriority.
///
/// # Safety
///
/// This changes which handlers preempt which, and so can break a critical section that relies on
/// priorities, as RTIC's do.
#[inline]
#[doc(alias("NVIC_SetPriorityGrouping", "PRIGROUP"))]
pub unsafe fn set_priority_grouping(grouping: PriorityGrouping) {
    write_aircr(AIRCR_SETTINGS & !PRIGROUP, (grouping as u32) << PRIGROUP_SHIFT);
}

/// The grouping in force. PRIGROUP values that mean the same on this chip give one variant.
#[inline]
#[doc(alias = "NVIC_GetPriorityGrouping")]
pub fn priority_grouping() -> PriorityGrouping {
    // SAFETY: every Cortex-M has this register, and it is a word wide.
    let aircr: u32 = unsafe { load(AIRCR) };
    PriorityGrouping::from_prigroup((aircr & PRIGROUP) >> PRIGROUP_SHIFT)
}
