/** Small DOM helpers. Strings always become text nodes, never markup. */

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function createButton(
  label: string,
  onClick: () => void,
  className = "",
): HTMLButtonElement {
  const button = createElement("button", { type: "button" }, label);
  button.className = `gw-button ${className}`.trim();
  button.onclick = () => {
    if (button.ariaDisabled !== "true") onClick();
  };
  return button;
}

/** Return a button that opens the file chooser. `accept` is a list such as ".zip,.py". */
export function createFileButton(
  label: string,
  accept: string,
  onChoose: (files: File[]) => void,
): HTMLButtonElement {
  const input = createElement("input", { type: "file", multiple: true, accept });
  input.onchange = () => {
    onChoose([...(input.files ?? [])]);
    input.value = ""; // so that choosing the same file again is a change
  };
  return createButton(label, () => input.click());
}

export function downloadFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  createElement("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
