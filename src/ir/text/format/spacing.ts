/** Decides where a format puts spaces, by the same rules as MLIR. Tell it each element in turn. */
export class Spacing {
  private wantsSpace = true;
  afterPunctuation = false;

  /** A keyword or punctuation, with the space before it, if any. */
  literal(text: string): string {
    const tightAfter = this.afterPunctuation ? ">)}]," : "<>(){}[],";
    const space = this.wantsSpace && !(text.length === 1 && tightAfter.includes(text));
    this.wantsSpace = !(text.length === 1 && "<({[".includes(text));
    this.afterPunctuation = !/^[A-Za-z_]/.test(text);
    return space ? ` ${text}` : text;
  }

  /** Notes a literal that is empty, a space or a newline, which takes the place of the usual space. */
  whitespace(text: string): void {
    this.wantsSpace = false;
    this.afterPunctuation = text !== " ";
  }

  /** What goes before anything that is not a literal. */
  space(): string {
    const space = this.wantsSpace || !this.afterPunctuation ? " " : "";
    this.wantsSpace = true;
    this.afterPunctuation = false;
    return space;
  }
}
