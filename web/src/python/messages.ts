/** The messages between the page and the Python worker. */

export interface CallRequest {
  functionName: string;
  keywordArguments: object;
  files: Record<string, Blob | string>;
}

export type WorkerMessage =
  | { type: "progress"; label: string }
  | { type: "output"; text: string }
  | { type: "result"; json: string }
  | { type: "failure"; message: string };

/** The JSON that glassware_web.bridge.call_function returns. */
export type CallOutcome<Result> = { value: Result } | { error: string; is_input_error: boolean };
