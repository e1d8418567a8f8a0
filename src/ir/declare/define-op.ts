// The one place where static op types meet the untyped `Operation`, hence the casts.
import type { Context } from "../context.ts";
import type { Location } from "../location.ts";
import type { Operation } from "../operation.ts";
import type { Value } from "../value.ts";
import { buildOp, type UntypedArguments } from "./build.ts";
import type {
  Adaptor,
  Behavior,
  BuildArguments,
  Declaration,
  NoFields,
  PropertyKinds,
  RegionRules,
  Signature,
  SuccessorRules,
  ValueRules,
  View,
} from "./declaration.ts";
import { OpInfo } from "./op-info.ts";

/** A declared op, with the static types of its parts. */
export class OpDefinition<S extends Signature = Signature> extends OpInfo {
  /** Only ever a type: it lets `ViewOf` and its kin find `S`. */
  declare readonly signature: S;

  override view(op: Operation): View<S> {
    return super.view(op) as View<S>;
  }

  /** A typed view of `op`, if it is one of these. */
  match(op: Operation | undefined): View<S> | undefined {
    return op?.info === this ? this.view(op) : undefined;
  }

  /** A typed view of the op that defines `value`, if it is one of these. */
  producerOf(value: Value): View<S> | undefined {
    return this.match(value.definingOp);
  }

  /** Makes an op that is in no block yet. Most code uses a `Builder` instead. */
  build(context: Context, loc: Location, parts: BuildArguments<S>): View<S> {
    return this.view(buildOp(this, context, loc, parts as UntypedArguments));
  }

  /** Files `entries`, one for each operand of `op`, under the operands' names. */
  adaptor<T>(op: Operation, entries: readonly T[]): Adaptor<S, T> {
    const segments = this.segments(op);
    const adaptor: Record<string, unknown> = {};
    const { operands } = this;
    const { fields } = operands;
    for (let i = 0; i < fields.length; i++) adaptor[fields[i].name] = operands.select(fields[i], entries, segments);
    return adaptor as Adaptor<S, T>;
  }
}

/** The typed view of a declared op: `ViewOf<typeof LoadOp>`. */
export type ViewOf<D extends { readonly signature: Signature }> = View<D["signature"]>;
/** The adaptor of a declared op. */
export type AdaptorOf<D extends { readonly signature: Signature }, T = Value> = Adaptor<D["signature"], T>;
/** The builder arguments of a declared op. */
export type ArgumentsOf<D extends { readonly signature: Signature }> = BuildArguments<D["signature"]>;

/** Declares an op. Its builder, accessors, adaptor, verifier, parser and printer all follow. */
export function defineOp<
  Operands extends ValueRules = NoFields,
  Results extends ValueRules = NoFields,
  Properties extends PropertyKinds = NoFields,
  Regions extends RegionRules = NoFields,
  Successors extends SuccessorRules = NoFields,
>(
  name: string,
  declaration: Partial<Signature<Operands, Results, Properties, Regions, Successors>> &
    NoInfer<Behavior<Signature<Operands, Results, Properties, Regions, Successors>>>,
): OpDefinition<Signature<Operands, Results, Properties, Regions, Successors>> {
  return new OpDefinition(name, declaration as Declaration);
}
