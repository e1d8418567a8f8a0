// Lowers the printing of a vector to loops that print scalars and punctuation: `( ( 1, 2 ), ( 3, 4 ) )`.
import * as arith from "../../../dialects/arith/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  type Shape,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { withRowBuffers } from "./row-loops.ts";
import { extract, leadingShape, rowsOf, rowWidth } from "./rows.ts";

function punctuate(b: Builder, punctuation: vector.Punctuation): void {
  b.create(vector.PrintOp, { punctuation });
}

/** Prints a list in parentheses for each dimension of `shape`, around what `printEntry` prints. */
function printLists(
  b: Builder,
  shape: Shape,
  printEntry: (position: readonly Value[]) => void,
  outer: readonly Value[] = [],
): void {
  const range = scf.countTo(b, shape[outer.length]);
  punctuate(b, "open");
  scf.buildFor(b, range, (counter) => {
    scf.buildIf(b, b.value(arith.CmpIOp, { predicate: "ne", lhs: counter, rhs: range.lowerBound }), () =>
      punctuate(b, "comma"),
    );
    const position = [...outer, counter];
    if (position.length === shape.length) printEntry(position);
    else printLists(b, shape, printEntry, position);
  });
  punctuate(b, "close");
}

/** Leaves prints of scalars and punctuation. */
export const lowerVectorPrint: RewritePattern = rewritePattern(
  vector.PrintOp,
  ({ op, source, punctuation }, rewriter) => {
    if (!source?.is(VectorType)) return NO_MATCH;
    const { type } = source;
    const printRow = (row: Value): void =>
      printLists(rewriter, [rowWidth(type)], (lane) =>
        rewriter.create(vector.PrintOp, { source: extract(rewriter, row, lane), punctuation: "no_punctuation" }),
      );
    if (type.rank < 2) printRow(rowsOf(rewriter, source)(0));
    else {
      withRowBuffers(rewriter, op, (allocate) => {
        const buffer = allocate(type).store(source);
        printLists(rewriter, leadingShape(type), (position) => printRow(buffer.load(position)));
        return [];
      });
    }
    rewriter.replaceWithNew(op, vector.PrintOp, { punctuation });
  },
);
