use pac::MC_RGM;
use pac::mock::Chip;

use super::{assert_writes, preset, word, writes};
use crate::reset;

#[test]
fn the_count_is_cleared_by_a_write_that_keeps_the_threshold() {
    let chip = Chip::strict();
    preset(&chip, MC_RGM.fret(), 11);
    reset::forget_earlier_resets();
    assert_writes(&writes(&chip), &[word((0x4028_C018, 11))]);
}
