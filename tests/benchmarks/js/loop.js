// For each line of input, runs for half a second, and prints the seconds and the hands.
// The argument is how many hands to deal.
const { score } = require("./xyz.js");

const deck = [..."23456789TJQKA"].flatMap((face) => [..."cdhs"].map((suit) => face + suit));
const hands = Array.from({ length: Number(process.argv[2]) }, () => {
  const hand = new Set();
  while (hand.size < 7) hand.add(deck[Math.floor(Math.random() * 52)]);
  return [...hand];
});

function pass() {
  let sum = 0;
  for (const hand of hands) sum += score(hand);
  return sum;
}

require("node:readline").createInterface({ input: process.stdin }).on("line", () => {
  const start = performance.now();
  let [count, sum] = [0, 0];
  for (; performance.now() - start < 500; count += hands.length) sum += pass();
  console.log(`${(performance.now() - start) / 1000} ${count} ${sum}`);
});
