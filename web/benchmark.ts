/** Print the site's response times from a local server. Run web/build first. */

import { pressAndWait } from "./tests/support/editor.ts";
import { type Site, startSite } from "./tests/support/site.ts";
import { measureExplorers, measureSamples } from "./tests/support/widget-timings.ts";

/** Seconds by the name of the measurement. */
type Timings = Record<string, number>;

const PAGES = [
  "index.html",
  "course/02-perceptron.html",
  "course/10-forces.html",
  "exercises/ex13_ridge.html",
];

/** Each visit has a new profile, and so an empty cache. */
async function measurePages(site: Site): Promise<Timings> {
  const seconds: Timings = {};
  for (const path of PAGES) {
    await site.visit(path, async (page) => {
      const paint = await page.waitForFunction(
        () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
      );
      seconds[`${path}, readable`] = (await paint.jsonValue()) / 1000;
      const buttonName = path.startsWith("exercises/") ? "Check" : "Run";
      const widget = page.locator(".gw-example, .gw-exercise").first();
      await widget.getByRole("textbox").waitFor();
      const start = performance.now();
      const status = await pressAndWait(widget, buttonName);
      if (status === "Failed") throw new Error(`${buttonName} failed in ${path}`);
      seconds[`${path}, first ${buttonName}`] = (performance.now() - start) / 1000;
    });
  }
  return seconds;
}

const BENCHMARKS: Record<string, (site: Site) => Promise<Timings>> = {
  pages: measurePages,
  explorers: measureExplorers,
  samples: measureSamples,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  console.error(`usage: node web/benchmark.ts [${Object.keys(BENCHMARKS).join("] [")}]`);
  process.exit(2);
}
const site = await startSite();
try {
  for (const name of names) {
    for (const [label, seconds] of Object.entries(await BENCHMARKS[name](site))) {
      console.log(`${label.padEnd(50)}${seconds.toFixed(2).padStart(7)} s`);
    }
  }
} finally {
  await site.close();
}
