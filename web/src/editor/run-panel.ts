/** The toolbar, status line and output below an editor. */

import { createButton, createElement } from "../dom.ts";
import { type CallOptions, StoppedError } from "../python/client.ts";

/** glassware_web.student_code.Failure */
export interface Failure {
  message: string;
  line: number | null;
}

export class RunPanel {
  readonly toolbar = createElement("div", { className: "gw-toolbar" });
  readonly output = createElement("pre", { className: "gw-output", tabIndex: 0 });
  readonly status = createElement("span", { className: "gw-status", role: "status" });
  readonly #runButtons: HTMLButtonElement[];
  readonly #stopButton: HTMLButtonElement;

  constructor(runButtons: HTMLButtonElement[], onStop: () => void, onReset: () => void) {
    this.#runButtons = runButtons;
    this.#stopButton = createButton("Stop", onStop);
    const resetButton = createButton("Reset", onReset);
    this.toolbar.append(...runButtons, this.#stopButton, resetButton, this.status);
    this.setRunning(false);
  }

  /** Buttons get aria-disabled, because a `disabled` one would lose the keyboard focus. */
  setRunning(isRunning: boolean): void {
    for (const button of this.#runButtons) button.ariaDisabled = String(isRunning);
    this.#stopButton.ariaDisabled = String(!isRunning);
    this.status.classList.toggle("gw-busy", isRunning);
  }

  setStatus(text: string): void {
    this.status.textContent = text;
  }

  /** Clear the output, and return the callbacks that show a call's progress and output. */
  startCall(): Required<Pick<CallOptions, "onProgress" | "onOutput">> {
    const text = new Text();
    this.output.replaceChildren(text);
    return {
      onProgress: (label) => this.setStatus(label || "Running"),
      onOutput: (chunk) => text.appendData(chunk),
    };
  }

  showFailure(message: string): void {
    this.output.append(createElement("span", { className: "gw-error" }, message));
    this.setStatus("Failed");
  }

  /** Show why a call was rejected. */
  showRejection(error: unknown): void {
    if (error instanceof StoppedError) this.setStatus("Stopped");
    else this.showFailure(error instanceof Error ? error.message : String(error));
  }
}
