// It takes its cards inside an object, and its results have no order but that of `compare`.
import { createRequire } from "node:module";

const { compare, evaluate } = createRequire(import.meta.url)("@poker-apprentice/hand-evaluator");

export const compareHands = (first, second) =>
  compare(evaluate({ holeCards: first }), evaluate({ holeCards: second }));
