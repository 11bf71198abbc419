/** One exercise: an editor that saves as the student types, with Check and Run. */

import { createButton, createElement, createFileButton } from "../dom.ts";
import { Editor } from "../editor/editor.ts";
import { type Failure, RunPanel } from "../editor/run-panel.ts";
import { type CallOptions, PythonWorker } from "../python/client.ts";
import { downloadAnswers } from "./answer-zip.ts";
import { loadCodes, type SavedAnswer, saveAnswer, watchAnswers } from "./storage.ts";

/** glassware_web.answers.CheckReport */
interface CheckReport {
  passed: boolean;
  summary: string;
  functions: [name: string, status: string][];
  details: string[];
  is_essay_missing: boolean;
}

type Settings = Record<"file" | "number" | "timeoutSeconds" | "timeoutHint", string>;

const STORAGE_WARNING =
  "This browser's storage is blocked or full. Download your work before you leave this page.";

function renderReport(report: CheckReport): HTMLElement[] {
  const items = report.functions.map(([name, status]) =>
    createElement(
      "li",
      { className: status === "passed" ? "gw-passed" : "gw-not-passed" },
      createElement("code", {}, name),
      ` ${status}`,
    ),
  );
  const notes = [...report.details, ...(report.is_essay_missing ? ["ESSAY is not written."] : [])];
  return [createElement("ul", {}, ...items), ...notes.map((note) => createElement("p", {}, note))];
}

class Exercise {
  readonly #settings: Settings;
  readonly #starter: string;
  readonly #python = new PythonWorker();
  readonly #editor: Editor;
  readonly #panel: RunPanel;
  readonly #report = createElement("div", { className: "gw-report", ariaLive: "polite" });
  readonly #storageWarning = createElement("span", { className: "gw-error", role: "alert" });
  readonly #dataFileNames = createElement("span", { className: "gw-status" });
  readonly #dataFiles: Record<string, File> = {};
  #savedCode: string | undefined;
  #isRunning = false;

  constructor(element: HTMLElement) {
    this.#settings = element.dataset as Settings;
    this.#starter = element.querySelector("pre")?.textContent ?? "";
    this.#savedCode = loadCodes()[this.#settings.file];
    const check = () => this.#runExclusively(() => this.#checkAnswer());
    const run = () => this.#runExclusively(() => this.#runExperiment());
    this.#editor = new Editor(this.#savedCode ?? this.#starter, {
      label: this.#settings.file,
      onSubmit: check,
      wrapsLines: this.#starter.includes("\nESSAY = "),
      onChange: (code) => {
        this.#report.classList.add("gw-stale");
        if (code !== this.#savedCode) this.#save({ code });
      },
    });
    this.#editor.foldDocstring();
    this.#panel = new RunPanel(
      [createButton("Check", check, "gw-primary"), createButton("Run", run)],
      () => this.#python.stop(),
      () => this.#reset(),
    );
    this.#panel.toolbar.append(this.#editor.keyboardHelp);
    const { toolbar, output } = this.#panel;
    element.dataset.label = this.#settings.file;
    element.replaceChildren(this.#editor.element, toolbar, this.#report, output);
    element.after(this.#createFileToolbar());
    watchAnswers(() => this.#loadSavedCode());
  }

  #createFileToolbar(): HTMLElement {
    const attachFiles = (files: File[]) => {
      for (const file of files) this.#dataFiles[file.name] = file;
      const names = Object.keys(this.#dataFiles).join(", ");
      this.#dataFileNames.textContent = `Your code can open ${names} until you leave this page.`;
    };
    return createElement(
      "div",
      { className: "gw-toolbar" },
      createButton("Download all answers", () => downloadAnswers(this.#collectCodes())),
      createFileButton("Attach a data file", "", attachFiles),
      this.#dataFileNames,
      this.#storageWarning,
    );
  }

  #collectCodes(): Record<string, string> {
    return { ...loadCodes(), [this.#settings.file]: this.#editor.code };
  }

  #save(answer: SavedAnswer): void {
    const isSaved = saveAnswer(this.#settings.file, answer);
    if (isSaved) this.#savedCode = answer.code;
    this.#storageWarning.textContent = isSaved ? "" : STORAGE_WARNING;
  }

  #loadSavedCode(): void {
    const code = loadCodes()[this.#settings.file];
    if (code === undefined || code === this.#savedCode) return;
    this.#savedCode = code;
    this.#editor.code = code;
    this.#editor.foldDocstring();
  }

  #reset(): void {
    if (this.#editor.code === this.#starter) return;
    if (!confirm("Replace your answer by the starter?")) return;
    if (this.#isRunning) this.#python.stop();
    this.#editor.code = this.#starter;
    this.#editor.foldDocstring();
    this.#clearResults();
  }

  #clearResults(): void {
    this.#report.replaceChildren();
    this.#report.classList.remove("gw-stale");
    this.#panel.output.replaceChildren();
    this.#panel.setStatus("");
    this.#editor.markErrorLine(null);
  }

  async #runExclusively(action: () => Promise<void>): Promise<void> {
    if (this.#isRunning) return;
    this.#isRunning = true;
    this.#panel.setRunning(true);
    this.#clearResults();
    try {
      await action();
    } catch (error) {
      this.#panel.showRejection(error);
    }
    this.#isRunning = false;
    this.#panel.setRunning(false);
  }

  #callPython<Result>(name: string, options: CallOptions): Promise<Result> {
    return this.#python.call<Result>(
      `glassware_web.answers.${name}`,
      { number: Number(this.#settings.number), answers: this.#collectCodes() },
      { ...options, files: this.#dataFiles },
    );
  }

  async #checkAnswer(): Promise<void> {
    const { code } = this.#editor;
    let timer: number | undefined;
    const stopOnTimeout = () => {
      this.#python.stop();
      this.#report.append(createElement("p", {}, this.#settings.timeoutHint));
    };
    const onProgress = (label: string) => {
      this.#panel.setStatus(label || "Checking");
      // The first empty label says that Python has loaded, which must not count as the answer's time.
      if (!label) timer ??= window.setTimeout(stopOnTimeout, 1000 * +this.#settings.timeoutSeconds);
    };
    try {
      const report = await this.#callPython<CheckReport>("check_answer", { onProgress });
      const { passed, summary } = report;
      this.#panel.setStatus(summary);
      this.#report.replaceChildren(...renderReport(report));
      this.#report.scrollIntoView({ block: "nearest" });
      if (code === this.#editor.code) this.#save({ code, check: { passed, summary } });
    } finally {
      clearTimeout(timer);
    }
  }

  async #runExperiment(): Promise<void> {
    const failure = await this.#callPython<Failure | null>("run_answer", this.#panel.startCall());
    this.#editor.markErrorLine(failure?.line ?? null);
    if (failure) this.#panel.showFailure(failure.message);
    else this.#panel.setStatus("Finished");
    this.#panel.output.scrollIntoView({ block: "nearest" });
  }
}

export function mountWidget(element: HTMLElement): void {
  new Exercise(element);
}
