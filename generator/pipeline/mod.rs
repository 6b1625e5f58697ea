//! The order of the stages.

mod built_in;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod generate;
pub mod load;
#[cfg(test)]
mod tests;
pub mod warnings;
