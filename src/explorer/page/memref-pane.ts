import { indicesAt, positionOf } from "../memrefs/geometry.ts";
import type { View, ViewChain, ViewQuery } from "../protocol.ts";
import { BufferPicture } from "./buffer-picture.ts";
import { byId, element, numberField } from "./dom.ts";
import type { Service } from "./workers.ts";

type Query = Omit<ViewQuery, "given">;

const HINT = "Put the cursor on a memref, in the source or in a step, to see its descriptor and its buffer.";

/** For each key: which dimension it moves along, counted from the last, and which way. */
const MOVES: Readonly<Record<string, readonly [dim: number, step: number]>> = {
  ArrowLeft: [1, -1],
  ArrowRight: [1, 1],
  ArrowUp: [2, -1],
  ArrowDown: [2, 1],
  PageUp: [3, -1],
  PageDown: [3, 1],
};

function descriptorRows({ name, type, allocated, aligned, offset, sizes, strides }: View): HTMLElement[] {
  const fields = { allocated, aligned, offset, sizes: `[${sizes.join(", ")}]`, strides: `[${strides.join(", ")}]` };
  const rows = Object.entries(fields).map(([field, value]) =>
    element("tr", {}, element("th", {}, field), element("td", {}, String(value))),
  );
  return [element("caption", {}, `${name} : ${type}`), ...rows];
}

/** How the lowered code finds an element, and what the views before this one call it. */
function addressOf(views: readonly View[], indices: readonly number[]): string {
  const view = views[views.length - 1];
  if (view.sizes.some((size) => size <= 0)) return `${view.name} has no elements.`;
  const position = positionOf(view, indices);
  const terms = indices.map((index, dim) => ` + ${index} × ${view.strides[dim]}`).join("");
  const aliases = views.slice(0, -1).flatMap((other) => {
    const found = other.elementSize === view.elementSize ? indicesAt(other, position) : undefined;
    return found ? `${other.name}[${found.join(", ")}]` : [];
  });
  return [
    `${view.name}[${indices.join(", ")}]`,
    "  = aligned[offset + Σ index × stride]",
    `  = aligned[${view.offset}${terms}]`,
    `  = aligned[${position}], ${position * view.elementSize} bytes from the pointer`,
    ...aliases.reverse().map((alias) => `  = ${alias}`),
  ].join("\n");
}

/** One memref: its descriptor, its buffer, and the address of an element. */
export class MemRefPane {
  readonly #canvas = byId("picture", HTMLCanvasElement);
  readonly #picture = new BufferPicture(this.#canvas, (position) => this.#pointAt(position));
  readonly #given: Record<string, number> = {};
  #query: Query | undefined;
  /** The chain, up to the view that is on show. */
  #views: readonly View[] = [];
  #indices: number[] = [];

  constructor(private readonly inspector: Service<"views">) {
    this.#canvas.onkeydown = (event) => {
      const [back, step] = MOVES[event.key] ?? [];
      if (!back) return;
      event.preventDefault();
      const dim = Math.max(0, this.#indices.length - back);
      this.#select(this.#indices.map((index, i) => (i === dim ? index + (step ?? 0) : index)));
    };
  }

  /** Shows the memref that a query means. If there is none, the last one stays, unless its text is gone. */
  ask(query: Query, { replaces = false } = {}): void {
    this.inspector.ask({ ...query, given: this.#given }, (chain) => {
      if (chain) this.#show(chain, query);
      else if (replaces && query.offset !== undefined) this.ask({ ...query, offset: undefined }, { replaces });
      else if (replaces) this.#show({ offset: 0, views: [], unknowns: [], obstacle: HINT }, query);
    });
  }

  #show({ views, unknowns, obstacle, offset }: ViewChain, query: Query): void {
    this.#query = { ...query, offset };
    const links = views.map(({ name }, i) => element("button", { onclick: () => draw(i) }, name));
    const draw = (last: number): void => {
      for (const [i, link] of links.entries()) link.ariaCurrent = String(i === last);
      this.#draw(views.slice(0, last + 1), obstacle);
    };
    const arrow = ({ maker }: View, i: number): string => (i > 0 ? `→ ${maker.replace("memref.", "")} →` : maker);
    byId("chain", HTMLElement).replaceChildren(
      ...views.flatMap((view, i) => [element("span", {}, arrow(view, i)), links[i]]),
    );

    // A field that is being typed into must stay.
    const fields = byId("unknowns", HTMLElement);
    if (!fields.contains(document.activeElement))
      fields.replaceChildren(
        ...unknowns.map(({ key, label, value }) => numberField(label, value, (n) => this.#give(key, n))),
      );
    draw(views.length - 1);
  }

  #give(key: string, value: number): void {
    this.#given[key] = value;
    if (this.#query) this.ask(this.#query);
  }

  #draw(views: readonly View[], obstacle: string | undefined): void {
    const view = views.at(-1);
    const note = byId("memref-note", HTMLElement);
    note.textContent = obstacle ?? view?.fault ?? "";
    note.classList.toggle("error", !obstacle);
    byId("memref", HTMLElement).hidden = !view;
    if (!view) return;
    this.#views = views;
    byId("descriptor", HTMLElement).replaceChildren(...descriptorRows(view));
    const fieldFor = (dim: number): HTMLElement =>
      numberField(`index ${dim}`, 0, (index) => this.#select(this.#indices.with(dim, index)));
    byId("indices", HTMLElement).replaceChildren(...view.sizes.map((_, dim) => fieldFor(dim)));
    this.#select(view.sizes.map((_, dim) => this.#indices[dim] ?? 1));
    byId("legend", HTMLElement).textContent = this.#picture.legend;
  }

  #pointAt(position: number): void {
    const view = this.#views[this.#views.length - 1];
    const indices = indicesAt(view, position);
    if (indices) this.#select(indices);
    else byId("address", HTMLElement).textContent = `aligned[${position}] is no element of ${view.name}.`;
  }

  #select(wanted: readonly number[]): void {
    const { sizes } = this.#views[this.#views.length - 1];
    this.#indices = wanted.map((index, dim) => Math.max(0, Math.min(index, sizes[dim] - 1)));
    for (const [dim, input] of byId("indices", HTMLElement).querySelectorAll("input").entries())
      input.valueAsNumber = this.#indices[dim];
    this.#picture.show(this.#views, this.#indices);
    byId("address", HTMLElement).textContent = addressOf(this.#views, this.#indices);
  }
}
