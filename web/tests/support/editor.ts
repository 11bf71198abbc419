/** Actions on an example or an exercise, as a student performs them. */

import type { Locator } from "playwright-core";

export function getButton(widget: Locator, name: string): Locator {
  return widget.getByRole("button", { name, exact: true });
}

export async function replaceCode(widget: Locator, code: string): Promise<void> {
  await widget.getByRole("textbox").press("ControlOrMeta+a");
  await widget.page().keyboard.insertText(code);
}

export async function waitForStatus(widget: Locator, text: string | RegExp): Promise<void> {
  await widget.getByRole("status").filter({ hasText: text }).waitFor();
}

/** Wait until the widget's run has ended, and return its status. */
export async function waitUntilIdle(widget: Locator): Promise<string> {
  return widget.locator(".gw-status:not(.gw-busy)").innerText({ timeout: 600_000 });
}

/** Press a button that starts Python, and return the status when the run has ended. */
export async function pressAndWait(widget: Locator, name: string): Promise<string> {
  await getButton(widget, name).click();
  return waitUntilIdle(widget);
}

export async function readOutput(widget: Locator): Promise<string> {
  return (await widget.locator(".gw-output").textContent()) ?? "";
}
