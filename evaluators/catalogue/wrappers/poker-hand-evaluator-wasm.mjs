// Its WebAssembly loads in the background, and must be ready before the first call.
import evaluator from "poker-hand-evaluator-wasm";

await evaluator.ready();

export const evaluate = evaluator.evaluate;
