// Elements are made of other elements and of text, and never from markup.

/** An element of index.html. */
export function byId<T extends HTMLElement>(id: string, Class: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof Class) return found;
  throw new Error(`the page has no ${Class.name} called ${id}`);
}

/** A new element. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A labelled field, which tells of each whole number that is typed into it. */
export function numberField(label: string, value: number, onChange: (value: number) => void): HTMLLabelElement {
  const input = element("input", { type: "number", value: String(value) });
  input.oninput = () => Number.isSafeInteger(input.valueAsNumber) && onChange(input.valueAsNumber);
  return element("label", {}, label, input);
}
