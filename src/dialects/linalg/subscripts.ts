import { AffineExpr, AffineMap } from "../../ir/index.ts";

/**
 * The indexing maps of a named op, in the manner of einsum: `mk,kn->mn` has a letter for each loop.
 *
 * A capital letter is the window that slides along the same small letter: in `nwc,Wcf->nwf`, the first operand's `w`
 * stands for `w * stride + W * dilation`. The loops are the output's letters and then the others as they come in the
 * later inputs, unless their order follows a semicolon.
 */
export class Subscripts {
  private readonly operands: readonly string[];
  private readonly order: string | undefined;

  constructor(readonly text: string) {
    const parts = text.split(";");
    this.operands = parts[0].replace("->", ",").split(",");
    this.order = parts.at(1);
  }

  get inputCount(): number {
    return this.operands.length - 1;
  }

  /** The number of dimensions along which a window slides. */
  get windowRank(): number {
    return this.operands[1].replace(/[a-z]/g, "").length;
  }

  /** The map of each operand. Strides and dilations that are not given are 1. */
  maps(strides: readonly bigint[] = [], dilations: readonly bigint[] = []): AffineMap[] {
    const loops = [...new Set(this.order ?? this.operands.toReversed().join(""))];
    const sliding = [...this.operands[0]].filter((letter) => loops.includes(letter.toUpperCase()));
    const counter = (letter: string): AffineExpr => AffineExpr.dim(loops.indexOf(letter));
    const windowed = (letter: string): AffineExpr => {
      const axis = sliding.indexOf(letter);
      if (axis < 0) return counter(letter);
      const withinWindow = counter(letter.toUpperCase()).mul(dilations[axis] ?? 1);
      return counter(letter)
        .mul(strides[axis] ?? 1)
        .add(withinWindow);
    };
    return this.operands.map(
      (letters, i) => new AffineMap(loops.length, 0, [...letters].map(i === 0 ? windowed : counter)),
    );
  }
}
