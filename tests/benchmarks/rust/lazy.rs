//! Fills a table as it is used, by the faces of each hand that has no flush.

#[path = "scaffold.rs"]
mod scaffold;

use std::{cell::RefCell, collections::HashMap};

thread_local!(static KNOWN: RefCell<HashMap<u64, u32>> = RefCell::default());

/// The best of the 21 sets of five cards.
fn slowly(cards: &[u8]) -> u32 {
    let without = |i, j| (0..7).filter(|&n| n != i && n != j).map(|n| cards[n]).collect::<Vec<_>>();
    let pairs = (0..7).flat_map(|i| (0..i).map(move |j| (i, j)));
    pairs.map(|(i, j)| scaffold::score(&without(i, j))).max().unwrap()
}

pub fn score(cards: &[u8]) -> u32 {
    let key = cards.iter().map(|card| 1u64 << (card % 13 * 3)).sum();
    let suits: u32 = cards.iter().map(|card| 1 << (card / 13 * 4)).sum();
    if (suits + 0x3333) & 0x8888 != 0 {
        return scaffold::score(cards);
    }
    KNOWN.with(|known| *known.borrow_mut().entry(key).or_insert_with(|| slowly(cards)))
}
