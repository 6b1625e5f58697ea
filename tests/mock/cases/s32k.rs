//! The model of NXP's chips, with the profile's fixes, and of their cores.

use pac::mock::Chip;
use pac::nvic::{self, Priority};
use pac::{Interrupt, lpuart, port, scb};

#[test]
fn each_instance_has_its_own_reset_value() {
    let _chip = Chip::new();
    // PTA4 is a debug pin, and PTB4 is not.
    assert_eq!([pac::PORTA, pac::PORTB].map(|port| port.pcr(4).read().bits()), [0x703, 0]);
}

#[test]
fn flags_that_only_the_profile_knows_behave_as_flags() {
    let chip = Chip::new();
    chip.set(pac::PORTD.pcr(15), |r| r.with_isf(true));
    pac::PORTD.pcr(15).modify(|r| r.with_mux(port::Mux::Gpio));
    assert!(pac::PORTD.pcr(15).read().isf());
    let write = chip.trace().writes().to_string();
    assert_eq!(write, "write PORTD.PCR15 = 0x00000100 { MUX: Gpio }\n");

    chip.set(pac::LPUART1.stat(), |r| r.with_or(true).with_fe(true));
    pac::LPUART1.stat().clear(lpuart::Stat::OR);
    let stat = pac::LPUART1.stat().read();
    assert_eq!((stat.or(), stat.fe(), stat.tdre()), (false, true, true));

    // FTM's flags are cleared by a 0.
    chip.set(pac::FTM0.sc(), |r| r.with_tof(true).with_rf(true));
    pac::FTM0.sc().clear(pac::ftm::Sc::TOF);
    assert_eq!((pac::FTM0.sc().read().tof(), pac::FTM0.sc().read().rf()), (false, true));
}

#[test]
fn the_svds_own_nvic_registers_show_the_same_state() {
    let chip = Chip::new();
    unsafe { nvic::enable(Interrupt::LPIT0_Ch0) };
    assert_eq!(pac::S32_NVIC.icer(1).read().bits(), 1 << 16);
    pac::S32_NVIC.ip(48).write(|r| r.with_pri(0xAF));
    assert_eq!(nvic::priority(Interrupt::LPIT0_Ch0).bits(), 0xA0);
    assert_eq!(
        chip.trace().writes().to_string(),
        "write NVIC.ISER1 = 0x00010000 { LPIT0_Ch0: 1 }\nwrite NVIC.IP48 = 0xAF { LPIT0_Ch0: 10 }\n"
    );
}

#[test]
fn the_most_urgent_enabled_interrupt_is_next() {
    let (chip, [first, second]) = (Chip::new(), [Interrupt::DMA1, Interrupt::LPIT0_Ch0]);
    chip.raise(first);
    chip.raise(second);
    assert_eq!((chip.next_interrupt(), chip.trace().len()), (None, 0));
    unsafe { nvic::enable(second) };
    assert_eq!(chip.next_interrupt(), Some(second));
    unsafe { nvic::enable(first) };
    assert_eq!(chip.next_interrupt(), Some(first));
    unsafe { nvic::set_priority(first, Priority::new::<1>()) };
    assert_eq!(chip.take_interrupt(|it| assert!(nvic::is_active(it))), Some(second));
    assert!(!nvic::is_active(second) && !nvic::is_pending(second));
    assert_eq!(chip.next_interrupt(), Some(first));
}

#[test]
fn preemption_follows_the_grouping() {
    use scb::PriorityGrouping::{Preempt2Sub2, Preempt4Sub0};

    for (grouping, preempts) in [(Preempt4Sub0, true), (Preempt2Sub2, false)] {
        let chip = Chip::new();
        unsafe {
            scb::set_priority_grouping(grouping);
            nvic::set_priority(Interrupt::DMA0, Priority::new::<7>());
            nvic::set_priority(Interrupt::DMA1, Priority::new::<4>());
            nvic::enable(Interrupt::DMA0);
            nvic::enable(Interrupt::DMA1);
        }
        chip.raise(Interrupt::DMA0);
        let taken = chip.take_interrupt(|_| {
            chip.raise(Interrupt::DMA1);
            assert_eq!(chip.next_interrupt().is_some(), preempts);
        });
        assert_eq!((taken, chip.next_interrupt()), (Some(Interrupt::DMA0), Some(Interrupt::DMA1)));
    }
}

#[test]
fn only_a_reset_request_with_the_key_is_seen() {
    let chip = Chip::new();
    assert_eq!(chip.catch_reset(|| chip.write_at(0xE000_ED0C, 4u32)), Some(()));
    assert!(!chip.reset_requested());
    assert_eq!(chip.catch_reset(|| scb::system_reset()), None::<()>);
    assert!(chip.reset_requested());
}

#[test]
#[should_panic(expected = "the driver requested a system reset")]
fn a_reset_that_the_test_does_not_expect_fails_it() {
    let _chip = Chip::new();
    scb::system_reset();
}

#[test]
fn the_s32k118_has_a_mock_too() {
    use s32k118::{Interrupt, LPUART0, nvic};

    let chip = s32k118::mock::Chip::new();
    assert_eq!(LPUART0.stat().read().bits(), 0x00C0_0000);
    unsafe { nvic::enable(Interrupt::DMA2) };
    chip.raise(Interrupt::DMA2);
    assert_eq!(chip.take_interrupt(|_| {}), Some(Interrupt::DMA2));
}

#[test]
#[should_panic(expected = "cannot write 8 bits at 0xE000E401: this core takes only whole words")]
fn armv6_m_refuses_the_byte_store_of_nxps_routine() {
    s32k118::mock::Chip::new().write_at(0xE000_E401, 0x40u8);
}

#[test]
fn a_trace_names_and_decodes_the_view_that_was_used() {
    let chip = Chip::new();
    pac::CAN0.mb(1).cs().write(|r| r.with_code(1));
    // The payload words of all sizes of mailbox have one type.
    pac::CAN0.mb64(0).data(2).write(|r| r.with_byte_0(1));
    pac::DMA.tcd(0).citer_elinkyes().write(|r| r.with_linkch(1));
    let trace = chip.trace();
    assert_eq!(
        trace.to_string(),
        "write CAN0.MB1.CS = 0x01000000 { CODE: 1 }\n\
         write CAN0.MB16_0.DATA2/CAN0.MB32_0.DATA2/CAN0.MB64_0.DATA2 = 0x01000000 { BYTE_0: 1 }\n\
         write DMA.TCD0_CITER_ELINKYES = 0x0200 { LINKCH: 1 }\n"
    );
    assert_eq!(trace[0], trace[1]);
    assert_eq!(trace[0], pac::mock::Access::write_at(0x4002_4090, 0x0100_0000_u32));
}
