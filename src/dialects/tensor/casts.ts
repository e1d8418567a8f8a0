// Lets an op look through the `tensor.cast`s around it.
import { TensorType, type Value, type ViewOf } from "../../ir/index.ts";
import { CastOp } from "./ops/index.ts";
import { refines } from "./types.ts";

/** The source of the cast that gives `value`, if the cast only forgets sizes. */
export function sourceOfForgetfulCast(value: Value): Value<TensorType> | undefined {
  const source = CastOp.producerOf(value)?.source;
  return source?.is(TensorType) && refines(source.type, value.type) ? source : undefined;
}

/** The type that a cast gives, if the cast only adds sizes. */
export function asRefinement({ source, dest }: ViewOf<typeof CastOp>): TensorType | undefined {
  return dest.is(TensorType) && refines(dest.type, source.type) ? dest.type : undefined;
}
