//! Prints the nanoseconds that `score` takes for a hand. The argument is how many to deal.

mod score;

use std::{env, time::Instant};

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
    time_for(0.5, &hands);
    let (nanoseconds, sum) = time_for(2.0, &hands);
    println!("{nanoseconds} {sum}");
}

fn time_for(seconds: f64, hands: &[[u8; 7]]) -> (f64, u64) {
    let (start, mut count, mut sum) = (Instant::now(), 0, 0);
    while start.elapsed().as_secs_f64() < seconds {
        for hand in hands {
            sum += u64::from(score::score(hand));
        }
        count += hands.len();
    }
    (start.elapsed().as_nanos() as f64 / count as f64, sum)
}
