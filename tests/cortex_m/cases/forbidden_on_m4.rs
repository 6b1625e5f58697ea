pub fn on_m4() {
    let _ = Priority::new::<15>();
    let _ = scb::PriorityGrouping::Preempt5Sub0; // error: Preempt5Sub0
    let _ = pac::S32_NVIC.iser(0).read();
    pac::S32_NVIC.iser(0).modify(|r| r); // error: cannot be modified
    pac::S32_NVIC.icer(1).modify(|r| r); // error: cannot be modified
    pac::S32_NVIC.ispr(2).modify(|r| r); // error: cannot be modified
    pac::S32_NVIC.icpr(3).modify(|r| r); // error: cannot be modified
    pac::S32_NVIC.iabr(0).write_zeroed(|r| r); // error: read-only
}

pub fn grouping_outside_unsafe() {
    scb::set_priority_grouping(scb::PriorityGrouping::Preempt2Sub2); // error: unsafe
}
