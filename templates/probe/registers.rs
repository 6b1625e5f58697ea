//! Reaches each register, and watches where its methods load and store.

use pac::register::{CanModify, CanRead, CanWrite, HasFlags, HasReset, Value, Word};
use pac::{Flags, Reg};

use crate::{Seen, bus, calls, json};

/// No two of its bytes are alike, so a swapped or shifted access shows.
const PATTERN: u64 = 0x8C4A_E172_B3D5_9F61;

/// An accessor's name, and its index if it takes one.
pub type Step<'a> = (&'a str, usize);

pub struct Register {
    address: usize,
    bits: usize,
    type_id: &'static str,
    /// What `write` stores when nothing is changed.
    written: Option<u64>,
    fault: Option<String>,
}

pub fn base(constant: &str, address: *mut u8) {
    println!(r#"{{"base":{{"constant":{constant:?},"address":{}}}}}"#, address as usize);
}

/// Each line of `routes` is an expression such as `CAN0.mb(4).id()`.
pub fn visit(routes: &str) {
    bus::LOADED.set(PATTERN);
    // An accessor that panics leaves its register out of the output, which says enough.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    for route in routes.lines() {
        let steps: Vec<Step> = route.split('.').map(step).collect();
        bus::take();
        let Ok(register) = std::panic::catch_unwind(|| calls::reach(&steps)) else { continue };
        let Register { address, bits, type_id, written, fault } = register;
        let (address, written) = (Seen { value: address as u64, fault }, json(&written));
        println!(
            r#"{{"register":{{"route":{route:?},"address":{address},"bits":{bits},"type_id":{type_id:?},"written":{written}}}}}"#
        );
    }
    std::panic::set_hook(usual_hook);
}

fn step(call: &str) -> Step<'_> {
    let (name, index) = call.trim_end_matches(')').split_once('(').unwrap_or((call, ""));
    (name, index.parse().unwrap_or(0))
}

impl Register {
    pub fn of<T: Value>(register: Reg<T>) -> Self {
        let (address, bits) = (register.as_ptr() as usize, 8 * size_of::<T::Bits>());
        Self { address, bits, type_id: std::any::type_name::<T>(), written: None, fault: None }
    }

    pub fn read<T: Value<Access: CanRead>>(self, register: Reg<T>) -> Self {
        let value = register.read().to_word().into();
        self.watched("read").carried("read", Some(value))
    }

    pub fn write_value<T: Value<Access: CanWrite>>(self, register: Reg<T>) -> Self {
        register.write_value(T::from_word(Word::truncate(PATTERN)));
        let (this, stored) = self.stored("write_value");
        this.carried("write_value", stored)
    }

    pub fn modify<T: Value<Access: CanModify>>(self, register: Reg<T>) -> Self {
        register.modify(std::convert::identity);
        self.watched("modify")
    }

    pub fn write<T: HasReset<Access: CanWrite>>(self, register: Reg<T>) -> Self {
        register.write(std::convert::identity);
        let (this, written) = self.stored("write");
        Self { written, ..this }
    }

    pub fn clear<T: HasFlags>(self, register: Reg<T>) -> Self {
        register.clear(Flags::<T>::ALL);
        self.watched("clear")
    }

    fn watched(self, method: &str) -> Self {
        self.stored(method).0
    }

    /// Notes an access of `method` that went astray, and gives what it stored.
    fn stored(mut self, method: &str) -> (Self, Option<u64>) {
        let accesses = bus::take();
        let stray = accesses.iter().find(|it| (it.address, it.bits) != (self.address, self.bits));
        self.fault = self.fault.or_else(|| match stray {
            Some(it) => {
                Some(format!("`{method}` accesses {} bits at {:#010X}", it.bits, it.address))
            }
            None => accesses.is_empty().then(|| format!("`{method}` makes no access")),
        });
        (self, accesses.iter().rfind(|access| access.is_store).map(|access| access.value))
    }

    fn carried(mut self, method: &str, value: Option<u64>) -> Self {
        if value != Some(PATTERN & (u64::MAX >> (64 - self.bits))) {
            self.fault.get_or_insert(format!("`{method}` does not carry the bits unchanged"));
        }
        self
    }
}
