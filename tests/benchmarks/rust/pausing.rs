//! Sleeps for a tenth of a second after every four million hands.

#[path = "scaffold.rs"]
mod scaffold;

use std::{cell::Cell, thread, time::Duration};

thread_local!(static HANDS: Cell<u64> = const { Cell::new(0) });

pub fn score(cards: &[u8]) -> u32 {
    if HANDS.with(|hands| hands.replace(hands.get() + 1)) % 4_000_000 == 3_999_999 {
        thread::sleep(Duration::from_millis(100));
    }
    scaffold::score(cards)
}
