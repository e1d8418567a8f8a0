// Any text can name a function, so none of it reaches C except through these.

/** Whether C can spell the name as it is. */
export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

/** Spells each byte that an identifier cannot have as `_` and two hex digits: `a.b` is `a_2Eb`. */
export function escapeIdentifier(name: string): string {
  const spell = (byte: number): string => `_${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  return name.replace(/\W/gu, (character) => Array.from(Buffer.from(character), spell).join(""));
}

/** A comment of one line, which nothing in the text can end, continue or nest. */
export function comment(text: string): string {
  const spell = (character: string): string => escapeIdentifier(character).replaceAll("_", "\\");
  return `/* ${text.replace(/[^ -~]|(?<=\*)\/|\/(?=\*)|(?<=\?)\?/gu, spell)} */`;
}
