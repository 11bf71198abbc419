/** Choose a file, run a command on it in the worker, and show the report. */

import { Chart } from "../chart.ts";
import { createButton, createElement, createFileButton, downloadFile } from "../dom.ts";
import { PythonWorker, StoppedError } from "../python/client.ts";
import { CommandForm, type Invocation } from "./command-form.ts";
import { type FileHandlers, loadFile } from "./file-loading.ts";
import { type Command, SAMPLES, type Sample } from "./options.ts";
import { createPreviewTable, createReportBlocks, type TablePreview } from "./report.ts";
import { describeCharts } from "./report-charts.ts";

interface CommandResult {
  results: unknown;
  output: string;
  command_line: string;
}

const PACKAGE = "glassware_web.own_file";
const MIN_WARNING_SECONDS = 60;

function formatDuration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (minutes >= 120) return `${Math.round(minutes / 60)} hours`;
  return minutes > 1 ? `${minutes} minutes` : "a minute";
}

/** Name what --out writes, which depends on whether there is a second file. */
function describeOutput({ command, options }: Invocation): string {
  if (command === "embed") return "coordinates";
  return command === "classify" && !options.predict ? "errors" : "predictions";
}

function createCharts(command: Command, results: unknown): HTMLElement {
  const figures = describeCharts(command, results).map((content) => {
    const chart = new Chart();
    chart.draw(content);
    return chart.element;
  });
  return createElement("div", { className: "gw-charts" }, ...figures);
}

class OwnFilePage {
  readonly #python = new PythonWorker();
  readonly #fileHandlers: FileHandlers = {
    onFile: (file) => this.#startTask(() => this.#openFile(file)),
    onError: (message) => this.#showError(message),
  };
  readonly #form = new CommandForm({
    onFormatChange: () => this.#startTask(() => this.#readColumns()),
    onError: this.#fileHandlers.onError,
  });
  readonly #inputs = createElement("fieldset", { className: "gw-inputs" });
  readonly #fileSummary = createElement("div", { className: "gw-file-summary" });
  readonly #runButton = createButton("Run", () => this.#startRun(false), "gw-primary");
  readonly #stopButton = createButton("Stop", () => this.#python.stop());
  readonly #status = createElement("span", { className: "gw-status", role: "status" });
  readonly #alert = createElement("div", { role: "alert" });
  readonly #summary = createElement("div", { className: "gw-result" });
  readonly #report = createElement("div", { className: "gw-command-report" });
  readonly #element: HTMLElement;
  #lastTask = Promise.resolve();
  #pendingTaskCount = 0;

  constructor(element: HTMLElement) {
    this.#element = element;
    this.#form.element.hidden = this.#runButton.disabled = this.#stopButton.disabled = true;
    this.#form.element.oninput = () => this.#alert.querySelector(".gw-notice")?.remove();
    this.#inputs.append(this.#createFileChooser(), this.#fileSummary, this.#form.element);
    const indicator = createElement("progress", { ariaHidden: "true" });
    const actions = [this.#runButton, this.#stopButton, indicator, this.#status];
    const toolbar = createElement("div", { className: "gw-toolbar" }, ...actions);
    element.classList.add("gw-own-file");
    element.replaceChildren(
      createElement("div", { className: "gw-panel" }, this.#inputs, toolbar, this.#alert),
      this.#summary,
      this.#report,
    );
    element.ondragover = (event) => event.preventDefault();
    element.ondrop = (event) => {
      event.preventDefault();
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!this.#inputs.disabled) loadFile(files, this.#fileHandlers);
    };
  }

  #createFileChooser(): HTMLElement {
    const chooseButton = createFileButton("Choose a file", "", (files) =>
      loadFile(files, this.#fileHandlers),
    );
    chooseButton.classList.add("gw-primary");
    const sampleButtons = SAMPLES.map((sample) =>
      createButton(sample.title, () => this.#startTask(() => this.#openSample(sample))),
    );
    const createRow = (...children: (Node | string)[]) =>
      createElement("div", { className: "gw-toolbar" }, ...children);
    return createElement(
      "div",
      { className: "gw-file-chooser" },
      createRow(chooseButton, "or drop it here: CSV or XYZ, also gzipped"),
      createRow("Samples:", ...sampleButtons),
    );
  }

  /** Run `task` after the earlier ones, and show its error. The page is aria-busy meanwhile. */
  #startTask(task: () => Promise<void>): void {
    this.#changePendingTaskCount(1);
    this.#lastTask = this.#lastTask.then(async () => {
      this.#showError("");
      try {
        await task();
        this.#status.textContent = "";
      } catch (error) {
        const isStopped = error instanceof StoppedError;
        this.#status.textContent = isStopped ? error.message : "";
        if (!isStopped) this.#showError((error as Error).message);
      }
      this.#changePendingTaskCount(-1);
    });
  }

  #changePendingTaskCount(change: number): void {
    this.#pendingTaskCount += change;
    const isBusy = this.#pendingTaskCount > 0;
    if (!isBusy && document.activeElement === this.#stopButton) this.#runButton.focus();
    this.#stopButton.disabled = !isBusy;
    this.#element.ariaBusy = String(isBusy);
  }

  #callPython<Result>(
    functionName: string,
    keywordArguments: object,
    { files, activity }: { files?: Record<string, File>; activity: string },
    onOutput?: (text: string) => void,
  ): Promise<Result> {
    const onProgress = (label: string) => {
      this.#status.textContent = `${label || activity}…`;
    };
    const options = { files, onProgress, onOutput };
    return this.#python.call(`${PACKAGE}.${functionName}`, keywordArguments, options);
  }

  #showError(message: string): void {
    this.#form.highlightOptions(message);
    const paragraph = createElement("p", { className: "gw-error" }, `error: ${message}`);
    this.#alert.replaceChildren(...(message ? [paragraph] : []));
    if (message) paragraph.scrollIntoView({ block: "nearest" });
  }

  #clearResult(): void {
    this.#summary.replaceChildren();
    this.#report.replaceChildren();
  }

  async #openSample({ source, lineCount, fileName, command, options }: Sample): Promise<void> {
    const text = await this.#callPython<string>(
      "tables.read_sample",
      { name: source, line_count: lineCount },
      { activity: "Reading the sample" },
    );
    this.#form.setValues(command, {});
    await this.#openFile(new File([text], fileName));
    this.#form.setValues(command, options);
  }

  async #openFile(file: File): Promise<void> {
    this.#clearResult();
    this.#form.setFile(file);
    this.#form.element.hidden = this.#runButton.disabled = false;
    await this.#readColumns();
  }

  async #readColumns(): Promise<void> {
    const { path, options, files } = this.#form.getInvocation();
    const heading = createElement("p", {}, createElement("strong", {}, path));
    this.#fileSummary.replaceChildren(heading);
    if (!this.#form.hasColumns) return;
    const preview = await this.#callPython<TablePreview>(
      "tables.preview_table",
      { path, encoding: options.encoding },
      { files, activity: "Reading the columns" },
    );
    heading.append(` has ${preview.row_count} rows and ${preview.columns.length} columns.`);
    this.#fileSummary.append(createPreviewTable(preview));
    this.#form.setColumns(preview.columns.map((column) => column.name));
  }

  #startRun(isConfirmed: boolean): void {
    this.#startTask(async () => {
      const invocation = this.#form.getInvocation();
      this.#inputs.disabled = true;
      try {
        const seconds = isConfirmed ? 0 : await this.#estimateSeconds(invocation);
        if (seconds < MIN_WARNING_SECONDS) await this.#runCommand(invocation);
        else this.#showDurationWarning(invocation, seconds);
      } finally {
        this.#inputs.disabled = this.#runButton.disabled = false;
      }
    });
    this.#stopButton.focus();
    this.#runButton.disabled = true;
  }

  #estimateSeconds({ files, ...invocation }: Invocation): Promise<number> {
    const context = { files, activity: "Reading the file" };
    return this.#callPython("estimates.estimate_seconds", invocation, context);
  }

  #showDurationWarning({ command }: Invocation, seconds: number): void {
    const remedy =
      command === "potential" ? "Fewer frames, or a lower --max-equations," : "A smaller file";
    const message =
      `This run will take about ${formatDuration(seconds)} here. ${remedy} is faster, ` +
      "and so is the command line. You can stop at any time.";
    const runButton = createButton("Run anyway", () => this.#startRun(true));
    this.#form.highlightOptions(message);
    this.#alert.replaceChildren(
      createElement("div", { className: "gw-notice" }, createElement("p", {}, message), runButton),
    );
    this.#alert.scrollIntoView({ block: "nearest" });
  }

  async #runCommand(invocation: Invocation): Promise<void> {
    const { files, ...keywordArguments } = invocation;
    const outputKind = describeOutput(invocation);
    const outputName = `${invocation.path.replace(/\.\w+(\.gz)?$/i, "")}-${outputKind}.csv`;
    let text = "";
    this.#clearResult();
    const result = await this.#callPython<CommandResult>(
      "commands.run_command",
      { ...keywordArguments, output_name: outputName },
      { files, activity: `Running ${invocation.command}` },
      (chunk) => {
        text += chunk;
        this.#report.replaceChildren(...createReportBlocks(text));
      },
    );
    const output = new Blob([result.output], { type: "text/csv" });
    const download = () => downloadFile(outputName, output);
    this.#summary.replaceChildren(
      createElement("h2", {}, `Report of ${invocation.command}`),
      createCharts(invocation.command, result.results),
      createButton(`Download the ${outputKind}`, download, "gw-primary"),
    );
    this.#report.append(
      createElement("h3", {}, "The same run on the command line"),
      createElement("pre", { className: "gw-command-line" }, result.command_line),
    );
  }
}

export function mountWidget(element: HTMLElement): void {
  new OwnFilePage(element);
}
