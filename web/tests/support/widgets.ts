/** Operating the explorers and the page for a file. */

import type { Page } from "playwright-core";

export async function waitUntilIdle(page: Page): Promise<void> {
  await page.locator("[data-widget][aria-busy=false]").waitFor();
}

export async function clickButton(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
  await waitUntilIdle(page);
}

/** Return the numbers that an explorer lists, by name, once it has answered. */
export async function readMetrics(page: Page): Promise<Record<string, string>> {
  await waitUntilIdle(page);
  const names = await page.locator(".gw-explorer dt").allTextContents();
  const values = await page.locator(".gw-explorer dd").allTextContents();
  return Object.fromEntries(names.map((name, index) => [name, values[index]]));
}

export interface InputFile {
  name: string;
  buffer: Buffer;
}

/** Call `openDialog`, and answer the file dialog that it opens. */
export async function chooseFile(
  page: Page,
  file: InputFile,
  openDialog = () => page.getByRole("button", { name: "Choose a file" }).click(),
): Promise<void> {
  const [dialog] = await Promise.all([page.waitForEvent("filechooser"), openDialog()]);
  await dialog.setFiles({ ...file, mimeType: "application/octet-stream" });
  await page.getByText(file.name, { exact: true }).last().waitFor();
  await waitUntilIdle(page);
}
