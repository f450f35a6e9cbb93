//! Looks a hand up by its faces. The scaffold's evaluator fills the table, and scores the flushes.

#[path = "scaffold.rs"]
mod scaffold;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Different sets of seven faces have different sums of these.
const KEYS: [usize; 13] = [
    0, 1, 5, 22, 98, 453, 2031, 8698, 22854, 83661, 262349, 636345, 1479181,
];
const SIZE: usize = 4 * KEYS[12] + 3 * KEYS[11] + 1;
const EMPTY: AtomicU32 = AtomicU32::new(0);
static TABLE: [AtomicU32; SIZE] = [EMPTY; SIZE];

#[inline]
pub fn score(cards: &[u8]) -> u32 {
    let mut key = 0;
    let mut suits = 0x3333; // a digit for each suit, which five cards bring to 8
    for card in cards {
        key += KEYS[usize::from(card % 13)];
        suits += 1 << (card / 13 * 4);
    }
    if suits & 0x8888 != 0 {
        return scaffold::score(cards);
    }
    if TABLE[key].load(Relaxed) == 0 {
        TABLE[key].store(scaffold::score(cards), Relaxed);
    }
    TABLE[key].load(Relaxed)
}
