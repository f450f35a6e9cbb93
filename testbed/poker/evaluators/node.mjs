// Runs a user's JavaScript function as a program of the protocol in docs/plugins.md.
// The first argument is JSON from `ProgramAdapter`, which says how to call the function. The
// other two are the descriptors of the protocol's pipes, so the standard streams are the user's.

import { existsSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { Socket } from "node:net";
import { basename, dirname, isAbsolute } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const [about, requests, replies] = process.argv.splice(2).map((word) => JSON.parse(word));
const { takes, holeCards, handsPerCall, tableBoard, field } = about;
const namesWinners = tableBoard !== null;
const FIRST_CHARACTER = 48;
const [MANY_HANDS, VERY_MANY_HANDS] = [200, 65536];

const reply = (line) => writeFileSync(replies, `${line}\n`);

// On the command line, this flag would be in `process.execArgv`, which `new Worker` refuses.
setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
// Otherwise another thread, on the same core, would finish our collections while the clock runs.
setFlagsFromString("--no-concurrent-sweeping");

/** The arguments that one hand becomes. A hand's hole cards come after its board. */
const argumentsFor = {
  list: (cards) => [cards],
  arguments: (cards) => cards,
  text: (cards) => [cards.join(" ")],
  "hole-board": (cards) => [cards.slice(-holeCards), cards.slice(0, -holeCards)],
}[takes];

/** The arguments that a table becomes. Its empty seats have no cards. */
function argumentsForTable(row) {
  const cards = row.filter((card) => card !== undefined);
  const [board, holes] = [cards.splice(0, tableBoard), []];
  while (cards.length) holes.push(cards.splice(0, holeCards));
  if (takes === "hole-board") return [holes, board];
  return [holes.map((hole) => argumentsFor([...board, ...hole])[0])];
}

/** Lets `import` and `require` find npm packages for the user's folder, and load TypeScript. */
function registerHooks() {
  const { module, folder, packages, esbuild, makeCard } = about;
  if (isAbsolute(module) && !packages && !esbuild && !makeCard.includes(":")) return;
  if (!Module.register) throw "a package or TypeScript needs Node.js 18.19, 20.6 or later";
  const data = { caller: import.meta.url, folder, packages, esbuild };
  Module.register("./importing.mjs", import.meta.url, { data });
  if (esbuild) process.setSourceMapsEnabled(true);
  const resolve = Module._resolveFilename;
  Module._resolveFilename = function (request, parent, isMain, options) {
    const isUsers = !/^[./]/.test(request) && !parent?.filename?.includes("/node_modules/");
    const name = request.split("/", request.startsWith("@") ? 2 : 1).join("/");
    const isRequired = packages && isUsers && existsSync(`${packages}/${name}`);
    return resolve.call(this, request, parent, isMain, isRequired ? { paths: [dirname(packages)] } : options);
  };
}

/** A class is called with `new`. An older kind of class is a function whose objects have methods. */
function callable(found, owner) {
  const hasMethods = Object.getOwnPropertyNames(found.prototype ?? {}).length > 1;
  const isClass = hasMethods || /^class\b/.test(Function.prototype.toString.call(found));
  return isClass ? (...given) => new found(...given) : found.bind(owner);
}

/** The exported function. A CommonJS module's exports may be only under `default`. */
async function load(file, attribute) {
  const module = await import(isAbsolute(file) ? pathToFileURL(file) : file);
  const path = attribute.split(".");
  const name = path.pop();
  const main = module.default;
  // The one export of a module may go by its own name.
  for (const exports of [main, module, main?.default, { [main?.name || "default"]: main }]) {
    const owner = path.reduce((outer, inner) => outer?.[inner], exports);
    if (typeof owner?.[name] === "function") return callable(owner[name], owner);
    const method = owner?.prototype?.[name];
    if (typeof method === "function") return method.bind(new owner());
  }

  const exported = { ...module, ...(typeof main === "object" ? main : {}) };
  const names = Object.keys(exported).filter((key) => typeof exported[key] === "function");
  const shown = isAbsolute(file) ? basename(file) : file;
  const problem = attribute
    ? `${shown} exports no function ${attribute}`
    : `name a function, as ${shown}:FUNCTION`;
  throw names.length
    ? `${problem}. It has ${names.slice(0, 20).join(", ")}`
    : `${problem}. It exports none: use \`export\`, or \`module.exports = { ${name || "score"} }\``;
}

/** The function's own card for each card number. */
async function ownDeck() {
  if (!about.makeCard) return about.deck;
  const [, file, attribute] = /^(?:(.*):)?(.*)$/.exec(about.makeCard);
  const make = await load(file || about.module, attribute);
  return about.deck.map((card) => (Array.isArray(card) ? make(...card) : make(card)));
}

/** The keys of an object, and the getters that it inherits. */
function fieldsOf(object) {
  const inherited = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(object) ?? {});
  const isGetter = ([key, { get, value }]) => get || (/^get/.test(key) && value?.length === 0);
  const getters = Object.entries(inherited).filter(isGetter).map(([key]) => key);
  return [...Object.keys(object), ...getters].filter((key) => !key.startsWith("_"));
}

function missing(object, key) {
  const fields = typeof object === "object" && object ? fieldsOf(object) : [];
  throw `a result that has no ${key}${fields.length ? `, but has ${fields.slice(0, 20).join(", ")}` : ""}`;
}

/** The timed loop. Spreading the arguments would cost more than the call that a user writes. */
function loopFor(evaluate, count) {
  const list = Array.from({ length: count }, (_, n) => `inputs[${count} * call + ${n}]`);
  const steps = (field ? field.split(".") : []).map(
    (key) => `part = value?.["${key}"] ?? missing(value, "${key}");
      value = typeof part === "function" ? part.call(value) : part;`,
  );
  // An object may do its work only in `valueOf`, so that is on the clock too.
  const loop = `for (let call = 0; call < values.length; call++) {
    let value = evaluate(${list}), part;
    ${steps.join("\n")}
    values[call] = typeof value === "object" ? value?.valueOf?.() : value;
  }`;
  const make = new Function("evaluate", "missing", `return (inputs, values) => { ${loop} };`);
  return make(evaluate, missing);
}

/** A value as JSON. What cannot be put in order is left for the testbed to explain. */
function asJson(given) {
  const value = given?.valueOf?.();
  if (typeof value === "bigint" || typeof value === "number") return String(value);
  if (Array.isArray(value) && value.every(Number.isFinite)) return JSON.stringify(value); // quickly
  const isList = Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Set;
  if (isList) return `[${Array.from(value, asJson)}]`;
  if (value instanceof Promise) throw "a Promise for a value (the function must not be async)";
  if (typeof given !== "object" || given === null || typeof value === "string") {
    return JSON.stringify(value) ?? "null";
  }
  return JSON.stringify(Object.fromEntries(fieldsOf(given).map((key) => [key, null])));
}

/** The error on one line, with the innermost place that is neither Node's code nor the testbed's. */
function described(error) {
  const others = ["node:", import.meta.url, "watching.cjs", "importing.mjs"];
  const isUsers = (line) => !others.some((name) => line.includes(name));
  const stack = String(error?.stack).split("\n").filter(isUsers).join("\n");
  const [, where, line] = /([^\s/(]+):(\d+)(:\d+\)?)?$/m.exec(stack) ?? [];
  const place = where ? ` (${where}, line ${line})` : "";
  return `${String(error).replace(/\s+/g, " ")}${place}`;
}

async function serve() {
  registerHooks();
  const evaluate = await load(about.module, about.attribute);
  const deck = await ownDeck();
  const argumentsForRow = namesWinners ? argumentsForTable : argumentsFor;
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
      for (const argument of argumentsForRow(cards)) inputs.push(argument);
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
