// Prints the nanoseconds that `score` takes for a hand. The argument is how many to deal.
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

function timeFor(seconds) {
  const start = performance.now();
  let [count, sum] = [0, 0];
  for (; performance.now() - start < 1000 * seconds; count += hands.length) sum += pass();
  return [(1e6 * (performance.now() - start)) / count, sum];
}

timeFor(1);
console.log(timeFor(2).join(" "));
