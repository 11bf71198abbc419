/** The page's interface to Python, which runs in a Web Worker. */

import { resolveAsset } from "../assets.ts";
import type { CallOutcome, CallRequest, WorkerMessage } from "./messages.ts";

export interface CallOptions {
  /** Files to write into Python's working directory before the call, by name. */
  files?: Record<string, Blob | string>;
  /** Receives "Loading Python", then "" when the function starts, then its progress labels. */
  onProgress?: (label: string) => void;
  /** Receives what the function writes to standard output and standard error. */
  onOutput?: (text: string) => void;
}

/** The function raised InputError. `message` is the exception's own. */
export class InputError extends Error {}

/** The function raised any other exception (`message` is the traceback), or Python failed. */
export class PythonError extends Error {}

/** `stop` was called before the function returned. */
export class StoppedError extends Error {}

interface PendingCall {
  request: CallRequest;
  options: CallOptions;
  resolve: (json: string) => void;
  reject: (error: Error) => void;
}

/** One Python interpreter. It loads on the first call, and runs calls in order. */
export class PythonWorker {
  #worker: Worker | undefined;
  #queue: PendingCall[] = [];

  /** Call "package.module.function". The arguments and the result must be JSON values. */
  async call<Result>(
    functionName: string,
    keywordArguments: object = {},
    options: CallOptions = {},
  ): Promise<Result> {
    const request = { functionName, keywordArguments, files: options.files ?? {} };
    const json = await new Promise<string>((resolve, reject) => {
      this.#queue.push({ request, options, resolve, reject });
      if (this.#queue.length === 1) this.#sendNextRequest();
    });
    const outcome: CallOutcome<Result> = JSON.parse(json);
    if ("value" in outcome) return outcome.value;
    throw outcome.is_input_error ? new InputError(outcome.error) : new PythonError(outcome.error);
  }

  /**
   * Terminate the interpreter, with its variables and files, and reject every pending call.
   * An interrupt would keep them, but needs SharedArrayBuffer, and so HTTPS and special headers.
   */
  stop(): void {
    this.#terminate(new StoppedError("Stopped."));
  }

  #terminate(error: Error): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const call of this.#queue.splice(0)) call.reject(error);
  }

  #sendNextRequest(): void {
    if (this.#queue.length === 0) return;
    this.#worker ??= this.#createWorker();
    this.#worker.postMessage(this.#queue[0].request);
  }

  #createWorker(): Worker {
    const worker = new Worker(resolveAsset("worker.js"), { type: "module" });
    worker.onmessage = (event) => {
      if (worker === this.#worker) this.#handleMessage(event.data);
    };
    worker.onerror = () => this.#terminate(new PythonError("Python could not be loaded."));
    return worker;
  }

  #handleMessage(message: WorkerMessage): void {
    const call = this.#queue[0];
    switch (message.type) {
      case "progress":
        call.options.onProgress?.(message.label);
        break;
      case "output":
        call.options.onOutput?.(message.text);
        break;
      case "result":
        this.#queue.shift();
        this.#sendNextRequest();
        call.resolve(message.json);
        break;
      case "failure":
        this.#terminate(new PythonError(`Python failed: ${message.message}`));
        break;
    }
  }
}
