/** Serve site/ under a sub-path, and open it in Chromium with every other host blocked. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import sirv from "sirv";

export const ROOT = join(import.meta.dirname, "../../..");
export const SITE_DIRECTORY = join(ROOT, "site");

// Chromium maps this name to the local server. Unlike localhost, it is not a secure context.
const HOST = "classroom.test";
const BASE_PATH = "/courses/chemistry";
const TIMEOUT_MS = 120_000;

export interface Site {
  /** Open `path` in a new profile, run `action`, and assert that the page had no fault. */
  visit<Result>(
    path: string,
    action: (page: Page) => Promise<Result>,
    options?: BrowserContextOptions,
  ): Promise<Result>;
  close(): Promise<void>;
}

function findChromium(): string {
  const path = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => ["chromium", "chromium-browser"].map((name) => join(directory, name)))
    .find((candidate) => existsSync(candidate));
  assert(path, "chromium is not on PATH");
  return path;
}

export async function startSite(): Promise<Site> {
  assert(existsSync(SITE_DIRECTORY), "site/ does not exist: run web/build");
  const serveFile = sirv(SITE_DIRECTORY, { dev: true, extensions: ["html"] });
  const server = createServer((request, response) => {
    if (request.url?.startsWith(`${BASE_PATH}/`)) {
      request.url = request.url.slice(BASE_PATH.length);
      serveFile(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND`,
      "--no-proxy-server",
      "--disable-gpu",
      "--disable-quic",
    ],
  });

  return {
    async visit(path, action, options = {}) {
      const context = await browser.newContext({ baseURL: `${origin}${BASE_PATH}/`, ...options });
      context.setDefaultTimeout(TIMEOUT_MS);
      const faults: string[] = [];
      context.on("request", (request) => {
        const url = new URL(request.url());
        if (url.protocol !== "data:" && url.origin !== origin) faults.push(`request to ${url}`);
      });
      context.on("response", (response) => {
        if (response.status() >= 400) faults.push(`status ${response.status()}: ${response.url()}`);
      });
      context.on("weberror", (error) => faults.push(`uncaught ${error.error().stack}`));
      try {
        const page = await context.newPage();
        await page.goto(path);
        return await action(page);
      } finally {
        await context.close();
        assert.deepEqual(faults, []);
      }
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
