pub fn absent() {
    let _ = (m23::nvic::is_active, m23::nvic::Priority::new::<3>());
    let _ = m23::scb::priority_grouping; // error: priority_grouping
    let _ = m23::scb::Exception::SecureFault; // error: SecureFault

    let _ = (m85::scb::Exception::SecureFault, m85::nvic::Priority::new::<7>());
    let _ = m85::nvic::Priority::new::<8>(); // error: this chip has no priority

    let _ = m7::nvic::Priority::new::<255>();
    let _ = m7::scb::PriorityGrouping::Preempt8Sub0; // error: Preempt8Sub0

    let _ = (no_bits::nvic::disable, no_bits::scb::system_reset);
    let _ = no_bits::NVIC_PRIO_BITS; // error: NVIC_PRIO_BITS
    let _ = no_bits::nvic::set_priority; // error: set_priority

    let _ = (riscv::TIMER.count(), riscv::Interrupt::Last.number());
    let _ = riscv::nvic::disable; // error: nvic
    let _ = riscv::NVIC_PRIO_BITS; // error: NVIC_PRIO_BITS

    let _ = (no_cpu::TIMER.count(), no_cpu::Interrupt::Last.number());
    let _ = no_cpu::scb::system_reset; // error: scb
}
