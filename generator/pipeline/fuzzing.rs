//! The entry of the fuzz target in fuzz/, which needs the private stages.

use crate::base::source::Source;
use crate::input::svd;
use crate::passes::{fix, settle};

/// Ends the SVD or pack in a fuzzer's input. What follows it is a fix file.
const SEPARATOR: &[u8] = b"\n#fix\n";

/// Reads, resolves, fixes and settles, and says whether that gave a device. Any error is a fine
/// outcome; a panic is not, and nor is a device that breaks the model's promises.
pub fn exercise(input: &[u8]) -> bool {
    let end = input.windows(SEPARATOR.len()).position(|bytes| bytes == SEPARATOR);
    let (file, fixes) = input.split_at(end.unwrap_or(input.len()));
    let (fixes, mut findings) = (Source::new("fixes", String::from_utf8_lossy(fixes)), Vec::new());
    let fixed = svd::load_bytes(file, &mut findings).and_then(|mut device| {
        fix::apply(&mut device, [Ok(fixes)], &mut findings).map(|()| device)
    });
    match fixed {
        Ok(mut device) => {
            settle::settle(&mut device, &mut findings).ok();
            settle::assert_promises(&device);
            true
        }
        Err(error) => {
            assert!(!error.to_string().is_empty());
            false
        }
    }
}

#[cfg(test)]
mod tests {
    use super::exercise;

    #[test]
    fn each_seed_gives_a_device_and_no_part_of_one_panics() {
        let seeds = pacsmith_test_support::tree(&pacsmith_test_support::root().join("fuzz/seeds"));
        assert!(!seeds.is_empty());
        for (name, bytes) in seeds {
            assert!(exercise(&bytes), "{name}");
            for end in (0..bytes.len()).step_by(7) {
                exercise(&bytes[..end]);
            }
        }
    }
}
