import type { Step } from "../protocol.ts";
import { byId, element } from "./dom.ts";

/** The steps of a run, one of which is chosen. */
export class StepList {
  readonly #list = byId("steps", HTMLElement);
  #steps: readonly Step[] = [];
  #rows: HTMLElement[] = [];
  #chosen = 0;
  /** The step that the user chose last, which stays chosen from run to run: its name, and how many before it have that. */
  #wanted: string | undefined;

  constructor(private readonly onChoose: (index: number) => void) {
    this.#list.onkeydown = (event) => {
      const changing = this.#steps.flatMap(({ listing }, i) => (listing ? i : []));
      const index = {
        ArrowUp: this.#chosen - 1,
        ArrowDown: this.#chosen + 1,
        ArrowLeft: changing.findLast((i) => i < this.#chosen),
        ArrowRight: changing.find((i) => i > this.#chosen),
        Home: 0,
        End: this.#steps.length - 1,
      }[event.key];
      if (index === undefined) return;
      event.preventDefault();
      if (index in this.#steps) this.#pick(index);
    };
  }

  /** Forgets the user's choice. */
  reset(): void {
    this.#wanted = undefined;
  }

  /** Until the user chooses, the step to show is the one that made most ops. */
  show(steps: readonly Step[]): void {
    this.#steps = steps;
    this.#rows = steps.map((step, i) => this.#rowFor(step, i));
    const heading = ({ group }: Step, i: number): HTMLElement[] =>
      group && group !== steps[i - 1]?.group
        ? [element("div", { className: "group", role: "presentation" }, group)]
        : [];
    this.#list.replaceChildren(...steps.flatMap((step, i) => [...heading(step, i), this.#rows[i]]));
    if (steps.length === 0) return;
    const wanted = steps.findIndex((_, i) => this.#keyOf(i) === this.#wanted);
    const growths = steps.map((_, i) => this.#growthAt(i));
    this.#choose(wanted >= 0 ? wanted : growths.indexOf(Math.max(...growths)));
  }

  #keyOf(index: number): string {
    const { name } = this.#steps[index];
    return `${name} ${this.#steps.slice(0, index).filter((step) => step.name === name).length}`;
  }

  #growthAt(index: number): number {
    const [before, after] = [this.#steps[index - 1], this.#steps[index]];
    return before?.language === after.language ? after.size - before.size : 0;
  }

  #rowFor({ name, group, size, milliseconds, listing }: Step, index: number): HTMLElement {
    const growth = this.#growthAt(index);
    const title = listing ? `${growth > 0 ? "+" : ""}${growth} ops` : "changed nothing";
    const className = `${group ? "staged" : ""} ${listing ? "" : "idle"}`;
    return element(
      "div",
      { id: `step-${index}`, role: "option", className, title: `${name}: ${title}`, onclick: () => this.#pick(index) },
      element("span", {}, name),
      element("span", {}, size.toLocaleString("en")),
      element("span", {}, milliseconds.toFixed(milliseconds < 10 ? 1 : 0)),
    );
  }

  #pick(index: number): void {
    this.#wanted = this.#keyOf(index);
    this.#choose(index);
  }

  #choose(index: number): void {
    const [list, row] = [this.#list, this.#rows[index]];
    this.#chosen = index;
    for (const each of this.#rows) each.ariaSelected = String(each === row);
    list.setAttribute("aria-activedescendant", row.id);
    const top = row.offsetTop - list.offsetTop;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + 2 * row.offsetHeight - list.clientHeight));
    this.onChoose(index);
  }
}
