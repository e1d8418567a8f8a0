// What the page's three editors have in common.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, highlightActiveLine, keymap, ViewPlugin } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Gives the CSS classes of a line. Only lines in sight are asked about, so a long text costs nothing. */
export type LineStyle = (line: number) => string;

const restyle = StateEffect.define<LineStyle>();

const lineStyle = StateField.define<LineStyle>({
  create: () => () => "",
  update: (style, { effects }) => effects.findLast((effect) => effect.is(restyle))?.value ?? style,
});

function styledLines({ state, viewport }: EditorView): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  for (let line = state.doc.lineAt(viewport.from).number; line <= state.doc.lineAt(viewport.to).number; line++) {
    const [{ from }, classes] = [state.doc.line(line), state.field(lineStyle)(line)];
    if (classes) builder.add(from, from, Decoration.line({ class: classes }));
  }
  return builder.finish();
}

/** A place in an editor. Lines count from 1, and columns from 0. */
export interface Cursor {
  readonly offset: number;
  readonly line: number;
  readonly column: number;
}

/** What a user does in an editor. */
export interface Listeners {
  onEdit?(): void;
  onMove?(cursor: Cursor): void;
}

/** Tab leaves it, as it does any other field. Without `onEdit`, it is only for reading. */
export class Editor {
  readonly view: EditorView;
  readonly #extensions: Extension;

  constructor(parent: HTMLElement, label: string, { onEdit, onMove }: Listeners) {
    this.view = new EditorView({ parent });
    this.#extensions = [
      history(),
      bracketMatching(),
      highlightActiveLine(),
      syntaxHighlighting(classHighlighter),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorState.readOnly.of(!onEdit),
      EditorView.contentAttributes.of({ "aria-label": label }),
      lineStyle,
      ViewPlugin.define((view) => ({ view }), { decorations: ({ view }) => styledLines(view) }),
      EditorView.updateListener.of(({ docChanged, selectionSet }) => {
        if (docChanged) onEdit?.();
        else if (selectionSet) onMove?.(this.cursor);
      }),
    ];
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  get cursor(): Cursor {
    const { doc, selection } = this.view.state;
    const { number, from } = doc.lineAt(selection.main.head);
    return { offset: selection.main.head, line: number, column: selection.main.head - from };
  }

  /** Starts afresh, with nothing to undo. */
  open(doc: string, ...extensions: Extension[]): void {
    this.view.setState(EditorState.create({ doc, extensions: [this.#extensions, extensions] }));
  }

  /** Changes the whole text, as a user might. */
  replace(insert: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /** The offset of a place, or of the nearest that there is. */
  offsetOf(line: number, column = 0): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    return Math.min(from + Math.max(0, column), to);
  }

  styleLines(style: LineStyle): void {
    this.view.dispatch({ effects: restyle.of(style) });
  }

  /** Scrolls a line into sight. The page itself stays where it is. */
  reveal(line: number): void {
    const { scrollDOM } = this.view;
    // A text that has just been opened does not know the height of its lines yet.
    this.view.requestMeasure({
      read: (view) => view.lineBlockAt(this.offsetOf(line)),
      write({ top, bottom }) {
        const { scrollTop, clientHeight } = scrollDOM;
        if (top < scrollTop || bottom > scrollTop + 0.8 * clientHeight) scrollDOM.scrollTop = top - clientHeight / 4;
      },
    });
  }

  goTo(line: number, column = 0): void {
    const anchor = this.offsetOf(line, column);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }
}
