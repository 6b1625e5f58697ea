//! Feeds an SVD or a pack, and a fix file, through reading, resolving, fixing and settling.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    pacsmith::fuzzing::exercise(input);
});
