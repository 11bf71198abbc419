import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { startSite } from "./support/site.ts";
import { clickButton, readMetrics, waitUntilIdle } from "./support/widgets.ts";

const site = await startSite();
after(() => site.close());

async function readNumbers(page: Page): Promise<Record<string, number>> {
  const entries = Object.entries(await readMetrics(page));
  return Object.fromEntries(entries.map(([name, text]) => [name, Number.parseFloat(text)]));
}

async function pressKeys(page: Page, key: string, count = 1): Promise<void> {
  for (let i = 0; i < count; i++) await page.keyboard.press(key);
}

function readStatus(page: Page): Promise<string> {
  return page.locator(".gw-explorer").getByRole("status").innerText();
}

test("each explorer is linked from its chapter, and links back", async () => {
  const explorerByChapter = {
    "02-perceptron": "perceptron-steps",
    "06-ridge-regression": "kernel-fit",
    "09-pseudo-labels": "teacher-ridge",
    "12-diffusion-maps": "spiral-width",
  };
  for (const [chapter, explorer] of Object.entries(explorerByChapter)) {
    await site.visit(`course/${chapter}.html`, async (page) => {
      await page.locator(`article a[href$="explorers/${explorer}.html"]`).click();
      await page.locator(`article a[href$="course/${chapter}.html"]`).waitFor();
    });
  }
});

test("the perceptron converges on separable points, and not on XOR", () =>
  site.visit("explorers/perceptron-steps.html", async (page) => {
    await waitUntilIdle(page);
    assert.equal(page.workers().length, 0, "Python loads only for the first step");
    await clickButton(page, "Finish");
    const final = await readNumbers(page);
    assert.equal(final.Mistakes, 0);
    assert(final.Updates > 2 && final.Updates <= final["Novikoff's bound"]);
    await clickButton(page, "Back");
    const previous = await readNumbers(page);
    assert.equal(previous.Updates, final.Updates - 1);
    assert(previous.Mistakes > 0);

    await clickButton(page, "XOR");
    await clickButton(page, "Finish");
    assert.match(await readStatus(page), /No line separates/);
    assert.equal((await readMetrics(page))["Novikoff's bound"], "none");
  }));

test("points are placed and removed by keyboard and by pointer", () =>
  site.visit("explorers/perceptron-steps.html", async (page) => {
    const plane = page.getByRole("application");
    await clickButton(page, "Empty");
    await plane.focus();
    await pressKeys(page, "ArrowRight", 4);
    await pressKeys(page, "ArrowUp", 8);
    await pressKeys(page, "Enter");
    await clickButton(page, "Step");
    assert.match(await readStatus(page), /Points: 1\. Add points of both classes/);

    await page.getByRole("radio", { name: "Class −1" }).check();
    const locateTick = async (axis: string, text: string) => {
      const ticks = plane.locator(`[aria-label="${axis}-axis tick label"] text`);
      const box = await ticks.getByText(text, { exact: true }).boundingBox();
      assert(box);
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    const clickPlane = async () =>
      page.mouse.click((await locateTick("x", "2")).x, (await locateTick("y", "1")).y);
    await clickPlane();

    // By hand: (1, 2) gives w = (1, 2) and b = 1. Then (2, 1) scores 5, and is subtracted.
    await clickButton(page, "Step");
    assert.partialDeepStrictEqual(await readMetrics(page), { w: "(1.00, 2.00)", b: "1" });
    await page.keyboard.press("Enter");
    assert.partialDeepStrictEqual(await readMetrics(page), { w: "(-1.00, 1.00)", b: "0" });

    await clickPlane();
    assert.match(await readStatus(page), /Points: 1\./);
    assert.deepEqual(await readMetrics(page), {});
  }));

test("a kernel fit overfits at the least lambda, and underfits at the greatest", () =>
  site.visit("explorers/kernel-fit.html", async (page) => {
    const [training, heldOut] = ["Training RMSE", "Leave-one-out RMSE"];
    const middle = await readNumbers(page);
    const readFitChart = () => page.getByRole("img", { name: "The fit" }).innerHTML();
    const middleChart = await readFitChart();
    await page.getByRole("slider", { name: "λ" }).press("Home");
    const least = await readNumbers(page);
    assert.notEqual(await readFitChart(), middleChart);
    await page.keyboard.press("End");
    const greatest = await readNumbers(page);
    assert(least[training] < middle[training] && middle[training] < greatest[training]);
    assert(2 * middle[heldOut] < Math.min(least[heldOut], greatest[heldOut]));

    await page.keyboard.press("Home");
    await page.getByRole("slider", { name: "γ" }).press("End");
    assert.equal((await readNumbers(page))[training], 0, "narrow kernels interpolate");
  }));

test("a noisy teacher chooses well, and a biased teacher does not", () =>
  site.visit("explorers/teacher-ridge.html", async (page) => {
    const noisy = await readNumbers(page);
    assert(noisy["Risk of its choice"] < noisy["Risk of the teacher"] / 3);
    await page.getByRole("slider", { name: "ridge" }).press("End");
    const biased = await readNumbers(page);
    assert(biased["Risk of its choice"] > 5 * noisy["Risk of its choice"]);
    assert.equal(biased.Oracle, noisy.Oracle);

    await page.getByRole("slider", { name: "Trial" }).press("End");
    assert.deepEqual(await readNumbers(page), biased, "the numbers are means over all trials");
  }));

test("the spiral unrolls at a middle width, and the last of many moves is the one shown", () =>
  site.visit("explorers/spiral-width.html", async (page) => {
    assert((await readNumbers(page))["Rank correlation"] < 0.3);
    await page.getByRole("slider").focus();
    await pressKeys(page, "ArrowLeft", 16);
    assert.equal(await page.getByRole("slider").getAttribute("aria-valuetext"), "0.01");
    assert((await readNumbers(page))["Rank correlation"] > 0.99);
    await page.keyboard.press("Home");
    assert((await readNumbers(page))["Connected pieces"] > 10);
  }));
