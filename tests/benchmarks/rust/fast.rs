//! Looks a hand up by its faces. The scaffold's evaluator fills the table, and scores the flushes.

#[path = "scaffold.rs"]
mod scaffold;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::Once;

/// Different sets of seven faces have different sums of these.
const KEYS: [usize; 13] = [
    0, 1, 5, 22, 98, 453, 2031, 8698, 22854, 83661, 262349, 636345, 1479181,
];
const SIZE: usize = 4 * KEYS[12] + 3 * KEYS[11] + 1;
const EMPTY: AtomicU32 = AtomicU32::new(0);
static TABLE: [AtomicU32; SIZE] = [EMPTY; SIZE];
static FILLED: Once = Once::new();

fn fill(cards: &mut [u8; 7], count: usize, mut key: usize, face: usize) {
    if count == 7 {
        TABLE[key].store(scaffold::score(cards), Relaxed);
    } else if face < 13 {
        fill(cards, count, key, face + 1);
        for i in count..7.min(count + 4) {
            cards[i] = (13 * (i % 4) + face) as u8;
            key += KEYS[face];
            fill(cards, i + 1, key, face + 1);
        }
    }
}

#[inline]
pub fn score(cards: &[u8]) -> u32 {
    FILLED.call_once(|| fill(&mut [0; 7], 0, 0, 0));
    let mut key = 0;
    let mut suits = 0x3333; // a digit for each suit, which five cards bring to 8
    for card in cards {
        key += KEYS[usize::from(card % 13)];
        suits += 1 << (card / 13 * 4);
    }
    if suits & 0x8888 != 0 {
        return scaffold::score(cards);
    }
    TABLE[key].load(Relaxed)
}
