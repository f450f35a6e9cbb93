//! Looks a hand up by its faces. The scaffold's evaluator fills the table, and scores the flushes.
//!
//! A key counts each face in base 5. Its low 14 bits, for the six low faces, choose a row of
//! values. The rest choose a column, which is the same in every row that has those high faces.

#[path = "scaffold.rs"]
mod scaffold;

struct Tables {
    keys: [usize; 52],
    rows: Vec<u16>,
    columns: Vec<u16>,
    values: Vec<u32>,
}

impl Tables {
    fn new() -> Self {
        let key = |face| match face {
            0..=5 => 5usize.pow(face),
            _ => 5usize.pow(face - 6) << 14,
        };
        let mut tables = Tables {
            keys: std::array::from_fn(|card| key(card as u32 % 13)),
            rows: vec![0; 15_625],
            columns: vec![0; 78_125],
            values: vec![0], // so that no row starts at 0
        };
        tables.fill(&mut [0; 7], 0, 0, 0);
        tables
    }

    /// The hands of one row come together, because the high faces are tried first.
    fn fill(&mut self, cards: &mut [u8; 7], count: usize, key: usize, lowest: u8) {
        if count == 7 {
            let (row, next) = (&mut self.rows[key & 0x3fff], self.values.len() as u16);
            if *row == 0 {
                *row = next;
            }
            self.columns[key >> 14] = next - *row;
            return self.values.push(scaffold::score(cards));
        }
        for face in (lowest..13).rev() {
            if count < 4 || cards[count - 4] % 13 != face {
                cards[count] = 13 * (count as u8 % 4) + face; // never a flush
                self.fill(cards, count + 1, key + self.keys[usize::from(face)], face);
            }
        }
    }
}

thread_local!(static TABLES: Tables = Tables::new());

#[inline]
pub fn score(cards: &[u8]) -> u32 {
    TABLES.with(|tables| {
        let mut key = 0;
        let mut suits = 0x3333; // a digit for each suit, which five cards bring to 8
        for &card in cards {
            key += tables.keys[usize::from(card)];
            suits += 1 << (card / 13 * 4);
        }
        if suits & 0x8888 != 0 {
            return scaffold::score(cards);
        }
        tables.values[usize::from(tables.rows[key & 0x3fff] + tables.columns[key >> 14])]
    })
}
