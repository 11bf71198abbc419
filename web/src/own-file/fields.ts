/** The form control of each kind of option. */

import { createButton, createElement, createFileButton } from "../dom.ts";
import { loadFile } from "./file-loading.ts";
import type { OptionSpec } from "./options.ts";

export type FieldValue = string | string[] | boolean | File;

interface Control {
  element: HTMLElement;
  /** An empty string, an empty list and false all leave the option out. */
  getValue(): FieldValue;
  /** Select `value`. The empty string restores the default. */
  setValue(value: string): void;
  /** Offer these columns, and keep selected those that remain. */
  setColumns?(columns: string[]): void;
}

export interface Field extends Control {
  spec: OptionSpec;
}

function createSelectControl(spec: OptionSpec): Control {
  const select = createElement("select");
  const setChoices = (choices: string[]) => {
    const selected = select.value;
    const options = choices.map((name) => new Option(name, name, false, name === selected));
    select.replaceChildren(new Option(`(${spec.placeholder})`, ""), ...options);
  };
  setChoices(spec.values ?? []);
  return {
    element: select,
    getValue: () => select.value,
    setValue(value) {
      select.value = value;
    },
    setColumns: spec.control === "column" ? setChoices : undefined,
  };
}

function createColumnListControl(spec: OptionSpec): Control {
  const summary = createElement("summary");
  const list = createElement("div", { className: "gw-column-list" });
  const getValue = () =>
    [...list.querySelectorAll<HTMLInputElement>(":checked")].map((input) => input.value);
  const updateSummary = () => {
    summary.textContent = getValue().join(", ") || `(${spec.placeholder})`;
  };
  list.onchange = updateSummary;
  return {
    element: createElement("details", { className: "gw-column-picker" }, summary, list),
    getValue,
    setValue(value) {
      for (const input of list.querySelectorAll("input")) input.checked = input.value === value;
      updateSummary();
    },
    setColumns(columns) {
      const selected = new Set(getValue());
      const labels = columns.map((value) => {
        const properties = { type: "checkbox", value, checked: selected.has(value) };
        return createElement("label", {}, createElement("input", properties), value);
      });
      list.replaceChildren(...labels);
      updateSummary();
    },
  };
}

function createTextControl({ name, placeholder, values = [] }: OptionSpec): Control {
  const properties = { type: "text", placeholder: `(${placeholder})`, spellcheck: false };
  const input = createElement("input", { ...properties, autocapitalize: "off" });
  const suggestions = values.map((value) => new Option(value));
  const list = createElement("datalist", { id: `gw-values-${name}` }, ...suggestions);
  if (values.length > 0) input.setAttribute("list", list.id);
  return {
    element: createElement("span", {}, input, list),
    getValue: () => input.value.trim(),
    setValue(value) {
      input.value = value;
    },
  };
}

function createCheckboxControl(): Control {
  const input = createElement("input", { type: "checkbox" });
  return {
    element: input,
    getValue: () => input.checked,
    setValue(value) {
      input.checked = Boolean(value);
    },
  };
}

function createFileControl(onError: (message: string) => void): Control {
  let selected: File | undefined;
  const selectFile = (file?: File) => {
    selected = file;
    chooseButton.textContent = file?.name ?? "Choose…";
    removeButton.hidden = !file;
  };
  const chooseButton = createFileButton("", "", (files) =>
    loadFile(files, { onFile: selectFile, onError }),
  );
  const removeButton = createButton("Remove", () => {
    selectFile();
    chooseButton.focus();
  });
  return {
    element: createElement("div", { className: "gw-toolbar" }, chooseButton, removeButton),
    getValue: () => selected ?? "",
    setValue: () => selectFile(),
  };
}

/** Return a labelled control. `onError` receives the message about a file that cannot be read. */
export function createField(spec: OptionSpec, onError: (message: string) => void): Field {
  const createControl = {
    column: createSelectControl,
    choice: createSelectControl,
    columns: createColumnListControl,
    text: createTextControl,
    checkbox: createCheckboxControl,
    file: () => createFileControl(onError),
  }[spec.control];
  const control = createControl(spec);
  const caption = [`${spec.label} `, createElement("code", {}, `--${spec.name}`)];
  const isGroup = spec.control === "columns" || spec.control === "file";
  const element = isGroup
    ? createElement("fieldset", {}, createElement("legend", {}, ...caption))
    : createElement("label", {}, createElement("span", {}, ...caption));
  element.className = "gw-field";
  element.dataset.option = spec.name;
  element.append(control.element);
  return { ...control, spec, element };
}
