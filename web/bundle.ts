/** Bundle the scripts and styles, and copy Pyodide. Usage: node bundle.ts OUTPUT_DIRECTORY */

import { cpSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const PYODIDE_FILES = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
];

const outdir = process.argv[2];
const root = import.meta.dirname;
const options = { absWorkingDir: root, bundle: true, minify: true, logLevel: "warning" } as const;

await build({
  ...options,
  entryPoints: { main: "src/main.ts", worker: "src/python/worker.ts" },
  format: "esm",
  splitting: true,
  outdir,
});

const stylesheets = globSync("styles/*.css", { cwd: root }).sort();
await build({
  ...options,
  stdin: {
    contents: stylesheets.map((path) => `@import "./${path}";`).join("\n"),
    loader: "css",
    resolveDir: root,
  },
  loader: { ".woff2": "file" },
  external: ["*.woff", "*.ttf"], // KaTeX's fallback fonts, which no supported browser requests
  outfile: join(outdir, "site.css"),
});

for (const name of PYODIDE_FILES) {
  // Some hosts do not know .mjs, and a browser refuses a module without a JavaScript media type.
  const target = join(outdir, "pyodide", name.replace(/\.mjs$/, ".js"));
  cpSync(join(root, "node_modules/pyodide", name), target);
}

/** Return the name, version and licence of each npm package that the site may contain. */
function listLicences(): string[] {
  const lockfile = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  return Object.entries<{ version: string; license: string; dev?: boolean }>(lockfile.packages)
    .filter(([path, { dev }]) => path && !dev)
    .map(([path, { version, license }]) => {
      const texts = globSync(join(root, path, "LICENSE*")).map((file) =>
        readFileSync(file, "utf8"),
      );
      const name = path.split("node_modules/").at(-1);
      return [`${name} ${version} (${license})`, ...texts].join("\n\n");
    });
}

writeFileSync(join(outdir, "licences.txt"), listLicences().join(`\n\n${"-".repeat(80)}\n\n`));
