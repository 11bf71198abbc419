/** What the explorers share: their layout, their sliders, and the calls that follow a control. */

import type { Chart } from "../chart.ts";
import { createElement } from "../dom.ts";
import { PythonWorker } from "../python/client.ts";

export interface SliderOptions {
  label: string;
  min: number;
  max: number;
  step: number;
  value: number;
  format: (value: number) => string;
  onInput: () => void;
}

export class Slider {
  readonly input = createElement("input", { type: "range" });
  readonly element: HTMLElement;
  readonly #valueText = createElement("span", { className: "gw-slider-value", ariaHidden: "true" });
  readonly #format: (value: number) => string;

  constructor({ label, min, max, step, value, format, onInput }: SliderOptions) {
    Object.assign(this.input, { min, max, step });
    this.#format = format;
    this.value = value;
    this.input.oninput = () => {
      this.#showValue();
      onInput();
    };
    const name = createElement("span", {}, label);
    const children = [name, this.#valueText, this.input];
    this.element = createElement("label", { className: "gw-slider" }, ...children);
  }

  get value(): number {
    return this.input.valueAsNumber;
  }

  set value(value: number) {
    this.input.valueAsNumber = value;
    this.#showValue();
  }

  #showValue(): void {
    this.input.ariaValueText = this.#valueText.textContent = this.#format(this.value);
  }
}

/** Return a positive number with two significant digits, as in 0.032, 320 or 3.2e-6. */
export function formatMagnitude(value: number): string {
  const rounded = Number(value.toPrecision(2));
  return rounded < 1e-4 ? rounded.toExponential() : String(rounded);
}

export interface ExplorerOptions<Result> {
  /** A function of glassware_web.explorers, as "module.function". */
  functionName: string;
  controls: HTMLElement[];
  charts: Chart[];
  /** Draw a result, and return the numbers to list, by name. */
  showResult: (result: Result) => Record<string, string>;
}

/** The panel of an explorer. It is aria-busy until it shows the result of the last request. */
export class Explorer<Result> {
  readonly #python = new PythonWorker();
  readonly #status = createElement("p", { className: "gw-status", role: "status" });
  readonly #metrics = createElement("dl", { ariaLive: "polite" });
  readonly #element: HTMLElement;
  readonly #options: ExplorerOptions<Result>;
  #nextArguments: object | undefined;
  #isCancelled = false;

  constructor(element: HTMLElement, options: ExplorerOptions<Result>) {
    this.#element = element;
    this.#options = options;
    const charts = options.charts.map((chart) => chart.element);
    element.classList.add("gw-panel", "gw-explorer");
    element.ariaBusy = "false";
    element.replaceChildren(
      createElement("div", { className: "gw-controls" }, ...options.controls),
      createElement("div", { className: "gw-charts" }, ...charts),
      this.#metrics,
      this.#status,
    );
  }

  /** Compute and show a result. Of the requests made during a call, only the last one runs. */
  request(keywordArguments: object): void {
    this.#nextArguments = keywordArguments;
    if (this.#element.ariaBusy === "false") void this.#runRequests();
  }

  /** Discard the pending requests and the numbers, and show `message`. */
  cancel(message: string): void {
    this.#nextArguments = undefined;
    this.#isCancelled = true;
    this.#metrics.replaceChildren();
    this.setStatus(message);
  }

  setStatus(message: string): void {
    this.#status.textContent = message;
  }

  async #runRequests(): Promise<void> {
    this.#element.ariaBusy = "true";
    while (this.#nextArguments) {
      const keywordArguments = this.#nextArguments;
      this.#nextArguments = undefined;
      this.#isCancelled = false;
      try {
        const result = await this.#python.call<Result>(
          `glassware_web.explorers.${this.#options.functionName}`,
          keywordArguments,
          { onProgress: (label) => this.#showProgress(label) },
        );
        if (!this.#isCancelled) this.#showResult(result);
      } catch (error) {
        this.setStatus((error as Error).message);
      }
    }
    this.#element.ariaBusy = "false";
  }

  #showProgress(label: string): void {
    if (label && !this.#isCancelled && !this.#metrics.hasChildNodes()) this.setStatus(`${label}…`);
  }

  #showResult(result: Result): void {
    this.setStatus("");
    const items = Object.entries(this.#options.showResult(result)).map(([name, value]) =>
      createElement("div", {}, createElement("dt", {}, name), createElement("dd", {}, value)),
    );
    this.#metrics.replaceChildren(...items);
  }
}
