impl ClockGate {
    /// Stops the clock, chooses its source, and switches it on. `source` is the value for `PCS`.
    ///
    /// # Errors
    ///
    /// If the peripheral has no such source, or the clock stays off.
    pub fn enable_from(self, source: u8) -> Result<(), Stuck> {
        const SOURCE: u32 = __SOURCE_MASK__;
        let wanted = u32::from(source) << SOURCE.trailing_zeros();
        if wanted & !SOURCE != 0 {
            return Err(Stuck);
        }
        self.disable()?;
        // SAFETY: this is the gate's own word.
        let chosen = without_interrupts(|| unsafe {
            store(self.enable, (load::<u32>(self.enable) & !SOURCE) | wanted);
            load::<u32>(self.enable) & SOURCE
        });
        if chosen == wanted { self.enable() } else { Err(Stuck) }
    }
}
