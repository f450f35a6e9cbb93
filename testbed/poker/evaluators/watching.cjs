// Node.js loads this first, to report the files that the user's code loads and opens.
// testbed/model/plugin_files.py reads the report, and says what the roles mean.

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { isMainThread } = require("node:worker_threads");

const REPORT = process.env.TESTBED_FILES_REPORT;
const { openSync, writeSync, closeSync, existsSync } = fs;
const reported = new Set();

function report(role, file) {
  const line = `${role} ${file}\n`;
  if (reported.has(line) || file === REPORT) return;
  reported.add(line);
  try {
    const descriptor = openSync(REPORT, "a");
    writeSync(descriptor, line);
    closeSync(descriptor);
  } catch {} // the cache has been deleted, and the tables with it
}

/** The first `name` that exists in the folder of `file`, or in one around that. */
function nearest(file, name) {
  const folder = path.dirname(file);
  if (existsSync(path.join(folder, name))) return path.join(folder, name);
  return folder === file ? undefined : nearest(folder, name);
}

/** The nearest package.json decides whether a module is CommonJS. */
function loaded(file) {
  for (const each of [file, nearest(file, "package.json")]) if (each) report("code", each);
}

/** Node knows a module by its real path. This reports the way there, which may hold links. */
function resolved(request, parent) {
  if (!parent || Module.isBuiltin?.(request)) return;
  if (request.startsWith(".")) {
    const named = path.resolve(path.dirname(parent), request);
    report("code", path.dirname(named));
    for (const each of [named, `${named}.js`]) {
      if (existsSync(each) && fs.lstatSync(each).isSymbolicLink()) report("code", each);
    }
  } else if (!path.isAbsolute(request)) {
    const name = request.split("/", request.startsWith("@") ? 2 : 1).join("/");
    const folder = nearest(parent, path.join("node_modules", name));
    if (folder) for (const each of [folder, path.join(folder, "package.json")]) report("code", each);
  }
}

const pathOf = (url) => (url?.startsWith("file:") ? fileURLToPath(url) : undefined);

// Hooks for ECMAScript modules.
exports.resolve = (request, context, next) => {
  resolved(request, pathOf(context.parentURL));
  return next(request, context);
};
exports.load = (url, context, next) => {
  if (pathOf(url)) loaded(pathOf(url));
  return next(url, context);
};

/** Have `watch` see the arguments of each call of `owner[name]`. */
function before(owner, name, watch) {
  const original = owner[name];
  owner[name] = function (...given) {
    watch(...given);
    return original.apply(this, given);
  };
}

function opened(given, writes) {
  if (typeof given !== "string" && !(given instanceof URL)) return;
  const file = path.resolve(pathOf(String(given)) ?? String(given));
  // WebAssembly is code, and what an installed package reads of its own is part of the package.
  const isCode = file.endsWith(".wasm") || file.split(path.sep).includes("node_modules");
  report(writes ? "written" : isCode ? "code" : "opened", file);
}

before(Module.prototype, "load", loaded);
before(Module, "_resolveFilename", (request, parent) => resolved(request, parent?.filename));
for (const [owner, ending] of [[fs, "Sync"], [fs, ""], [fs.promises, ""]]) {
  const writes = (flags) => typeof flags === "string" && /[wa]/.test(flags);
  const isWriting = (flags) => (Number.isInteger(flags) ? flags & fs.constants.O_WRONLY : writes(flags));
  before(owner, `readFile${ending}`, (file) => opened(file, false));
  before(owner, `open${ending}`, (file, flags) => opened(file, isWriting(flags)));
  before(owner, `writeFile${ending}`, (file) => opened(file, true));
  before(owner, `rename${ending}`, (_, file) => opened(file, true));
}
Module.syncBuiltinESMExports();

// `register` runs the hooks in a thread of their own. Node 22.15 replaced it.
if (Module.registerHooks) Module.registerHooks(exports);
else if (isMainThread) Module.register?.(pathToFileURL(__filename));
