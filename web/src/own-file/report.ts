/** A command's text report, and the first rows of its input, as elements. All of it stays text. */

import { createElement } from "../dom.ts";

export interface TablePreview {
  row_count: number;
  columns: { name: string; first_cells: string[] }[];
}

const MAX_PREVIEW_COLUMN_COUNT = 30;

/** Convert one block of glassware.io.text.format_section, or a warning. */
function createBlock(block: string): HTMLElement {
  if (block.startsWith("## ")) return createElement("h3", {}, block.slice(3));
  if (block.startsWith("  ")) {
    return createElement("pre", { tabIndex: 0 }, block.replace(/^ {2}/gm, ""));
  }
  return createElement("p", { className: block.startsWith("warning: ") ? "gw-notice" : "" }, block);
}

export function createReportBlocks(text: string): HTMLElement[] {
  return text.trimEnd().split("\n\n").filter(Boolean).map(createBlock);
}

export function createPreviewTable(preview: TablePreview): HTMLElement {
  const columns = preview.columns.slice(0, MAX_PREVIEW_COLUMN_COUNT);
  const header = columns.map(({ name }) => createElement("th", {}, name));
  const rows = columns[0].first_cells.map((_, row) =>
    columns.map(({ first_cells }) => createElement("td", {}, first_cells[row])),
  );
  const table = createElement(
    "table",
    { ariaLabel: "The first rows" },
    ...[header, ...rows].map((cells) => createElement("tr", {}, ...cells)),
  );
  return createElement("div", { className: "gw-preview", tabIndex: 0 }, table);
}
