// Runs a user's JavaScript function as a program of the protocol in docs/plugins.md.
// The first argument is JSON from `ProgramAdapter`, which says how to call the function. The
// other two are the descriptors of the protocol's pipes, so the standard streams are the user's.

import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const [about, requests, replies] = process.argv.splice(2).map((word) => JSON.parse(word));
const { file, attribute, deck, takes, holeCards, handsPerCall } = about;
const FIRST_CHARACTER = 48;
const [MANY_HANDS, VERY_MANY_HANDS] = [200, 65536];

const reply = (line) => writeFileSync(replies, `${line}\n`);

// On the command line, this flag would be in `process.execArgv`, which `new Worker` refuses.
setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

/** The arguments that one hand becomes. A hand's hole cards come after its board. */
const argumentsFor = {
  list: (cards) => [cards],
  arguments: (cards) => cards,
  text: (cards) => [cards.join(" ")],
  "hole-board": (cards) => [cards.slice(-holeCards), cards.slice(0, -holeCards)],
}[takes];

/** The exported function. A CommonJS module's exports may be only under `default`. */
async function load() {
  const module = await import(pathToFileURL(file));
  const path = attribute.split(".");
  const name = path.pop();
  for (const exports of [module.default, module]) {
    const owner = path.reduce((outer, inner) => outer?.[inner], exports);
    if (typeof owner?.[name] === "function") return owner[name].bind(owner);
    const method = owner?.prototype?.[name];
    if (typeof method === "function") return method.bind(new owner());
  }
  if (module.default?.name === attribute && attribute) return module.default;

  const exported = { ...module, ...(typeof module.default === "object" ? module.default : {}) };
  const names = Object.keys(exported).filter((key) => typeof exported[key] === "function");
  const problem = attribute
    ? `${basename(file)} exports no function ${attribute}`
    : `name a function, as ${basename(file)}:FUNCTION`;
  throw names.length
    ? `${problem}. It has ${names.slice(0, 20).join(", ")}`
    : `${problem}. It exports none: use \`export\`, or \`module.exports = { ${name || "score"} }\``;
}

/** The timed loop. Spreading the arguments would cost more than the call that a user writes. */
function loopFor(evaluate, count) {
  const list = Array.from({ length: count }, (_, n) => `inputs[${count} * call + ${n}]`);
  // An object may do its work only in `valueOf`, so that is on the clock too.
  const loop = `for (let call = 0; call < values.length; call++) {
    const value = evaluate(${list});
    values[call] = typeof value === "object" ? value?.valueOf?.() : value;
  }`;
  return new Function("evaluate", `return (inputs, values) => { ${loop} };`)(evaluate);
}

/** A value as JSON. What cannot be put in order is left for the testbed to explain. */
function asJson(given) {
  const value = given?.valueOf?.();
  if (typeof value === "bigint" || typeof value === "number") return String(value);
  if (Array.isArray(value) && value.every(Number.isFinite)) return JSON.stringify(value); // quickly
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, asJson)}]`;
  if (value instanceof Promise) throw "a Promise for a value (the function must not be async)";
  if (typeof given !== "object" || given === null || typeof value === "string") {
    return JSON.stringify(value) ?? "null";
  }
  return JSON.stringify(Object.fromEntries(Object.keys(given).map((key) => [key, null])));
}

/** The error on one line, with the innermost place that is neither Node's code nor the testbed's. */
function described(error) {
  const others = ["node:", import.meta.url, "watching.cjs"];
  const isUsers = (line) => !others.some((name) => line.includes(name));
  const stack = String(error?.stack).split("\n").filter(isUsers).join("\n");
  const [, where, line] = /([^\s/(]+):(\d+)(:\d+\)?)?$/m.exec(stack) ?? [];
  const place = where ? ` (${where}, line ${line})` : "";
  return `${String(error).replace(/\s+/g, " ")}${place}`;
}

async function serve() {
  const evaluate = await load();
  let inputs = [];
  let values = [];
  let loop;

  function store(size, characters) {
    const hands = characters.length / size;
    const blank = deck.slice(0, size);
    inputs = [];
    for (let start = 0; start < characters.length; start += size) {
      const cards = blank.slice(); // laid out in memory as an array literal is
      for (let n = 0; n < size; n++) {
        cards[n] = deck[characters.charCodeAt(start + n) - FIRST_CHARACTER];
      }
      for (const argument of argumentsFor(cards)) inputs.push(argument);
    }
    values = new Array(hands / handsPerCall).fill(0);
    loop ??= loopFor(evaluate, inputs.length / values.length);
    // Our hands must not give the collector work on the clock. It copies a new object twice, and
    // very many would soon set off a full collection.
    if (hands > VERY_MANY_HANDS) collectGarbage();
    else if (hands > MANY_HANDS) for (const _ of [1, 2]) collectGarbage({ type: "minor" });
  }

  reply(`testbed 1 Node.js ${process.versions.node}`);
  const input = new Socket({ fd: requests, readable: true, writable: false });
  for await (const line of createInterface({ input })) {
    const [request, size, characters] = line.split(" ");
    if (request === "hands") store(Number(size), characters);
    if (request === "run") loop(inputs, values);
    reply(request === "values" ? `values ${asJson(values)}` : "ok");
  }
}

try {
  await serve();
} catch (error) {
  reply(`error ${described(error)}`);
}
process.exit(0); // the user's code may have left a timer running
