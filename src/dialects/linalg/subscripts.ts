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
  private readonly loops: readonly string[];
  private readonly sliding: readonly string[];

  constructor(readonly text: string) {
    const [operands, order] = text.split(";");
    this.operands = operands.split(/,|->/);
    this.loops = [...new Set(order ?? this.operands.toReversed().join(""))];
    this.sliding = [...this.operands[0]].filter((letter) => this.loops.includes(letter.toUpperCase()));
  }

  get inputCount(): number {
    return this.operands.length - 1;
  }

  /** The number of dimensions along which a window slides. */
  get windowRank(): number {
    return this.sliding.length;
  }

  /** The map of each operand. Strides and dilations that are not given are 1. */
  maps(strides: readonly bigint[] = [], dilations: readonly bigint[] = []): AffineMap[] {
    const counter = (letter: string): AffineExpr => AffineExpr.dim(this.loops.indexOf(letter));
    const windowed = (letter: string): AffineExpr => {
      const axis = this.sliding.indexOf(letter);
      if (axis < 0) return counter(letter);
      const withinWindow = counter(letter.toUpperCase()).mul(dilations[axis] ?? 1);
      return counter(letter)
        .mul(strides[axis] ?? 1)
        .add(withinWindow);
    };
    return this.operands.map(
      (letters, i) => new AffineMap(this.loops.length, 0, [...letters].map(i === 0 ? windowed : counter)),
    );
  }
}
