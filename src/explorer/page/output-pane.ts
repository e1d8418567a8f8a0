import { lineNumbers } from "@codemirror/view";
import type { Diff, Listing, Step } from "../protocol.ts";
import { byId, element } from "./dom.ts";
import { type Cursor, Editor } from "./editor.ts";
import { LANGUAGES } from "./languages.ts";
import type { Service } from "./workers.ts";

/** A line on show. Its `number` in the step's own text is 0 if the step removed it. */
interface Row {
  readonly text: string;
  readonly origin: string;
  readonly number: number;
  readonly change: "added" | "removed" | "";
}

/** What the cursor is on. */
export interface OutputSelection {
  readonly sourceLines: readonly number[];
  /** The place in the step's own text, if that is MLIR. */
  readonly place?: { readonly text: string; readonly offset: number };
}

function rowsOf({ text, origins }: Listing): Row[] {
  const originOf = origins.split("\n");
  return text.split("\n").map((text, i) => ({ text, origin: originOf[i] ?? "", number: i + 1, change: "" }));
}

function interleave(before: readonly Row[], after: readonly Row[], diff: Diff): Row[] {
  return Array.from(diff.after, (number, i) => {
    if (number === 0) return { ...before[diff.before[i] - 1], number, change: "removed" };
    return diff.before[i] === 0 ? { ...after[number - 1], change: "added" } : after[number - 1];
  });
}

/** One step's text, or what the step changed. */
export class OutputPane {
  readonly #editor = new Editor(byId("output", HTMLElement), "Output", { onMove: (cursor) => this.#moved(cursor) });
  readonly #asDiff = byId("as-diff", HTMLInputElement);
  readonly #nextChange = byId("next-change", HTMLButtonElement);
  #shown: { step: Step; before: Listing | undefined; after: Listing } | undefined;
  #rows: readonly Row[] = [];
  #sourceLine = 0;

  constructor(
    private readonly differ: Service<"diff">,
    private readonly onSelect: (selection: OutputSelection) => void,
  ) {
    this.#asDiff.onchange = () => this.#render();
    this.#nextChange.onclick = () => {
      const starts = this.#rows.flatMap(({ change }, i) => (change && !this.#rows[i - 1]?.change ? i + 1 : []));
      this.#editor.goTo(starts.find((line) => line > this.#editor.cursor.line) ?? starts[0]);
    };
  }

  show(steps: readonly Step[], index: number): void {
    const step = steps[index];
    if (step === this.#shown?.step) return;
    const listingAt = (end: number): Listing | undefined =>
      steps.findLast(({ listing, language }, i) => i <= end && listing && language === step.language)?.listing;
    this.#shown = { step, before: listingAt(index - 1), after: listingAt(index) ?? { text: "", origins: "" } };
    this.#render();
  }

  /** Marks what a source line became, and scrolls there unless told to stay. */
  link(sourceLine: number, { stays = false } = {}): void {
    this.#sourceLine = sourceLine;
    const mention = new RegExp(`\\b${sourceLine}\\b`);
    const isLinked = (row: Row): boolean => row.number > 0 && mention.test(row.origin);
    const rows = this.#rows;
    this.#editor.styleLines((line) => (rows[line - 1] && isLinked(rows[line - 1]) ? "linked" : rows[line - 1]?.change));
    const first = rows.findIndex(isLinked);
    if (!stays) this.#editor.reveal(1 + (first >= 0 ? first : rows.findIndex(({ change }) => change)));
  }

  #render(): void {
    const shown = this.#shown;
    if (!shown) return;
    const { step, before, after } = shown;
    this.#asDiff.disabled = !before;
    if (!before || before === after || !this.#asDiff.checked) {
      this.#fill(step, rowsOf(after));
      return;
    }
    this.differ.ask({ before: before.text, after: after.text }, (diff) => {
      if (shown === this.#shown && this.#asDiff.checked)
        this.#fill(step, interleave(rowsOf(before), rowsOf(after), diff));
    });
  }

  #fill({ name, language, listing }: Step, rows: readonly Row[]): void {
    this.#rows = rows;
    const formatNumber = (line: number): string => {
      const { number = line, change = "" } = rows[line - 1] ?? {};
      return change === "removed" ? "−" : `${change ? "+ " : ""}${number}`;
    };
    this.#editor.open(rows.map(({ text }) => text).join("\n"), LANGUAGES[language], lineNumbers({ formatNumber }));
    const [added, removed] = ["added", "removed"].map((kind) => rows.filter(({ change }) => change === kind).length);
    const counts = [
      element("span", { className: "more" }, `+${added} `),
      element("span", { className: "less" }, `−${removed}`),
    ];
    byId("changes", HTMLElement).replaceChildren(...(added + removed > 0 ? counts : listing ? [] : ["no change"]));
    byId("output-title", HTMLElement).textContent = language === "mlir" && name !== "input" ? `After ${name}` : name;
    this.#nextChange.disabled = added + removed === 0;
    this.link(this.#sourceLine);
  }

  #moved({ line, column }: Cursor): void {
    const { origin, number } = this.#rows[line - 1];
    const sourceLines = origin.split(",").filter(Boolean).map(Number);
    this.link(sourceLines[0] ?? 0, { stays: true });
    const above = this.#rows.slice(0, line - 1).filter((row) => row.number > 0);
    const offset = above.reduce((sum, { text }) => sum + text.length + 1, column);
    const text = this.#shown?.step.language === "mlir" && number > 0 ? this.#shown.after.text : undefined;
    this.onSelect({ sourceLines, place: text === undefined ? undefined : { text, offset } });
  }
}
