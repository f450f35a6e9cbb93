// Hooks for Node's `import`, which node.mjs registers for an npm package or for TypeScript.

import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

let caller, folder, packages, esbuild;

/** `caller` is node.mjs, which imports as if it were in `folder`. The last two may be null. */
export function initialize(given) {
  ({ caller, folder, packages, esbuild } = given);
}

const isTypeScript = (url) => /\.m?ts$/.test(url ?? "");
const inside = (place) => pathToFileURL(`${place}/`).href;

export async function resolve(request, context, next) {
  const parent = context.parentURL ?? "";
  if (request.startsWith(".") && isTypeScript(parent)) {
    // TypeScript leaves out a file's ending, or gives that of the compiled file.
    const stem = request.replace(/\.m?js$/, "");
    const names = [request, ...[".ts", ".mts", ".js", "/index.ts"].map((ending) => stem + ending)];
    const isFile = (url) => existsSync(url) && statSync(url).isFile();
    return next(names.find((name) => isFile(new URL(name, parent))) ?? request, context);
  }
  const isPackage = !/^([./#]|\w+:)/.test(request) && !isBuiltin(request);
  if (!isPackage || parent.includes("/node_modules/")) return next(request, context);
  // What the manifest requires comes before any copy that the user has installed.
  const name = request.split("/", request.startsWith("@") ? 2 : 1).join("/");
  const isRequired = packages && existsSync(`${packages}/${name}`);
  const from = isRequired ? inside(dirname(packages)) : parent === caller ? inside(folder) : parent;
  return next(request, { ...context, parentURL: from });
}

export async function load(url, context, next) {
  if (!isTypeScript(url) || !esbuild) return next(url, context);
  await next(url, { ...context, format: "module" }); // so that watching.cjs reports the file
  const file = fileURLToPath(url);
  const flags = ["--format=esm", `--target=node${process.versions.node}`, "--sourcemap=inline"];
  flags.push(`--define:__dirname=${JSON.stringify(dirname(file))}`, "--color=false");
  const options = { cwd: dirname(file), stdio: "pipe", encoding: "utf8", maxBuffer: Infinity };
  try {
    const source = execFileSync(esbuild, [file, ...flags], options);
    return { format: "module", source, shortCircuit: true };
  } catch (error) {
    const [, what, where, line] = /\[ERROR\] (.*)\s+(.*):(\d+):\d+:/.exec(error.stderr) ?? [];
    throw what ? `SyntaxError: ${what} (${where}, line ${line})` : error;
  }
}
