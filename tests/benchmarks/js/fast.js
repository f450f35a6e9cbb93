// Looks a hand up by its faces. The scaffold's evaluator fills the table, and scores the flushes.
const scaffold = require("./scaffold.js");

// Different sets of seven faces have different sums of these.
const KEYS = [0, 1, 5, 22, 98, 453, 2031, 8698, 22854, 83661, 262349, 636345, 1479181];
const table = new Int32Array(4 * KEYS[12] + 3 * KEYS[11] + 1);
const byLetter = new Int32Array(128);
KEYS.forEach((key, face) => (byLetter["23456789TJQKA".charCodeAt(face)] = key));
[..."cdhs"].forEach((letter, suit) => (byLetter[letter.charCodeAt(0)] = 1 << (4 * suit)));

function fill(cards, key, face) {
  if (cards.length === 7) table[key] = scaffold.score(cards);
  else if (face < 13) {
    for (let copies = 0; copies <= 4 && cards.length <= 7; copies++) {
      fill(cards, key + copies * KEYS[face], face + 1);
      cards = [...cards, "23456789TJQKA"[face] + "cdhs"[cards.length % 4]];
    }
  }
}
fill([], 0, 0);

exports.score = (cards) => {
  let key = 0;
  let suits = 0x3333; // a digit for each suit, which five cards bring to 8
  for (const card of cards) {
    key += byLetter[card.charCodeAt(0)];
    suits += byLetter[card.charCodeAt(1)];
  }
  return suits & 0x8888 ? scaffold.score(cards) : table[key];
};
