/** The Python editor of the examples and the exercises. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  codeFolding,
  foldEffect,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { createElement } from "../dom.ts";

export interface EditorOptions {
  /** The accessible name. */
  label: string;
  /** Called on Shift+Enter, and on Ctrl+Enter or Command+Enter. */
  onSubmit: () => void;
  onChange: (code: string) => void;
  wrapsLines?: boolean;
}

const KEYBOARD_HELP = "Shift+Enter submits · Esc, then Tab, leaves the editor";
const TOOLBAR_HEIGHT = 60; // pixels; a sticky toolbar must not cover the cursor
const ERROR_LINE = Decoration.line({ class: "gw-error-line" });

export class Editor {
  readonly element = createElement("div", { className: "gw-editor" });
  readonly keyboardHelp = createElement("span", { className: "gw-keyboard-help" }, KEYBOARD_HELP);
  readonly #errorLine = new Compartment();
  readonly #view: EditorView;

  constructor(code: string, { label, onSubmit, onChange, wrapsLines }: EditorOptions) {
    const submit = () => {
      onSubmit();
      return true;
    };
    this.#view = new EditorView({
      doc: code,
      parent: this.element,
      extensions: [
        keymap.of([
          { key: "Shift-Enter", run: submit },
          { key: "Mod-Enter", run: submit },
          indentWithTab,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        python(),
        indentUnit.of("    "),
        indentOnInput(),
        history(),
        lineNumbers(),
        bracketMatching(),
        codeFolding({ placeholderText: "the task, as above" }),
        syntaxHighlighting(classHighlighter),
        wrapsLines ? EditorView.lineWrapping : [],
        EditorView.scrollMargins.of(() => ({ bottom: TOOLBAR_HEIGHT })),
        this.#errorLine.of([]),
        EditorView.contentAttributes.of({ "aria-label": label, "aria-description": KEYBOARD_HELP }),
        EditorView.updateListener.of((update) => {
          if (!update.docChanged) return;
          this.markErrorLine(null);
          onChange(this.code);
        }),
      ],
    });
    this.#letTabPassUntilEditing();
  }

  /** Tab indents only after a click or another key, so that it moves through an unedited page. */
  #letTabPassUntilEditing(): void {
    let isEditing = false;
    const handleKey = (event: KeyboardEvent) => {
      if (event.key === "Tab" && !isEditing) event.stopPropagation();
      else if (event.key !== "Shift") isEditing = event.key !== "Escape";
    };
    this.element.addEventListener("keydown", handleKey, { capture: true });
    this.element.addEventListener("pointerdown", () => {
      isEditing = true;
    });
    this.element.addEventListener("focusout", () => {
      if (document.hasFocus()) isEditing = false; // not when the user switches windows
    });
  }

  get code(): string {
    return this.#view.state.doc.toString();
  }

  set code(code: string) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: code } });
  }

  /** Highlight a line, counted from 1, until the next edit. `null` removes the highlight. */
  markErrorLine(line: number | null): void {
    const { doc } = this.#view.state;
    const ranges = line && line <= doc.lines ? [ERROR_LINE.range(doc.line(line).from)] : [];
    const decorations = EditorView.decorations.of(Decoration.set(ranges));
    this.#view.dispatch({ effects: this.#errorLine.reconfigure(decorations) });
  }

  /** Fold the docstring at the top, so that line numbers stay those of the file. */
  foldDocstring(): void {
    const docstring = /^r?"""[\s\S]*?"""/.exec(this.code)?.[0];
    if (!docstring) return;
    this.#view.dispatch({ effects: foldEffect.of({ from: 0, to: docstring.length }) });
  }
}
