//! What the model promises of a settled device, as a check for tests and the fuzzer.

use foldhash::HashSet;

use crate::base::number::low_bits;
use crate::model::{Device, Field, Usage};

pub fn assert_promises(device: &Device) {
    for located in device.registers() {
        let (register, path) = (located.register, located.path());
        assert!(matches!(register.size, 8 | 16 | 32 | 64), "the size of {path}");
        assert!(located.address.is_multiple_of((register.size / 8).into()), "{path} is misaligned");
        if let Some(reset) = register.reset {
            assert_eq!((reset.value | reset.mask) & !register.mask(), 0, "the reset of {path}");
        }
        for field in register.fields.iter() {
            assert!(field.width > 0 && field.offset + field.width <= register.size, "{path}");
            assert!(register.access.readable() || !field.access.readable(), "reading {path}");
            assert!(register.access.writable() || !field.access.writable(), "writing {path}");
            assert_values_fit(field, &path);
        }
    }
    assert!(device.interrupts.is_sorted_by(|a, b| a.number < b.number), "interrupt numbers");
    let mut names = HashSet::default();
    assert!(device.interrupts.iter().all(|irq| names.insert(&irq.info.name)), "interrupt names");
}

fn assert_values_fit(field: &Field, path: &str) {
    let mask = low_bits(field.width);
    assert!(field.write_range.is_none_or(|(least, most)| least <= most && most <= mask), "{path}");
    for excluded in [Usage::Read, Usage::Write] {
        assert!(field.enums.iter().filter(|set| set.usage != excluded).count() <= 1, "{path}");
    }
    for set in &field.enums {
        let mut seen = HashSet::default();
        for value in &set.values {
            assert!(value.value | value.dont_care <= mask, "a value in {path} is too wide");
            assert!(seen.insert((value.value, value.dont_care)), "a value in {path} is repeated");
        }
    }
}
