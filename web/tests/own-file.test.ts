import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Locator, Page } from "playwright-core";
import { getTask, OPTIONS, SAMPLES } from "../src/own-file/options.ts";
import { ROOT, startSite } from "./support/site.ts";
import { chooseFile, clickButton, type InputFile, waitUntilIdle } from "./support/widgets.ts";

const site = await startSite();
after(() => site.close());

const PAGE = "own-file.html";

function createFile(name: string, text: string, encoding: BufferEncoding = "utf8"): InputFile {
  return { name, buffer: Buffer.from(text, encoding) };
}

function readProjectFile(path: string): string {
  const bytes = readFileSync(join(ROOT, path));
  return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
}

function takeLines(text: string, count: number): string {
  return `${text.split("\n").slice(0, count).join("\n")}\n`;
}

/** Return a table in which y is x1 + x2, and the class says whether y is above 10. */
function createTable(header: string, rowCount = 30, name = "sample", classes = ["low", "high"]) {
  const rows = Array.from({ length: rowCount }, (_, i) => {
    const [x1, x2] = [((i * 37) % 101) / 10, ((i * i * 53) % 103) / 10];
    return [`${name} ${i}`, x1, x2, (x1 + x2).toFixed(1), classes[Number(x1 + x2 > 10)]].join();
  });
  return [header, ...rows].join("\n");
}

function locateOption(page: Page, name: string): Locator {
  return page.locator(`[data-option="${name}"]`).locator("select, input, button").first();
}

function selectCommand(page: Page, command: string): Promise<void> {
  return page.getByRole("radio", { name: command }).check();
}

function readAlert(page: Page): Promise<string> {
  return page.locator(".gw-own-file").getByRole("alert").innerText();
}

function readReport(page: Page): Promise<string> {
  return page.locator(".gw-command-report").innerText();
}

async function downloadOutput(page: Page): Promise<string> {
  const button = page.getByRole("button", { name: "Download the" });
  const [download] = await Promise.all([page.waitForEvent("download"), button.press("Enter")]);
  return readFileSync(await download.path(), "utf8");
}

/** Compare word by word. Numbers may differ by 1%, as an ill-conditioned fit amplifies rounding. */
function assertSameText(actual: string, expected: string): void {
  const [actualWords, expectedWords] = [actual, expected].map((text) =>
    text.split(/[\s,]+/).filter((word) => !/^(##|-*)$/.test(word)),
  );
  const alignedWords = actualWords.map((word, index) => {
    const [a, b] = [word, expectedWords[index]].map(Number);
    return Math.abs(a - b) <= 0.01 * Math.abs(b) ? expectedWords[index] : word;
  });
  assert.deepEqual(alignedWords, expectedWords);
}

/** Press Run, then run the command line that the page shows, and compare the two results. */
async function assertSameAsNative(page: Page, files: InputFile[]): Promise<string> {
  await clickButton(page, "Run");
  assert.equal(await readAlert(page), "");
  assert((await page.locator(".gw-chart svg circle").count()) > 5);
  const commandLine = await page.locator(".gw-command-line").innerText();
  const [report] = (await readReport(page)).split("The same run on the command line");

  using directory = mkdtempDisposableSync(join(tmpdir(), "glassware-"));
  for (const { name, buffer } of files) writeFileSync(join(directory.path, name), buffer);
  const native = spawnSync(`${commandLine.replace("demos", '"$DEMOS"')} --out=native.csv`, {
    shell: true,
    cwd: directory.path,
    env: { ...process.env, DEMOS: join(ROOT, "demos") },
    encoding: "utf8",
  });
  assert.equal(native.status, 0, native.stderr);
  const nativeReport = native.stdout.slice(native.stdout.indexOf("\n")); // without its title
  assertSameText(report, nativeReport);
  const output = await downloadOutput(page);
  const nativeOutput = readFileSync(join(directory.path, "native.csv"), "utf8");
  assertSameText(output, nativeOutput);
  return output;
}

test("the form offers each command's options, except those of output and saved models", () => {
  const omitted = ["help", "json", "jobs", "out", "save", "model"];
  for (const command of ["classify", "regress", "embed", "potential"] as const) {
    const help = spawnSync("python3", ["demos", command, "--help"], { cwd: ROOT }).stdout;
    const expected = [...String(help).matchAll(/^ {2}(?:-h, )?--([a-z-]+)/gm)]
      .map((match) => match[1])
      .filter((name) => !omitted.includes(name));
    const offered = OPTIONS.filter(({ tasks }) => tasks.includes(getTask(command, "table.csv")));
    assert.deepEqual(offered.map(({ name }) => name).sort(), expected.sort(), command);
  }
});

test("each command gives the report and the file of the command line", () =>
  site.visit(PAGE, async (page) => {
    const gaps = createFile("gaps.csv", readProjectFile("glassware/data/band_gaps.csv"));
    const formulas = createFile("new.csv", "formula\nCaF2\nInSb\n");
    await page.getByRole("button", { name: "Choose a file" }).waitFor();
    assert.equal(page.workers().length, 0, "Python loads only when there is a file");
    await chooseFile(page, gaps);
    const requests: string[] = [];
    page.context().on("request", (request) => requests.push(request.url()));

    await selectCommand(page, "classify");
    await locateOption(page, "label").selectOption("gap_ev");
    await locateOption(page, "threshold").fill("3");
    await locateOption(page, "formula").selectOption("formula");
    await chooseFile(page, formulas, () => locateOption(page, "predict").click());
    assert.match(await assertSameAsNative(page, [gaps, formulas]), /CaF2,>= 3.*\s+InSb,< 3/);

    const esol = takeLines(readProjectFile("glassware/data/esol.csv"), 61);
    const gzipped = { name: "esol.csv.gz", buffer: gzipSync(esol) };
    await chooseFile(page, gzipped);
    await locateOption(page, "label").selectOption("log_solubility");
    await locateOption(page, "smiles").selectOption("smiles");
    assert.match(await assertSameAsNative(page, [gzipped]), /Fenfuram,-3.3,/);

    const frames = takeLines(readProjectFile("tests/fixtures/water.xyz.gz"), 40 * 5);
    const water = createFile("water.xyz", frames);
    await chooseFile(page, water);
    assert.match(await assertSameAsNative(page, [water]), /frame,energy_ev/);
    await selectCommand(page, "embed");
    assert.match(await assertSameAsNative(page, [water]), /psi_1.*frame 40,/s);

    const networkRequests = requests.filter((url) => !url.startsWith("blob:"));
    assert.deepEqual(networkRequests, [], "no file can have left the browser");
  }));

test("markup stays text, and names can start with a dash", () =>
  site.visit(PAGE, async (page) => {
    const markup = "<img src=x onerror=alert(1)>";
    const table = createTable(`id,-x,--json,-${markup},<i>kind`, 30, markup, ["<b>", "red"]);
    const file = createFile(`-${markup}.csv`, table);
    await chooseFile(page, file);
    await page.locator('[data-option="features"] summary').click();
    for (const name of ["-x", "--json"]) await page.getByRole("checkbox", { name }).check();
    for (const [command, option, column, chartText] of [
      ["regress", "label", `-${markup}`, "measured -<img src=x"],
      ["classify", "label", "<i>kind", "<b>"],
      ["embed", "color", "<i>kind", "<i>kind"],
    ]) {
      await selectCommand(page, command);
      await locateOption(page, option).selectOption(column);
      assert((await assertSameAsNative(page, [file])).includes(`${markup} 29`));
      assert.match(await readReport(page), /Features: -x, --json\./);
      assert((await page.locator(".gw-charts").textContent())?.includes(chartText));
      assert.equal(await page.locator(".gw-own-file :is(img, b, i)").count(), 0);
    }
  }));

test("a mistake shows the command's message, and the option that it names", () =>
  site.visit(PAGE, async (page) => {
    const table = `A title\n${createTable("name,x,T/°C,y,kind")}`;
    await chooseFile(page, createFile("latin.csv", table, "latin1"));
    assert.match(await readAlert(page), /^error: latin.csv is not .* --encoding cp1252/);
    await locateOption(page, "encoding").selectOption("cp1252");
    await waitUntilIdle(page);
    await clickButton(page, "Run");
    assert.match(await readAlert(page), /give --label with one of name, x, T\/°C/);
    assert.equal(await page.locator(".gw-named").getAttribute("data-option"), "label");
    await locateOption(page, "label").selectOption("y");
    await locateOption(page, "seed").fill("-1");
    await clickButton(page, "Run");
    assert.match(await readAlert(page), /^error: argument --seed: give an integer from 0/);
    await locateOption(page, "seed").fill("");
    await clickButton(page, "Run");
    assert.match(await readReport(page), /^warning: latin.csv: the header is line 2.*Rows: 30/s);

    const frames = Array.from({ length: 20 }, (_, i) => {
      const length = 0.6 + 0.02 * i;
      return `2\n${(length - 0.74) ** 2}\nH 0 0 0\nH 0 0 ${length}\n`;
    });
    await chooseFile(page, createFile("scan.xyz", frames.join("")));
    assert.equal(
      await locateOption(page, "encoding").inputValue(),
      "",
      "a new file resets options",
    );
    await clickButton(page, "Run");
    assert.match(await readAlert(page), /^error: scan.xyz, line 2: the energy has no unit/);
    await locateOption(page, "unit").fill("hartree");
    await clickButton(page, "Run");
    assert.match(await readReport(page), /20 frames of H2.*span 1.567 eV/s);
  }));

test("a long run needs confirmation, shows progress, and can be stopped", () =>
  site.visit(PAGE, async (page) => {
    const frames = takeLines(readProjectFile("glassware/data/ethanol_train.xyz.gz"), 250 * 11);
    await chooseFile(page, createFile("ethanol.xyz", frames));
    await clickButton(page, "Run");
    assert.match(await readAlert(page), /will take about \d+ (minutes|hours)/);
    await page.getByRole("button", { name: "Run anyway" }).press("Enter");
    await page
      .getByRole("status")
      .getByText(/\d+\/\d+/)
      .waitFor();
    await page.keyboard.press("Enter"); // Stop has the focus
    await waitUntilIdle(page);
    assert.equal(await page.locator(".gw-own-file").getByRole("status").innerText(), "Stopped.");

    await chooseFile(page, createFile("small.csv", createTable("name,a,b,y,kind")));
    await selectCommand(page, "embed");
    await clickButton(page, "Run");
    assert.match(await readReport(page), /Rows: 30 of 30/);
  }));

test("a sample runs from the keyboard alone, and every sample sets up its command", () =>
  site.visit(PAGE, async (page) => {
    const tabTo = async (target: Locator) => {
      for (let i = 0; i < 20; i++) {
        if (await target.evaluate((element) => element === document.activeElement)) return;
        await page.keyboard.press("Tab");
      }
      assert.fail(`Tab does not reach ${target}`);
    };
    const pressButton = async (name: string) => {
      await tabTo(page.getByRole("button", { name, exact: true }));
      await page.keyboard.press("Enter");
      await waitUntilIdle(page);
    };
    await page.getByRole("button", { name: "Choose a file" }).focus();
    await pressButton("Band gaps");
    await tabTo(page.getByRole("radio", { name: "classify" }));
    await page.keyboard.press("ArrowRight");
    await pressButton("Run");
    assert.match(await readReport(page), /Label: gap_ev/);
    await page.keyboard.press("Tab");
    assert.equal(await page.locator(":focus").innerText(), "Download the predictions");

    for (const { title, command, options } of SAMPLES) {
      await clickButton(page, title);
      assert.equal(await readAlert(page), "");
      assert(await page.getByRole("radio", { name: command }).isChecked());
      for (const [name, value] of Object.entries(options)) {
        assert.equal(await locateOption(page, name).inputValue(), value);
      }
    }
  }));
