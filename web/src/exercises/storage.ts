/** The student's answers, in localStorage. Every copy of the site on one origin shares them. */

const KEY_PREFIX = "glassware/answer/";

export interface SavedAnswer {
  code: string;
  /** The outcome of the last check of this `code`. */
  check?: { passed: boolean; summary: string };
}

/** Return the answers by file name. There are none if the browser blocks storage. */
export function loadAnswers(): Record<string, SavedAnswer> {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
    return Object.fromEntries(
      keys.map((key) => [key.slice(KEY_PREFIX.length), JSON.parse(localStorage[key])]),
    );
  } catch {
    return {};
  }
}

export function loadCodes(): Record<string, string> {
  return Object.fromEntries(Object.entries(loadAnswers()).map(([file, { code }]) => [file, code]));
}

/** Return false if storage is blocked or full. */
export function saveAnswer(file: string, answer: SavedAnswer): boolean {
  try {
    localStorage.setItem(KEY_PREFIX + file, JSON.stringify(answer));
    return true;
  } catch {
    return false;
  }
}

/** Call `listener` when another tab, or a page visited before going back, may have saved. */
export function watchAnswers(listener: () => void): void {
  addEventListener("storage", listener);
  addEventListener("pageshow", listener);
}
