//! The ways to split a priority's bits, which `scb::PriorityGrouping` offers.

pub struct Grouping {
    pub name: String,
    pub preempt_bits: u32,
    pub sub_bits: u32,
}

/// From the most bits of preemption, which are at most seven, to none.
pub fn groupings(priority_bits: u32) -> impl DoubleEndedIterator<Item = Grouping> {
    (0..=priority_bits.min(7)).rev().map(move |preempt_bits| {
        let sub_bits = priority_bits - preempt_bits;
        Grouping { name: format!("Preempt{preempt_bits}Sub{sub_bits}"), preempt_bits, sub_bits }
    })
}
