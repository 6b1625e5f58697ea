//! Holds each access to a model of the hardware that knows nothing of views, and the mock to both.

mod offered;

use offered::{NotOffered, Try};
use pac::mock::Chip;
use pac::register::{Value, Word};
use pac::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Modify,
    Write,
    Clear,
}

/// `listed` has the bits of the register's own fields, and `shift` is its place in the word.
fn holds<T: Value>(
    method: Method,
    call: &dyn Fn() -> bool,
    whole: Reg<T>,
    shift: u32,
    listed: u64,
    kinds: [u64; 7],
) -> bool {
    let [settings, one_clears, zero_clears, triggers, read_clears, as_read, _] = kinds;
    let mut is_offered = false;
    for before in [0xFFFF_FFFF, 0x9A5C_63E7, 0x65A3_9C18] {
        let chip = Chip::new();
        chip.set(whole, |_| T::from_word(Word::truncate(before)));
        is_offered = call();
        let mut state = before;
        let context = format!("{method:?} with {kinds:X?} from {before:#X}:\n{}", chip.trace());
        for access in chip.trace() {
            let (covered, bits) =
                ((u64::MAX >> (64 - access.width())) << shift, access.bits() << shift);
            if access.is_write() {
                assert_eq!(bits & triggers, 0, "a trigger was set off: {context}");
                assert_eq!(bits & as_read, before & as_read & covered, "not as read: {context}");
                state = (state & !(settings & covered)) | (bits & settings);
                state &= !(bits & one_clears) & !(!bits & covered & zero_clears);
            } else {
                state &= !(read_clears & covered);
            }
        }
        let flags = one_clears | zero_clears;
        let (expected, free) = match method {
            Method::Modify => (before, 0),
            Method::Write => (before, settings),
            Method::Clear if is_offered => (before & !(flags & listed), 0),
            Method::Clear => (before, 0),
        };
        assert_eq!(state & !free, expected & !free, "{context}");
        let on_mock: u64 = chip.get(whole).to_word().into();
        // A register without fields is a view in which all its bits store.
        let compared = settings | flags | if listed == 0 { 0 } else { read_clears };
        assert_eq!((on_mock ^ state) & compared, 0, "the mock: {context}");
    }
    is_offered
}

fn main() {
    let mut offered = [0; 3];
    macro_rules! check {
        ($register:expr, $($facts:expr),*) => {
            offered[0] += u32::from(holds(Method::Modify, &|| Try($register).modify(), $($facts),*));
            offered[1] += u32::from(holds(Method::Write, &|| Try($register).write(), $($facts),*));
            offered[2] += u32::from(holds(Method::Clear, &|| Try($register).clear_all(), $($facts),*));
        };
    }
    include!("calls.rs");
    println!("{offered:?}");
}
