// Errors and remarks: at their places in the editors, and in a list.
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Message } from "../protocol.ts";
import { byId, element } from "./dom.ts";
import type { Editor } from "./editor.ts";

const SEVERITIES = { error: "error", warning: "warning", remark: "info", note: "hint" } as const;

/** The list would be slow with thousands, and the editor has them all. */
const MOST_LISTED = 200;

function diagnosticOf({ severity, text, line, column }: Message, editor: Editor): Diagnostic {
  const from = editor.offsetOf(line, column - 1);
  const [word] = /^[\w%@.$"-]*/.exec(editor.view.state.sliceDoc(from, from + 80)) ?? [""];
  return { from, to: from + word.length, severity: SEVERITIES[severity], message: text };
}

function itemFor({ severity, text, line, column, editor: name }: Message, editor: Editor): HTMLElement {
  const onclick = (): void => {
    editor.goTo(line, column - 1);
    editor.view.focus();
  };
  const place = line === 0 ? "" : `${name === "passes" ? "passes:" : ""}${line}:${column}`;
  const label = severity === "remark" ? text : `${severity}: ${text}`;
  return element("li", {}, element("button", { className: severity, onclick }, element("span", {}, place), label));
}

/** Replaces all the messages that are shown. */
export function showMessages(messages: readonly Message[], editors: Readonly<Record<Message["editor"], Editor>>): void {
  for (const [name, editor] of Object.entries(editors)) {
    const own = messages.filter((message) => message.editor === name && message.line > 0);
    const diagnostics = own.map((message) => diagnosticOf(message, editor));
    editor.view.dispatch(setDiagnostics(editor.view.state, diagnostics));
  }
  const firstError = Math.max(
    0,
    messages.findIndex(({ severity }) => severity === "error"),
  );
  const listed = [...messages.slice(firstError), ...messages.slice(0, firstError)].slice(0, MOST_LISTED);
  byId("messages", HTMLElement).replaceChildren(...listed.map((each) => itemFor(each, editors[each.editor])));
}
