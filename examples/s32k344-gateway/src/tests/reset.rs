use pac::MC_RGM;
use pac::mock::Chip;

use super::writes;
use crate::reset;

#[test]
fn the_count_is_cleared_by_a_write_that_keeps_the_threshold() {
    let chip = Chip::strict();
    chip.set(MC_RGM.fret(), |r| r.with_fret(11));
    reset::forget_earlier_resets();
    assert_eq!(writes(&chip), [(0x4028_C018, 11)]);
}
