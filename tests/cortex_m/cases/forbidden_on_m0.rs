pub fn on_m0() {
    let _ = Priority::new::<4>(); // error: this chip has no priority
    let _ = Priority::from_parts; // error: from_parts
    let _ = nvic::is_active; // error: is_active
    let _ = scb::set_priority_grouping; // error: set_priority_grouping
    let _ = scb::priority_grouping; // error: priority_grouping
    let _: scb::PriorityGrouping; // error: PriorityGrouping
    let _ = scb::Exception::BusFault; // error: BusFault
    let _ = pac::S32_NVIC.iser(0).read();
    pac::S32_NVIC.iser(0).modify(|r| r); // error: cannot be modified
    pac::S32_NVIC.icer(0).modify(|r| r); // error: cannot be modified
    pac::S32_NVIC.ispr(0).modify(|r| r); // error: cannot be modified
    pac::S32_NVIC.icpr(0).modify(|r| r); // error: cannot be modified
}
