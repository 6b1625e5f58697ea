//! Calls a method if the register offers it, and says whether it did.

use pac::register::{CanModify, CanWrite, HasFlags, HasReset, Value};
use pac::{Flags, Reg};

pub struct Try<T>(pub Reg<T>);

impl<T: Value<Access: CanModify>> Try<T> {
    pub fn modify(self) -> bool {
        self.0.modify(|r| r);
        true
    }
}

impl<T: HasReset<Access: CanWrite>> Try<T> {
    pub fn write(self) -> bool {
        self.0.write(|r| r);
        true
    }
}

impl<T: HasFlags> Try<T> {
    pub fn clear_all(self) -> bool {
        self.0.clear(Flags::ALL);
        true
    }
}

/// Rust takes these where a type lacks the method of its own.
pub trait NotOffered: Sized {
    fn modify(self) -> bool {
        false
    }

    fn write(self) -> bool {
        false
    }

    fn clear_all(self) -> bool {
        false
    }
}

impl<T> NotOffered for Try<T> {}
