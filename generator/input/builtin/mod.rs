//! The data that a family carries: its chips' wiring, and the registers of those that have no SVD.

mod registers;
mod schema;
mod wiring;

pub use registers::{bases, cpu, load};
pub use wiring::wiring;
