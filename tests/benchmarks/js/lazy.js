// Fills a table as it is used, by the faces of each hand that has no flush.
const slow = require("./slow.js");

const FACES = "23456789TJQKA";
const known = new Map();

exports.score = (cards) => {
  let key = 0;
  let suits = 0x3333;
  for (const card of cards) {
    key += 5 ** FACES.indexOf(card[0]);
    suits += 1 << (4 * "cdhs".indexOf(card[1]));
  }
  if (suits & 0x8888) return slow.score(cards);
  if (!known.has(key)) known.set(key, slow.score(cards));
  return known.get(key);
};
