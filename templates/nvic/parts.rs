impl Priority {
    /// The priority with these parts under `grouping`, or `None` if one does not fit its bits.
    ///
    /// An interrupt preempts a handler only if its `preemption` is lower. `subpriority` decides
    /// which of two pending interrupts with the same `preemption` goes first.
    #[inline]
    #[doc(alias = "NVIC_EncodePriority")]
    pub const fn from_parts(
        grouping: crate::scb::PriorityGrouping,
        preemption: u8,
        subpriority: u8,
    ) -> Option<Self> {
        let (preemption, subpriority) = (preemption as u32, subpriority as u32);
        let sub_bits = grouping.subpriority_bits();
        if preemption >> grouping.preemption_bits() != 0 || subpriority >> sub_bits != 0 {
            return None;
        }
        Self::from_level(((preemption << sub_bits) | subpriority) as u8)
    }

    /// The preemption priority and the subpriority under `grouping`.
    #[inline]
    #[doc(alias = "NVIC_DecodePriority")]
    pub const fn parts(self, grouping: crate::scb::PriorityGrouping) -> (u8, u8) {
        let (level, sub_bits) = (self.level() as u32, grouping.subpriority_bits());
        ((level >> sub_bits) as u8, (level % (1 << sub_bits)) as u8)
    }
}
