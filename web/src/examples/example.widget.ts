/** The editable examples of a page. They share one interpreter and one namespace. */

import { createButton } from "../dom.ts";
import { Editor } from "../editor/editor.ts";
import { type Failure, RunPanel } from "../editor/run-panel.ts";
import { PythonWorker } from "../python/client.ts";

const python = new PythonWorker();
const elements = [...document.querySelectorAll(".gw-example")];
const examples: Example[] = [];
/** The code of the first examples, as the interpreter last ran them in order. */
let executedCodes: string[] = [];
let queue = Promise.resolve();
const pendingRuns = new Set<Example>();

function stopAll(): void {
  for (const example of pendingRuns) example.finishRun("Stopped");
  python.stop();
  executedCodes = [];
}

class Example {
  readonly #index: number;
  readonly #originalCode: string;
  readonly #originalOutput: string;
  readonly #editor: Editor;
  readonly #panel: RunPanel;

  constructor(element: HTMLElement, index: number) {
    this.#index = index;
    this.#originalCode = element.querySelector(".highlight-python")?.textContent.trim() ?? "";
    this.#originalOutput = element.querySelector(".highlight-text pre")?.textContent ?? "";
    const run = () => this.#requestRun();
    this.#editor = new Editor(this.#originalCode, {
      label: `Example ${index + 1}`,
      onSubmit: run,
      onChange: () => this.#panel.output.classList.add("gw-stale"),
    });
    this.#panel = new RunPanel([createButton("Run", run, "gw-primary")], stopAll, () =>
      this.#reset(),
    );
    this.#panel.output.textContent = this.#originalOutput;
    this.#panel.toolbar.append(this.#editor.keyboardHelp);
    element.dataset.label = `Example ${index + 1}`;
    element.replaceChildren(this.#editor.element, this.#panel.toolbar, this.#panel.output);
  }

  finishRun(status?: string): void {
    pendingRuns.delete(this);
    this.#panel.setRunning(false);
    if (status) this.#panel.setStatus(status);
  }

  #reset(): void {
    if (pendingRuns.has(this)) stopAll();
    this.#editor.code = this.#originalCode;
    this.#panel.output.textContent = this.#originalOutput;
    this.#panel.output.classList.remove("gw-stale");
    this.#panel.setStatus("");
  }

  #requestRun(): void {
    if (pendingRuns.has(this)) return;
    pendingRuns.add(this);
    this.#panel.setRunning(true);
    this.#panel.setStatus("Waiting for another example");
    queue = queue.then(async () => {
      if (!pendingRuns.has(this)) return;
      try {
        await this.#runWithPredecessors();
      } catch (error) {
        executedCodes = [];
        this.#panel.showRejection(error);
      }
      this.finishRun();
    });
  }

  /** First run the earlier examples, from the first one that has not run as it now stands. */
  async #runWithPredecessors(): Promise<void> {
    for (const earlier of examples.slice(0, this.#index)) {
      if (executedCodes[earlier.#index] === earlier.#editor.code) continue;
      const number = earlier.#index + 1;
      const showProgress = (label: string) =>
        this.#panel.setStatus(`Running example ${number} first${label && `: ${label}`}`);
      if (!(await earlier.#execute(showProgress))) {
        this.#panel.setStatus(`Example ${number} runs first, and failed. Correct or reset it.`);
        return;
      }
    }
    await this.#execute((label) => this.#panel.setStatus(label || "Running"));
  }

  /** Run this example's code alone, and return whether it succeeded. */
  async #execute(onProgress: (label: string) => void): Promise<boolean> {
    const { code } = this.#editor;
    executedCodes = executedCodes.slice(0, this.#index);
    // The output keeps its height while it is empty, so that the page does not jump.
    const { output } = this.#panel;
    output.style.minHeight = `${output.offsetHeight}px`;
    output.classList.remove("gw-stale");
    try {
      const failure = await python.call<Failure | null>(
        "glassware_web.examples.run_example",
        { index: this.#index, code },
        { ...this.#panel.startCall(), onProgress },
      );
      this.#editor.markErrorLine(failure?.line ?? null);
      if (failure) {
        this.#panel.showFailure(failure.message);
        return false;
      }
      executedCodes.push(code);
      this.#panel.setStatus("Finished");
      return true;
    } finally {
      output.style.minHeight = "";
    }
  }
}

export function mountWidget(element: HTMLElement): void {
  const index = elements.indexOf(element);
  examples[index] = new Example(element, index);
}
