/** Every example of every chapter prints in the browser what the book says. */

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pressAndWait, readOutput } from "./support/editor.ts";
import { ROOT, startSite } from "./support/site.ts";

const EXAMPLE = /(?<!-->\n)^```python\n.*?^```\n(?:\n```text\n(?<output>.*?)^```\n)?/gms;

const site = await startSite();
after(() => site.close());

const sources = globSync("course/[0-9]*.md", { cwd: ROOT }).sort();
for (const source of ["web/pages/index.md", ...sources]) {
  const path = source.replace("web/pages/", "").replace(/md$/, "html");
  test(`the examples of ${path}`, () =>
    site.visit(path, async (page) => {
      const text = readFileSync(join(ROOT, source), "utf8");
      const expected = [...text.matchAll(EXAMPLE)].map((match) => match.groups?.output ?? "");
      const examples = page.locator(".gw-example");
      assert.equal(await examples.count(), expected.length);
      // The page starts with the book's output. Clear it, so that only a run can restore it.
      await examples.last().locator(".gw-output").waitFor({ state: "attached" });
      await page.locator(".gw-output").evaluateAll((outputs) => {
        for (const output of outputs) output.replaceChildren("not run");
      });
      const status = await pressAndWait(examples.last(), "Run");
      assert.deepEqual(await Promise.all((await examples.all()).map(readOutput)), expected);
      assert.equal(status, "Finished");
    }));
}
