/** The list of exercises: each one's status, and the download and upload of all answers. */

import { createButton, createElement, createFileButton } from "../dom.ts";
import { downloadAnswers, readAnswers } from "./answer-zip.ts";
import { loadAnswers, loadCodes, saveAnswer, watchAnswers } from "./storage.ts";

const cells = [...document.querySelectorAll<HTMLElement>("[data-status-of]")];
const files = cells.map((cell) => cell.dataset.statusOf ?? "");

/** Save the answers in `zip`, and return a message for the student. */
async function importAnswers(zip: File): Promise<string> {
  let codes: Record<string, string>;
  try {
    codes = await readAnswers(zip, files);
  } catch (error) {
    return `${zip.name} cannot be read as a zip file of answers: ${(error as Error).message}.`;
  }
  const names = Object.keys(codes);
  if (names.length === 0) return `${zip.name} holds no file with a name such as ${files[0]}.`;
  const saved = loadCodes();
  const changed = names.filter((file) => saved[file] !== codes[file]);
  const conflicts = changed.filter((file) => file in saved);
  if (conflicts.length > 0 && !confirm(`Replace your saved ${conflicts.join(", ")}?`)) {
    return "Nothing was changed.";
  }
  return changed.every((file) => saveAnswer(file, { code: codes[file] }))
    ? `Opened ${names.length} of ${files.length} exercises from ${zip.name}.`
    : "This browser's storage is blocked or full, so not every answer was saved.";
}

export function mountWidget(element: HTMLElement): void {
  const status = createElement("span", { className: "gw-status", role: "status" });
  const downloadButton = createButton(
    "Download all answers",
    () => downloadAnswers(loadCodes()),
    "gw-primary",
  );

  function showStatuses(): void {
    const answers = loadAnswers();
    for (const [index, cell] of cells.entries()) {
      const answer = answers[files[index]];
      cell.textContent = answer ? (answer.check?.summary ?? "not checked") : "";
      cell.className = answer?.check?.passed ? "gw-passed" : "gw-status";
    }
    const passedCount = files.filter((file) => answers[file]?.check?.passed).length;
    status.textContent = `${passedCount} of ${files.length} passed`;
    downloadButton.ariaDisabled = String(Object.keys(answers).length === 0);
  }

  const uploadButton = createFileButton("Open a zip of answers", ".zip", async (zips) => {
    const messages = [];
    for (const zip of zips) messages.push(await importAnswers(zip));
    showStatuses();
    status.textContent = messages.join(" ");
  });
  element.className = "gw-panel gw-toolbar";
  element.append(downloadButton, uploadButton, status);
  showStatuses();
  watchAnswers(showStatuses);
}
