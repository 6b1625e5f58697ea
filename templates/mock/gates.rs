//! The clock controller: after its two keys, the clocks of a partition are as they were asked for.

use super::map::Span;
use super::memory::Memory;

const KEY_REGISTER: usize = __KEY_REGISTER__;
const KEYS: [u64; 2] = __KEYS__;
/// Each word of gates, its status word, and the word that asks for its partition's update.
const WORDS: &[[usize; 3]] = &[
    // @WORDS@
];

/// Takes a write before the register does.
pub(super) fn follow(memory: &mut Memory, span: Span, bits: u64) {
    let word = Span::at::<u32>;
    if span != word(KEY_REGISTER) || [memory.peek(span), bits] != KEYS {
        return;
    }
    for &[enable, status, update] in WORDS {
        if memory.peek(word(update)) & 1 != 0 {
            let wanted = memory.peek(word(enable));
            memory.poke(word(status), wanted);
        }
    }
    WORDS.iter().for_each(|&[.., update]| memory.poke(word(update), 0));
}
