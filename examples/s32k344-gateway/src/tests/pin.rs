use pac::mock::Chip;

use super::{assert_writes, word, writes};
use crate::pin::Pin;

#[test]
fn an_input_is_chosen_at_its_peripheral_and_an_output_at_its_pad() {
    let chip = Chip::strict();
    Pin::find("PTA6", "CAN_0", "RX").connect().unwrap();
    Pin::find("PTA7", "CAN_0", "TX").connect().unwrap();
    Pin::find("PTA16", "LPUART_6", "TX_O").connect().unwrap();
    let input = [(0x4029_0258, 1 << 19), (0x4029_0A40, 2)];
    let outputs = [(0x4029_025C, 0x20_0004), (0x4029_0280, 0x20_0005)];
    assert_writes(&writes(&chip), &[input.map(word), outputs.map(word)].concat());
}
