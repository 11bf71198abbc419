/** Editing, running, stopping and resetting an example. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Locator } from "playwright-core";
import {
  getButton,
  pressAndWait,
  readOutput,
  replaceCode,
  waitForStatus,
  waitUntilIdle,
} from "./support/editor.ts";
import { SITE_DIRECTORY, startSite } from "./support/site.ts";

const CHAPTER = "course/02-perceptron.html";

const site = await startSite();
after(() => site.close());

function hasFocus(locator: Locator): Promise<boolean> {
  return locator.evaluate((element) => element === document.activeElement);
}

test("Python loads on the first run, and not before", () =>
  site.visit("search.html", async (page) => {
    const urls: string[] = [];
    page.context().on("request", (request) => urls.push(request.url()));
    const countPythonRequests = () => urls.filter((url) => /pyodide|library\.zip/.test(url)).length;
    await page.goto(CHAPTER, { waitUntil: "networkidle" });
    assert.equal(countPythonRequests(), 0);
    assert.equal(await page.evaluate(() => isSecureContext), false);
    assert.equal(await pressAndWait(page.locator(".gw-example").first(), "Run"), "Finished");
    assert(countPythonRequests() > 0);
  }));

test("edits, errors and the shared namespace", (t) =>
  site.visit(CHAPTER, async (page) => {
    const [first, second, third] = await page.locator(".gw-example").all();
    await getButton(first, "Run").waitFor();
    const originalOutput = await readOutput(first);

    await t.test("an example sees the earlier ones as they stand, and no later one", async () => {
      await replaceCode(first, "value = 1");
      await replaceCode(second, "value += 1\nprint(value, '<b>text</b>')");
      await replaceCode(third, "value = 100");
      await pressAndWait(third, "Run");
      await pressAndWait(second, "Run");
      assert.equal(await readOutput(second), "2 <b>text</b>\n");
      await replaceCode(first, "value = 10");
      await pressAndWait(second, "Run");
      assert.equal(await readOutput(second), "11 <b>text</b>\n");
    });

    await t.test("an error in the library shows the student's line", async () => {
      await replaceCode(first, "from chem_data import descriptors\nprint(1)\ndescriptors('Xx')");
      assert.equal(await pressAndWait(first, "Run"), "Failed");
      assert.match(await readOutput(first), /^1\n {2}File "Example 1", line 3.*InputError: .*Xx/s);
      assert.doesNotMatch(await readOutput(first), /\.py/);
      assert.equal(await first.locator(".gw-error-line").innerText(), "descriptors('Xx')");
    });

    await t.test("a later example names the one that failed", async () => {
      assert.match(await pressAndWait(third, "Run"), /^Example 1 runs first, and failed/);
    });

    await t.test("other failures leave the interpreter usable", async () => {
      for (const [code, expected] of [
        ["x = 1\nif x\n", /line 2.*SyntaxError/s],
        ["def f(): f()\nf()", /RecursionError/],
        ["raise SystemExit(3)", /SystemExit: 3/],
        ["input()", /line 1.*Error/s],
        ["import numpy", /No module named 'numpy'/],
      ] as const) {
        await replaceCode(first, code);
        assert.equal(await pressAndWait(first, "Run"), "Failed");
        assert.match(await readOutput(first), expected);
      }
    });

    await t.test("a loop that prints shows progress, and stops", async () => {
      await replaceCode(
        first,
        "from itertools import count\nfrom glassware.core.progress import track_progress\n" +
          "for i in track_progress(count(), 'counting'): print(i)",
      );
      await getButton(first, "Run").click();
      await waitForStatus(first, /counting \d{3,}/);
      await first.getByText("is omitted").waitFor();
      await getButton(third, "Run").click();
      assert.equal(await pressAndWait(first, "Stop"), "Stopped");
      assert.equal(await waitUntilIdle(third), "Stopped");
    });

    await t.test("Reset restores the code and its output", async () => {
      await getButton(first, "Reset").click();
      assert.equal(await readOutput(first), originalOutput);
      assert.equal(await pressAndWait(first, "Run"), "Finished");
      assert.equal(await readOutput(first), originalOutput);
    });
  }));

test("the keyboard edits, runs and leaves an example", () =>
  site.visit("index.html", async (page) => {
    const example = page.locator(".gw-example");
    const editor = example.getByRole("textbox");
    const runButton = getButton(example, "Run");
    await runButton.press("Shift+Tab");
    assert(await hasFocus(editor));
    await page.keyboard.press("Tab");
    assert(await hasFocus(runButton), "Tab passes through an editor that was not edited");

    await replaceCode(example, "if True:\nprint(6 * 7)");
    await page.keyboard.press("Tab");
    assert(await hasFocus(editor), "Tab indents after an edit");
    await page.keyboard.press("Shift+Enter");
    await waitUntilIdle(example);
    assert.equal(await readOutput(example), "42\n");

    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.equal(await waitUntilIdle(example), "Finished");
    assert(await hasFocus(runButton));
  }));

test("a failed download of Python is reported, and a host needs no WebAssembly media type", () =>
  site.visit("index.html", async (page) => {
    const example = page.locator(".gw-example");
    await page.context().route("**/*.wasm", (route) => route.fulfill({ body: "damaged" }));
    assert.equal(await pressAndWait(example, "Run"), "Failed");
    assert.match(await readOutput(example), /^Python failed/);

    const path = join(SITE_DIRECTORY, "_static/app/pyodide/pyodide.asm.wasm");
    const contentType = "application/octet-stream";
    await page.context().route("**/*.wasm", (route) => route.fulfill({ path, contentType }));
    assert.equal(await pressAndWait(example, "Run"), "Finished");
  }));
