import {
  type Attribute,
  bitsOf,
  defineFold,
  elementTypeOf,
  elementWidth,
  type FloatFormat,
  type Fold,
  type FoldOutcome,
  IN_PLACE,
  isScalarType,
  type ScalarAttr,
  scalarFromBits,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { evaluateFloats, evaluateIntegers, floatTypeOf } from "../evaluate/elementwise.ts";
import { convertExactly, floatFromInteger, wholePartOf } from "../evaluate/floats.ts";
import type { Cast } from "../ops.ts";
import * as ops from "../ops.ts";

/** Which of an `IntegerAttr`'s two readings a cast takes. */
type Reading = "value" | "unsigned";

function castDirectly(cast: ViewOf<Cast>, source: Value): typeof IN_PLACE {
  cast.in = source;
  return IN_PLACE;
}

function resize(root: Cast, reading: Reading): Fold {
  return defineFold(root, ({ out }) => evaluateIntegers(out, (x) => x[reading]));
}

function extension(root: Cast, reading: Reading): Fold {
  return defineFold(root, (cast) => {
    const inner = root.producerOf(cast.in);
    return inner ? castDirectly(cast, inner.in) : evaluateIntegers(cast.out, (x) => x[reading]);
  });
}

/** Narrows `source` itself instead of its extension, unless that would no longer narrow. */
function skipExtension(truncation: ViewOf<Cast>, source: Value | undefined): FoldOutcome {
  if (!source || source.type === truncation.out.type) return source;
  return elementWidth(source.type) > elementWidth(truncation.out.type) ? castDirectly(truncation, source) : undefined;
}

const integerTruncation = defineFold(ops.TruncIOp, (cast) => {
  const inner = ops.TruncIOp.producerOf(cast.in);
  if (inner) {
    cast.overflowFlags = cast.overflowFlags.filter((flag) => inner.overflowFlags.includes(flag));
    return castDirectly(cast, inner.in);
  }
  const extended = ops.ExtSIOp.producerOf(cast.in) ?? ops.ExtUIOp.producerOf(cast.in);
  return skipExtension(cast, extended?.in) ?? evaluateIntegers(cast.out, (x) => x.value);
});

function convertConstant(out: Value): Attribute | undefined {
  return evaluateFloats(out, (x) => convertExactly(x, floatTypeOf(out)));
}

function holdsAllOf(wide: FloatFormat, narrow: FloatFormat): boolean {
  return wide.specials === "ieee" && wide.precision >= narrow.precision && wide.exponentBits >= narrow.exponentBits;
}

const floatExtension = defineFold(ops.ExtFOp, (cast) => {
  const inner = ops.TruncFOp.producerOf(cast.in);
  const maySkipRounding = inner?.fastmath?.includes("contract") && cast.fastmath?.includes("contract");
  return maySkipRounding && inner?.in.type === cast.out.type ? inner.in : convertConstant(cast.out);
});

const floatTruncation = defineFold(ops.TruncFOp, (cast) => {
  const source = ops.ExtFOp.producerOf(cast.in)?.in;
  const isLossless = source && holdsAllOf(floatTypeOf(cast.in).layout, floatTypeOf(source).layout);
  return skipExtension(cast, isLossless ? source : undefined) ?? convertConstant(cast.out);
});

function toFloat(root: Cast, reading: Reading): Fold {
  return defineFold(root, ({ out }) => evaluateIntegers(out, (x) => floatFromInteger(floatTypeOf(out), x[reading])));
}

function fromFloat(root: Cast, wrap: (width: number, value: bigint) => bigint): Fold {
  return defineFold(root, ({ out }) =>
    evaluateFloats(out, (x) => {
      const whole = wholePartOf(x);
      return whole !== undefined && wrap(elementWidth(out.type), whole) === whole ? whole : undefined;
    }),
  );
}

const bitcast = defineFold(ops.BitcastOp, ({ in: source, out }) => {
  if (source.type === out.type) return source;
  const type = elementTypeOf(out.type);
  const reread = (x: ScalarAttr): ScalarAttr | undefined =>
    isScalarType(type) ? scalarFromBits(type, bitsOf(x)) : undefined;
  return evaluateIntegers(out, reread) ?? evaluateFloats(out, reread);
});

/** The folds of the casts. */
export const castFolds: readonly Fold[] = [
  extension(ops.ExtSIOp, "value"),
  extension(ops.ExtUIOp, "unsigned"),
  resize(ops.IndexCastOp, "value"),
  resize(ops.IndexCastUIOp, "unsigned"),
  toFloat(ops.SIToFPOp, "value"),
  toFloat(ops.UIToFPOp, "unsigned"),
  fromFloat(ops.FPToSIOp, BigInt.asIntN),
  fromFloat(ops.FPToUIOp, BigInt.asUintN),
  integerTruncation,
  floatExtension,
  floatTruncation,
  bitcast,
];
