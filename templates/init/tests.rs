//! Tests that run on the host, where the crate's mock stands in for the chip:
//!
//!     cargo test --lib --target "$(rustc --print host-tuple)"

use pac::mock::Chip;

#[test]
fn a_new_chip_has_seen_no_access() {
    let chip = Chip::new();
    assert!(chip.trace().is_empty());
}
