/** The static site: links, equations, search, layout, and the absence of solutions. */

import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { strFromU8, unzipSync } from "fflate";
import { ROOT, SITE_DIRECTORY, startSite } from "./support/site.ts";

const PHONE = { viewport: { width: 375, height: 740 } };
const LAPTOP = { viewport: { width: 1366, height: 768 } };

const site = await startSite();
after(() => site.close());

const readText = (path: string) => readFileSync(path, "utf8");
const pages = globSync("**/*.html", { cwd: SITE_DIRECTORY });

test("every link is relative, and its file and anchor exist", () => {
  assert(pages.length > 50);
  for (const name of pages) {
    const path = join(SITE_DIRECTORY, name);
    const links = readText(path).matchAll(/<(\w+)\b[^>]*? (?:href|src|action)="([^"]*)"/g);
    for (const [, tag, target] of links) {
      if (tag === "a" && target.startsWith("https://")) continue;
      const url = new URL(target, pathToFileURL(path));
      assert(url.href.startsWith(pathToFileURL(SITE_DIRECTORY).href), `${name}: ${target}`);
      assert(existsSync(fileURLToPath(url)), `${name}: ${target}`);
      const id = decodeURIComponent(url.hash.slice(1));
      assert(!id || readText(fileURLToPath(url)).includes(`id="${id}"`), `${name}: ${target}`);
    }
  }
});

test("no file, in or outside an archive, has a passage of a solution", () => {
  const normalize = (text: string) => text.replace(/<\/?span[^>]*>/g, "").replace(/&\w+;|\W/g, "");
  const names: string[] = [];
  const texts: string[] = [];
  for (const name of globSync("**/*", { cwd: SITE_DIRECTORY })) {
    const path = join(SITE_DIRECTORY, name);
    if (!statSync(path).isFile()) continue;
    const content = readFileSync(path);
    const members = name.endsWith(".zip") ? unzipSync(content) : { [name]: content };
    for (const [memberName, bytes] of Object.entries(members)) {
      names.push(memberName);
      if (/\.(py|md|html|js|txt|ipynb)$/.test(memberName)) texts.push(normalize(strFromU8(bytes)));
    }
  }
  assert.deepEqual(
    names.filter((name) => /solution|instructors|\.pyc$/.test(name)),
    [],
  );

  const siteText = texts.join(" ");
  const solutions = globSync(join(ROOT, "exercises/solutions/ex*.py"));
  assert(solutions.length > 0);
  for (const path of solutions) {
    const passages = readText(path).match(/^def .*?\n\n\n|(?<=^ESSAY = r""").*?"""/gms) ?? [];
    assert(passages.length > 0, path);
    for (const passage of passages) assert(!siteText.includes(normalize(passage)), passage);
    const starter = readText(path.replace("solutions", "starters"));
    assert(
      siteText.includes(normalize(starter)),
      `the search does not find the starter of ${path}`,
    );
  }
});

test("equations are typeset, and no dollar sign or comment is left in a chapter", () => {
  for (const name of pages.filter((name) => name.startsWith("course/"))) {
    const article = readText(join(SITE_DIRECTORY, name)).split(/<\/?article/)[1];
    assert.match(article, /class="katex"/, name);
    assert.doesNotMatch(article, /\$|<!--/, name);
  }
});

test("a chapter is readable without scripts, and offers its notebook", () =>
  site.visit(
    "course/02-perceptron.html",
    async (page) => {
      assert(await page.getByText("MgO: delta_chi = 2.13").isVisible());
      const download = page.waitForEvent("download");
      await page.getByRole("link", { name: "Jupyter notebook" }).click();
      assert.equal(JSON.parse(readText(await (await download).path())).nbformat, 4);
    },
    { javaScriptEnabled: false },
  ));

test("search finds a chapter and the manual", () =>
  site.visit("index.html", async (page) => {
    await page.getByRole("textbox", { name: "Search" }).fill("perceptron");
    await page.keyboard.press("Enter");
    await page.locator("#search-results a[href*='docs/']").first().waitFor();
    await page.locator("#search-results a[href*='02-perceptron']").first().click();
    await page.getByRole("heading", { name: "2. The perceptron" }).waitFor();
  }));

test("a search excerpt shows an equation without its TeX", () =>
  site.visit("search.html?q=orthonormal", async (page) => {
    const excerpts = page.locator("#search-results li:has(a[href*='course/']) .context");
    await page.getByText("Search finished").waitFor();
    await page.waitForLoadState("networkidle");
    const text = (await excerpts.allTextContents()).join(" ");
    assert.match(text, /=/);
    assert.doesNotMatch(text, /\\[a-z]/);
  }));

test("the keyboard opens and closes the navigation of a narrow window", () =>
  site.visit(
    "index.html",
    async (page) => {
      const link = page.getByRole("link", { name: "About the course" });
      await link.waitFor({ state: "hidden" });
      await page.getByRole("button", { name: "site navigation" }).press("Enter");
      await link.waitFor();
      await page.keyboard.press("Escape");
      await link.waitFor({ state: "hidden" });
    },
    PHONE,
  ));

test("no kind of page is wider than a phone or a laptop", async () => {
  const names = [
    "index.html",
    "course/README.html",
    "course/10-forces.html",
    "docs/api.html",
    "exercises/index.html",
    "exercises/ex10_comparison.html",
    "perceptron.py.html",
  ];
  for (const device of [PHONE, LAPTOP]) {
    await site.visit(
      "search.html",
      async (page) => {
        for (const name of names) {
          await page.goto(name, { waitUntil: "networkidle" });
          const width = await page.evaluate(() => document.documentElement.scrollWidth);
          assert.equal(width, device.viewport.width, name);
        }
      },
      device,
    );
  }
});
