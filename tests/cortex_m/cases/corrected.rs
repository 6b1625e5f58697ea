use pac::mock::{Access, Chip};
use pac::{NVIC, SCB, scb};

fn main() {
    let chip = Chip::new();
    NVIC.iser0().write(|r| r.with_setena(0x8000_0008));
    NVIC.icer0().write(|r| r.with_clrena(8));
    NVIC.nvic_ispr1().write(|r| r.with_setpend(0x100));
    NVIC.ip5().write(|r| r.with_pri(0xA0));
    let expected = [
        Access::write_at(0xE000_E100, 0x8000_0008u32),
        Access::write_at(0xE000_E180, 8u32),
        Access::write_at(0xE000_E204, 0x100u32),
        Access::write_at(0xE000_E405, 0xA0u8),
    ];
    assert_eq!(chip.trace(), expected);

    // SAFETY: there is no critical section.
    unsafe { scb::set_priority_grouping(scb::PriorityGrouping::Preempt2Sub2) };
    assert_eq!(SCB.aircr().read().prigroup(), 5);
}
