/** Solving exercises in the page, and handing them in. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import {
  getButton,
  pressAndWait,
  readOutput,
  replaceCode,
  waitForStatus,
} from "./support/editor.ts";
import { ROOT, startSite } from "./support/site.ts";

const FILE = "ex02_normal.py";
const PAGE = "exercises/ex02_normal.html";
const SOLUTION = readFileSync(join(ROOT, "exercises/solutions", FILE), "utf8");
const ENDLESS_LOOP = "def project(w, b, x):\n    while True: pass\n";

const site = await startSite();
const directory = mkdtempSync(join(tmpdir(), "glassware-"));
after(async () => {
  rmSync(directory, { recursive: true });
  await site.close();
});

/** Return the output of `python3 exercises`, with a timeout that a busy machine does not reach. */
function runExercisesCommand(...options: string[]): string {
  const command = ["exercises", ...options, "--seconds", "120"];
  return spawnSync("python3", command, { cwd: ROOT, encoding: "utf8" }).stdout;
}

async function uploadZip(page: Page, buffer: Buffer): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open a zip of answers" }).press("Enter");
  await (await chooser).setFiles({ name: "work.zip", mimeType: "application/zip", buffer });
}

test("an exercise fails, passes, survives a reload and is graded", () =>
  site.visit(PAGE, async (page) => {
    const exercise = page.locator(".gw-exercise");
    const report = exercise.locator(".gw-report");
    assert.match(await pressAndWait(exercise, "Check"), /^unfinished/);
    assert.match(await report.innerText(), /line \d+: replace `raise.*ESSAY is not written/s);

    const mistake = SOLUTION.replace("/ dot(w, w)", "/ norm(w)");
    await replaceCode(exercise, mistake);
    const status = await pressAndWait(exercise, "Check");
    assert.match(status, /^wrong; 1 of 2/);
    writeFileSync(join(directory, FILE), mistake);
    const printed = runExercisesCommand("check", "2", "--dir", directory);
    const details = await report.locator("p").allInnerTexts();
    assert.match(details[0], /off the boundary/);
    assert(
      printed.includes(`${[status, ...details].join("\n      ")}\n\n`),
      `${details}\n${printed}`,
    );

    await replaceCode(exercise, SOLUTION.replace("Both points", "Δ: both points"));
    await page.reload();
    assert.match(await pressAndWait(exercise, "Check"), /^passed/);
    assert.equal(await pressAndWait(exercise, "Run"), "Finished");
    assert.match(await readOutput(exercise), /^largest cosine: /);

    await page.goto("exercises/index.html");
    await waitForStatus(page.locator("article"), /^1 of \d+ passed/);
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download all answers" }).click();
    await (await download).saveAs(join(directory, "class/student-01.zip"));
    const grades = join(directory, "grades.csv");
    runExercisesCommand("grade", join(directory, "class"), "2", "--out", grades);
    assert.match(readFileSync(grades, "utf8"), /^student-01,1,1,passed/m);
    assert.match(readFileSync(join(directory, "grades-essays.md"), "utf8"), /Δ: both points/);
  }));

test("an endless loop ends by Stop or by the timeout, and the work stays", () =>
  site.visit(PAGE, async (page) => {
    await page.clock.install();
    const exercise = page.locator(".gw-exercise");
    await replaceCode(exercise, ENDLESS_LOOP);
    await getButton(exercise, "Check").click();
    await waitForStatus(exercise, "Checking");
    assert.equal(await pressAndWait(exercise, "Stop"), "Stopped");

    await getButton(exercise, "Check").click();
    await waitForStatus(exercise, "Checking");
    await page.clock.fastForward("01:00");
    await exercise.getByText("Does every loop end?").waitFor();
    await page.reload();
    await exercise.getByRole("textbox").getByText("while").waitFor();

    page.once("dialog", (dialog) => dialog.dismiss());
    await getButton(exercise, "Reset").click();
    assert.match(await exercise.getByRole("textbox").innerText(), /while True/);
    page.once("dialog", (dialog) => dialog.accept());
    await getButton(exercise, "Reset").click();
    await exercise.getByRole("textbox").getByText("Write your answer here.").waitFor();
  }));

test("an answer reads an attached file, and an error marks its line", () =>
  site.visit(PAGE, async (page) => {
    const exercise = page.locator(".gw-exercise");
    await replaceCode(exercise, "print(open('mine.csv').read())\n1 / 0\n");
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Attach a data file" }).click();
    const buffer = Buffer.from("a,b");
    await (await chooser).setFiles({ name: "mine.csv", mimeType: "text/csv", buffer });
    assert.equal(await pressAndWait(exercise, "Run"), "Failed");
    assert.match(await readOutput(exercise), /^a,b\n {2}File "ex02_normal.py", line 2/);
    assert.equal(await exercise.locator(".gw-error-line").innerText(), "1 / 0");
  }));

test("a second tab follows the first, and so cannot overwrite its work", () =>
  site.visit(PAGE, async (page) => {
    const otherPage = await page.context().newPage();
    await otherPage.goto(PAGE);
    await replaceCode(page.locator(".gw-exercise"), "# from the first tab");
    await otherPage.getByText("# from the first tab").waitFor();
  }));

test("full storage gives a warning", () =>
  site.visit(PAGE, async (page) => {
    await page.addInitScript(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    });
    await page.reload();
    await replaceCode(page.locator(".gw-exercise"), "x = 1");
    await page.getByRole("alert").getByText("Download your work").waitFor();
  }));

test("a zip of the solutions opens, and each passes in the browser", () =>
  site.visit("exercises/index.html", async (page) => {
    const article = page.locator("article");
    await uploadZip(page, Buffer.from("not a zip"));
    await waitForStatus(article, "work.zip cannot be read");

    const paths = globSync("exercises/solutions/ex*.py", { cwd: ROOT }).sort();
    const members = paths.map((path) => [path, readFileSync(join(ROOT, path))]);
    await uploadZip(page, Buffer.from(zipSync(Object.fromEntries(members))));
    await waitForStatus(article, `Opened ${paths.length} of ${paths.length}`);

    // One page checks every saved answer, which saves loading Python for each.
    await page.goto(PAGE);
    const exercise = page.locator(".gw-exercise");
    for (const index of paths.keys()) {
      await exercise.evaluate((element, number) => {
        element.dataset.number = String(number);
      }, index + 1);
      assert.match(await pressAndWait(exercise, "Check"), /^passed/, paths[index]);
    }
  }));
