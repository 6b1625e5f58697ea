//! Judges the accesses that `modify`, `write` and `clear` make, by facts from outside the crate.

use pac::mock::{Access, Chip};
use pac::register::{CanModify, CanWrite, HasFlags, HasReset, Value, Word};
use pac::{Flags, Reg};

struct Facts {
    name: &'static str,
    address: usize,
    /// The flag under test.
    mask: u64,
    /// All of the register's flags of each kind.
    one_to_clear: u64,
    zero_to_clear: u64,
    /// The bits that hold configuration.
    settings: u64,
}

impl Facts {
    /// The flags that the one store among `accesses` clears, and the settings that it leaves.
    fn outcome(&self, accesses: &[Access]) -> (u64, u64) {
        let stores: Vec<_> = accesses.iter().filter(|access| access.is_write()).collect();
        assert!(stores.len() == 1 && stores[0].address() == self.address, "{}", self.name);
        let bits = stores[0].bits();
        (bits & self.one_to_clear | !bits & self.zero_to_clear, bits & self.settings)
    }
}

fn check<T>(register: Reg<T>, flag: Flags<T>, facts: Facts)
where
    T: HasFlags + HasReset,
    T::Access: CanModify + CanWrite,
{
    let Facts { name, mask, settings, .. } = facts;
    let flags = facts.one_to_clear | facts.zero_to_clear;
    // A write-0 flag that reads as 0 may be raised before the store, so it too must be spared.
    for pending in [flags, mask, 0] {
        for kept in [0, settings & 0x5555_5555, settings] {
            let chip = Chip::new();
            let prepare = || {
                chip.set(register, |_| T::from_word(Word::truncate(pending | kept)));
                chip.take_trace();
            };
            prepare();
            register.modify(|r| r);
            assert_eq!(facts.outcome(&chip.trace()), (0, kept), "modify, {name}");

            prepare();
            register.write(|r| r);
            assert_eq!(facts.outcome(&chip.trace()).0, 0, "write, {name}");

            prepare();
            register.clear(flag);
            assert_eq!(facts.outcome(&chip.trace()), (mask, kept), "clear, {name}");
            if settings == 0 && facts.zero_to_clear == 0 {
                assert_eq!(chip.trace().len(), 1, "clear is one store, {name}");
            } else {
                assert_eq!(chip.trace().len(), 2, "clear reads first, {name}");
            }
        }
    }
}

#[test]
fn every_flag_is_spared_by_modify_and_write_and_cleared_alone() {
    include!("every_flag.rs");
}

#[test]
fn wide_flags_take_a_mask() {
    let chip = Chip::new();
    pac::PORTC.isfr().clear(1 << 12);
    pac::CAN1.iflag1().clear(0x0000_8003);
    let expected = [(0x4004_B0A0, 0x1000_u32), (0x4002_5030, 0x8003)];
    assert_eq!(chip.trace(), expected.map(|(address, bits)| Access::write_at(address, bits)));
}

/// What `modify` stores in a register that reads as `bits`.
fn written_back<T: Value<Access: CanModify>>(register: Reg<T>, bits: u64) -> u64 {
    let chip = Chip::new();
    chip.set(register, |_| T::from_word(Word::truncate(bits)));
    register.modify(|r| r);
    chip.trace().writes()[0].bits()
}

#[test]
fn modify_repeats_no_request() {
    assert_eq!(written_back(pac::S32_SCB.icsr(), 0x9400_0000), 0);
    assert_eq!(written_back(pac::DMA.tcd(3).csr(), 0x0003), 0x0002);
    assert_eq!(written_back(pac::DMA.cr(), 0x0003_0080), 0x0080);
    assert_eq!(written_back(pac::LPIT0.setten(), 0xF), 0);
    assert_eq!(written_back(pac::ADC0.sc3(), 0x84), 0x04);
    assert_eq!(written_back(pac::CAN0.mcr(), 0x0200_000F), 0x0F);
    assert_eq!(written_back(pac::PDB0.sc(), 0xC1), 0xC0);
    assert_eq!(written_back(pac::LMEM.pcccr(), 0x8000_0001), 1);
}

#[test]
fn write_does_not_lift_the_timers_write_protection() {
    let chip = Chip::new();
    pac::FTM0.mode().write(|r| r.with_ftmen(true));
    assert_eq!(chip.trace(), [Access::write_at(0x4003_8054, 1_u32)]);
}

#[test]
fn only_naming_its_flag_launches_a_flash_command() {
    use pac::ftfc::Fstat;

    let (chip, fstat) = (Chip::new(), pac::FTFC.fstat());
    chip.set(fstat, |r| r.with_ccif(true).with_accerr(true));
    fstat.clear(Flags::set_in(fstat.read()));
    fstat.clear(Flags::ALL);
    fstat.clear(Fstat::CCIF);
    fstat.write(|r| r.with_ccif(true));
    assert_eq!(chip.trace().written(fstat), [0x20, 0x70, 0x80, 0x80].map(Fstat::from_bits));
}
