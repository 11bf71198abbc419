/** The Web Worker that loads Pyodide and the library, and answers one CallRequest at a time. */

import type { PyodideAPI } from "pyodide";
import { resolveAsset } from "../assets.ts";
import type { CallRequest, WorkerMessage } from "./messages.ts";

const LIBRARY_DIRECTORY = "/glassware";
const WORKING_DIRECTORY = "/home/pyodide";

function sendMessage(message: WorkerMessage): void {
  self.postMessage(message);
}

async function fetchArchive(): Promise<ArrayBuffer> {
  // Revalidate, so that a rebuilt site never runs with the cached library of an earlier build.
  const response = await fetch(resolveAsset("library.zip"), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.url} returned status ${response.status}`);
  return response.arrayBuffer();
}

// Pyodide needs the host to send application/wasm, and waits forever if instantiation fails.
const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = async (source, imports) => {
  try {
    const response = await source;
    return response.headers.get("Content-Type") === "application/wasm"
      ? await instantiateStreaming(response, imports)
      : await WebAssembly.instantiate(await response.arrayBuffer(), imports);
  } catch (error) {
    sendMessage({ type: "failure", message: String(error) });
    throw error;
  }
};

async function loadInterpreter(): Promise<PyodideAPI> {
  const [loader, runtime] = await Promise.all([
    import(resolveAsset("pyodide/pyodide.js").href) as Promise<typeof import("pyodide")>,
    import(resolveAsset("pyodide/pyodide.asm.js").href),
  ]);
  return loader.loadPyodide({
    indexURL: resolveAsset("pyodide/").href,
    createPyodideModule: runtime.default,
    env: { PYTHONPATH: LIBRARY_DIRECTORY },
  });
}

async function loadPython(): Promise<PyodideAPI> {
  sendMessage({ type: "progress", label: "Loading Python" });
  const [pyodide, archive] = await Promise.all([loadInterpreter(), fetchArchive()]);
  pyodide.unpackArchive(archive, "zip", { extractDir: LIBRARY_DIRECTORY });
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  return pyodide;
}

async function callFunction(pyodide: PyodideAPI, request: CallRequest): Promise<string> {
  for (const [name, content] of Object.entries(request.files)) {
    const bytes = new Uint8Array(await new Blob([content]).arrayBuffer());
    pyodide.FS.writeFile(`${WORKING_DIRECTORY}/${name}`, bytes);
  }
  return pyodide.pyimport("glassware_web.bridge").call_function(
    request.functionName,
    JSON.stringify(request.keywordArguments),
    (label: string) => sendMessage({ type: "progress", label }),
    (text: string) => sendMessage({ type: "output", text }),
  );
}

let python: Promise<PyodideAPI> | undefined;

self.onmessage = async (event: MessageEvent<CallRequest>) => {
  try {
    python ??= loadPython();
    sendMessage({ type: "result", json: await callFunction(await python, event.data) });
  } catch (error) {
    sendMessage({ type: "failure", message: String(error) });
  }
};
