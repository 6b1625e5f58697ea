//! Uses a register in each way that it offers.
//!
//! rustc compiles each of these functions once for every type of register, which is much of the
//! time that `verify` takes. So they are few, and leave all else to `Visit`.

use std::any::type_name;

use pac::register::{CanModify, CanRead, CanWrite, HasFlags, HasReset, Value, Word};
use pac::{Flags, Reg};

use crate::answers::{returns, unless_refused};
use crate::bus::{self, load_gives};
use crate::fields::spellings;
use crate::routes::{PATTERN, Visit};

const ZEROS_AND_ONES: &[u64] = &[0, u64::MAX];

pub fn read_only<T: Value<Access: CanRead>>(register: Reg<T>, at: &mut Visit) -> Reg<T> {
    at.begin(register.as_ptr() as usize, size_of::<T::Bits>(), type_name::<T>());
    at.was_read(register.read().to_word().into());
    register
}

pub fn write_only<T: Value<Access: CanWrite>>(register: Reg<T>, at: &mut Visit) -> Reg<T> {
    at.begin(register.as_ptr() as usize, size_of::<T::Bits>(), type_name::<T>());
    register.write_value(T::from_word(Word::truncate(PATTERN)));
    at.was_written();
    register
}

pub fn no_modify<T: Value<Access: CanRead + CanWrite>>(register: Reg<T>, at: &mut Visit) -> Reg<T> {
    write_only(register, at);
    at.was_read(register.read().to_word().into());
    register
}

pub fn read_write<T>(register: Reg<T>, at: &mut Visit) -> Reg<T>
where
    T: Value<Access: CanRead + CanWrite + CanModify>,
{
    at.begin(register.as_ptr() as usize, size_of::<T::Bits>(), type_name::<T>());
    at.was_read(register.read().to_word().into());
    register.write_value(T::from_word(Word::truncate(PATTERN)));
    at.was_written();
    for &word in ZEROS_AND_ONES {
        load_gives(word);
        register.modify(|it| it);
        at.has_stored("modify", "", 0);
    }
    register
}

pub fn write<T: HasReset<Access: CanWrite>>(register: Reg<T>, at: &mut Visit) -> Reg<T> {
    register.write(|it| it);
    at.register.written = at.watch("write").1;
    register
}

pub fn write_zeroed<T: Value<Access: CanWrite>>(register: Reg<T>, at: &mut Visit) -> Reg<T> {
    register.write_zeroed(|it| it);
    at.has_stored("write_zeroed", "", 0);
    register
}

pub fn clear<T: HasFlags>(register: Reg<T>, at: &mut Visit) -> Reg<T> {
    clear_each(at, &|mask| {
        register.clear(match mask {
            Cleared::All => Flags::<T>::ALL,
            Cleared::SetIn(word) => Flags::set_in(T::from_word(Word::truncate(word))),
            Cleared::Bits(mask) => Flags::from_bits(Word::truncate(mask)),
        });
        0
    });
    register
}

enum Cleared {
    All,
    SetIn(u64),
    Bits(u64),
}

/// Clears all the flags, and then each bit that the crate takes for one.
fn clear_each(at: &mut Visit, clear: &dyn Fn(Cleared) -> u64) {
    for &word in ZEROS_AND_ONES {
        load_gives(word);
        clear(Cleared::All);
        at.has_stored("clear", "ALL", 0);
        if !at.register.is_first_of_type {
            return;
        }
        clear(Cleared::SetIn(word));
        at.has_stored("clear", "set_in", word);
        for mask in (0..at.register.bits).map(|bit| 1 << bit) {
            match unless_refused(&|| clear(Cleared::Bits(mask))) {
                Some(_) => at.has_stored("clear", "from_bits", mask),
                None => drop(at.watch("clear")),
            }
        }
    }
}

/// `set(value, member, index, bits)` calls a setter. Each of `named` has its name, its number among
/// the members, and the number of indexes to try.
pub struct Setters<T> {
    pub set: fn(T, usize, usize, u64) -> T,
    pub named: &'static [(&'static str, usize, usize)],
}

/// Names flags and triggers inside `modify`.
pub fn modify_named<T>(register: Reg<T>, at: &mut Visit, setters: Setters<T>) -> Reg<T>
where
    T: Value<Access: CanModify>,
{
    name_each(at, "modify", setters.named, &|member, index, value| {
        register.modify(|it| (setters.set)(it, member, index, value));
    });
    register
}

/// Names them in a value that was read, and stores that.
pub fn rewrite_named<T>(register: Reg<T>, at: &mut Visit, setters: Setters<T>) -> Reg<T>
where
    T: Value<Access: CanRead + CanWrite>,
{
    name_each(at, "rewrite", setters.named, &|member, index, value| {
        register.write_zeroed(|_| (setters.set)(register.read(), member, index, value));
    });
    register
}

fn name_each(
    at: &mut Visit,
    method: &str,
    named: &[(&str, usize, usize)],
    store: &dyn Fn(usize, usize, u64),
) {
    let no_setter = ("", usize::MAX, 0);
    let all = named.iter().chain([&no_setter]).filter(|_| at.register.is_first_of_type);
    for (name, member, indexes) in Vec::from_iter(all.copied()) {
        for (name, index) in spellings(name, indexes) {
            for (word, value) in [(0, 0), (0, u64::MAX), (u64::MAX, 0), (u64::MAX, u64::MAX)] {
                load_gives(word);
                // An index that does not exist panics, which is judged with the fields.
                if returns(&mut || store(member, index, value)) {
                    at.has_stored(method, &name, value);
                }
                bus::take();
            }
        }
    }
}
