// Looks a hand up by its faces. ../rust/plain.rs explains the tables.
const scaffold = require("./scaffold.js");

const FACES = "23456789TJQKA";
const keys = new Int32Array(128); // by the letter of a face or a suit
[...FACES].forEach((c, face) => (keys[c.charCodeAt()] = face < 6 ? 5 ** face : 5 ** (face - 6) << 14));
[..."cdhs"].forEach((c, suit) => (keys[c.charCodeAt()] = 1 << (4 * suit)));
const rows = new Uint16Array(5 ** 6);
const columns = new Uint16Array(5 ** 7);
const values = [0];

function fill(cards, key, lowest) {
  if (cards.length === 7) {
    rows[key & 0x3fff] ||= values.length;
    columns[key >> 14] = values.length - rows[key & 0x3fff];
    values.push(scaffold.score(cards));
    return;
  }
  for (let face = 12; face >= lowest; face--) {
    if (cards.at(-4)?.[0] === FACES[face]) continue;
    const card = FACES[face] + "cdhs"[cards.length % 4];
    fill([...cards, card], key + keys[card.charCodeAt(0)], face);
  }
}
fill([], 0, 0);

exports.score = (cards) => {
  let key = 0;
  let suits = 0x3333;
  for (const card of cards) {
    key += keys[card.charCodeAt(0)];
    suits += keys[card.charCodeAt(1)];
  }
  return suits & 0x8888 ? scaffold.score(cards) : values[rows[key & 0x3fff] + columns[key >> 14]];
};
