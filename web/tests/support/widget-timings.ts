/** The benchmarks of the explorers and of the page for a file. Times are in seconds, by name. */

import type { Locator, Page } from "playwright-core";
import { SAMPLES } from "../../src/own-file/options.ts";
import type { Site } from "./site.ts";
import { clickButton, waitUntilIdle } from "./widgets.ts";

/** Move a slider to `value`, or click a button, and return the time until the result is drawn. */
function measureLatency(control: Locator, value?: number): Promise<number> {
  return control.evaluate(async (input: HTMLInputElement, value) => {
    const start = performance.now();
    if (value === undefined) {
      input.click();
    } else {
      input.valueAsNumber = value;
      input.dispatchEvent(new Event("input"));
    }
    while (input.closest("[aria-busy=true]")) await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
  }, value);
}

/** Return the latency at every position of the first slider. */
async function sweepSlider(page: Page): Promise<number[]> {
  const slider = page.getByRole("slider").first();
  const [min, max, step] = await slider.evaluate((input: HTMLInputElement) =>
    [input.min, input.max, input.step].map(Number),
  );
  const latencies = [];
  for (let value = min; value <= max; value += step) {
    latencies.push(await measureLatency(slider, value));
  }
  return latencies;
}

/** Return the latency of steps on XOR, which never converges and so takes the most epochs. */
async function stepPerceptron(page: Page): Promise<number[]> {
  await clickButton(page, "XOR");
  await clickButton(page, "Step");
  const button = page.getByRole("button", { name: "Step", exact: true });
  const latencies = [];
  for (let i = 0; i < 20; i++) latencies.push(await measureLatency(button));
  return latencies;
}

export async function measureExplorers(site: Site): Promise<Record<string, number>> {
  const seconds: Record<string, number> = {};
  for (const name of ["perceptron-steps", "kernel-fit", "teacher-ridge", "spiral-width"]) {
    const latencies = await site.visit(`explorers/${name}.html`, async (page) => {
      await waitUntilIdle(page);
      return name === "perceptron-steps" ? stepPerceptron(page) : sweepSlider(page);
    });
    latencies.sort((a, b) => a - b);
    seconds[`${name}, median move`] = latencies[Math.floor(latencies.length / 2)];
    seconds[`${name}, slowest move`] = Math.max(...latencies);
  }
  return seconds;
}

export function measureSamples(site: Site): Promise<Record<string, number>> {
  return site.visit("own-file.html", async (page) => {
    const seconds: Record<string, number> = {};
    for (const { title, command, fileName } of SAMPLES) {
      await clickButton(page, title);
      const runButton = page.getByRole("button", { name: "Run", exact: true });
      seconds[`${command} ${fileName}`] = await measureLatency(runButton);
      await page.getByRole("heading", { name: `Report of ${command}` }).waitFor();
    }
    return seconds;
  });
}
