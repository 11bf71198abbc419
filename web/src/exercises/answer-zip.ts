/** The zip file of answers, which `python3 exercises grade` accepts. */

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { downloadFile } from "../dom.ts";

const MAX_ANSWER_BYTES = 1_000_000;

export function downloadAnswers(codes: Record<string, string>): void {
  const members = Object.entries(codes).map(([file, code]) => [file, strToU8(code)]);
  const bytes = zipSync(Object.fromEntries(members)) as Uint8Array<ArrayBuffer>;
  downloadFile("glassware-answers.zip", new Blob([bytes], { type: "application/zip" }));
}

/** Return the members of a zip file, at any depth, whose name is one of `files`. */
export async function readAnswers(zip: File, files: string[]): Promise<Record<string, string>> {
  const getBaseName = (path: string) => path.split(/[/\\]/).at(-1) ?? "";
  const members = unzipSync(new Uint8Array(await zip.arrayBuffer()), {
    filter: ({ name, originalSize }) =>
      files.includes(getBaseName(name)) && originalSize <= MAX_ANSWER_BYTES,
  });
  const codes: Record<string, string> = {};
  for (const [path, bytes] of Object.entries(members)) {
    const file = getBaseName(path);
    if (file in codes) throw new Error(`it holds more than one ${file}`);
    codes[file] = strFromU8(bytes).replaceAll("\r\n", "\n");
  }
  return codes;
}
