/** The form that chooses a command and its options for one file. */

import { createElement } from "../dom.ts";
import { createField, type Field } from "./fields.ts";
import {
  type Command,
  getTask,
  hasColumns,
  isXyzName,
  OPTIONS,
  SUMMARY_BY_COMMAND,
} from "./options.ts";

export interface Invocation {
  command: Command;
  path: string;
  options: Record<string, string | string[] | boolean>;
  /** The files that `path` and `options` name. */
  files: Record<string, File>;
}

interface FormHandlers {
  /** Called when the file must be read again: its format or its encoding has changed. */
  onFormatChange: () => void;
  onError: (message: string) => void;
}

export class CommandForm {
  readonly element = createElement("div", { className: "gw-command-form" });
  readonly #radios = new Map<Command, HTMLInputElement>();
  readonly #fields: Field[];
  readonly #advanced = createElement("details", { className: "gw-advanced" });
  #file = new File([], "");
  #command: Command = "classify";

  constructor({ onFormatChange, onError }: FormHandlers) {
    this.#fields = OPTIONS.map((spec) => createField(spec, onError));
    const [basic, advanced] = [false, true].map((isAdvanced) => {
      const fields = this.#fields.filter(({ spec }) => Boolean(spec.isAdvanced) === isAdvanced);
      return createElement("div", { className: "gw-fields" }, ...fields.map((f) => f.element));
    });
    this.#advanced.append(createElement("summary", {}, "More options"), advanced);
    this.element.append(this.#createCommandRadios(onFormatChange), basic, this.#advanced);
    this.#findField("encoding").element.onchange = onFormatChange;
  }

  get hasColumns(): boolean {
    return hasColumns(getTask(this.#command, this.#file.name));
  }

  /** Use this file. Another name resets the form, and a corrected file of the same name does not. */
  setFile(file: File): void {
    const isSameName = file.name === this.#file.name;
    this.#file = file;
    if (isSameName) return;
    const isXyz = isXyzName(file.name);
    for (const [command, radio] of this.#radios) {
      radio.disabled = isXyz && !hasXyzInput(command);
    }
    this.setColumns([]);
    this.setValues(isXyz ? "potential" : "regress", {});
  }

  /** Select a command and these values. Every other option returns to its default. */
  setValues(command: Command, values: Record<string, string>): void {
    for (const field of this.#fields) field.setValue(values[field.spec.name] ?? "");
    this.#selectCommand(command);
  }

  setColumns(columns: string[]): void {
    for (const field of this.#fields) field.setColumns?.(columns);
  }

  /** Mark and reveal the controls of the options that `message` names, and no others. */
  highlightOptions(message: string): void {
    const names: string[] = message.match(/--[a-z][a-z-]*/g) ?? [];
    for (const { spec, element } of this.#listVisibleFields()) {
      const isNamed = element.classList.toggle("gw-named", names.includes(`--${spec.name}`));
      if (isNamed && spec.isAdvanced) this.#advanced.open = true;
    }
  }

  getInvocation(): Invocation {
    const files = new Map([[this.#file.name, this.#file]]);
    const options: Invocation["options"] = {};
    for (const { spec, getValue } of this.#listVisibleFields()) {
      const value = getValue();
      if (value instanceof File) {
        let path = value.name;
        while (files.has(path)) path = `${spec.name}-${path}`;
        files.set(path, value);
        options[spec.name] = path;
      } else {
        options[spec.name] = value;
      }
    }
    const path = this.#file.name;
    return { command: this.#command, path, options, files: Object.fromEntries(files) };
  }

  #findField(name: string): Field {
    return this.#fields.find(({ spec }) => spec.name === name) as Field;
  }

  #listVisibleFields(): Field[] {
    return this.#fields.filter(({ element }) => !element.hidden);
  }

  #createCommandRadios(onFormatChange: () => void): HTMLElement {
    const labels = (Object.keys(SUMMARY_BY_COMMAND) as Command[]).map((command) => {
      const radio = createElement("input", { type: "radio", name: "command" });
      radio.onchange = () => {
        const hadColumns = this.hasColumns;
        this.#selectCommand(command);
        if (this.hasColumns !== hadColumns) onFormatChange();
      };
      this.#radios.set(command, radio);
      const summary = createElement("small", {}, SUMMARY_BY_COMMAND[command]);
      return createElement("label", {}, radio, createElement("strong", {}, command), summary);
    });
    const properties = { className: "gw-commands", role: "radiogroup", ariaLabel: "Command" };
    return createElement("div", properties, ...labels);
  }

  #selectCommand(command: Command): void {
    this.highlightOptions("");
    this.#command = command;
    for (const [name, radio] of this.#radios) radio.checked = name === command;
    const task = getTask(command, this.#file.name);
    for (const { spec, element } of this.#fields) element.hidden = !spec.tasks.includes(task);
  }
}

function hasXyzInput(command: Command): boolean {
  return command === "embed" || command === "potential";
}
