//! For each line of input, runs for half a second, and prints the seconds and the hands.
//! The argument is how many hands to deal.

mod score;

use std::{env, io, time::Instant};

fn main() {
    let count: usize = env::args().nth(1).unwrap().parse().unwrap();
    let (mut deck, mut random): (Vec<u8>, u64) = ((0..52).collect(), 1);
    let mut hands = vec![[0; 7]; count];
    for hand in &mut hands {
        for i in 0..7 {
            random = random.wrapping_mul(6364136223846793005).wrapping_add(1);
            deck.swap(i, i + (random >> 33) as usize % (52 - i));
            hand[i] = deck[i];
        }
    }
    for _ in io::stdin().lines() {
        run(&hands);
    }
}

fn run(hands: &[[u8; 7]]) {
    let (start, mut count, mut sum) = (Instant::now(), 0, 0);
    while start.elapsed().as_secs_f64() < 0.5 {
        for hand in hands {
            sum += u64::from(score::score(hand));
        }
        count += hands.len();
    }
    println!("{} {count} {sum}", start.elapsed().as_secs_f64());
}
