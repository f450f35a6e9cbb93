// Sleeps for a tenth of a second after every 250,000 hands.
const scaffold = require("./scaffold.js");

const never = new Int32Array(new SharedArrayBuffer(4));
let hands = 0;

exports.score = (cards) => {
  if (++hands % 250_000 === 0) Atomics.wait(never, 0, 0, 100);
  return scaffold.score(cards);
};
