import type { Attribute } from "../attribute.ts";
import type { NamedAttribute } from "../builtin/attributes.ts";
import type { DialectBytecode } from "../bytecode/dialect-bytecode.ts";
import type { Context } from "../context.ts";
import type { Fold } from "../fold.ts";
import type { Location } from "../location.ts";
import type { Operation } from "../operation.ts";
import type { RewritePattern } from "../rewriter.ts";
import type { Type } from "../type.ts";
import type { Verdict } from "./declaration.ts";
import { OpInfo } from "./op-info.ts";
import type { ParsedKind } from "./parametric.ts";

/** Where a discardable attribute stands: on an op, or on an argument or result of a function. */
export type AttributeSite =
  | { readonly on: "op"; readonly op: Operation }
  | { readonly on: "argument" | "result"; readonly op: Operation; readonly index: number; readonly type: Type };

/** The parts of a dialect. */
export interface DialectDeclaration {
  /** Lists, or whole modules (`import * as ops`), whose op definitions belong to the dialect. */
  readonly ops?: readonly object[];
  readonly types?: readonly ParsedKind<Type>[];
  readonly attributes?: readonly ParsedKind<Attribute>[];
  /** Whether the real dialect has more members than these. The others then count as unregistered, not as mistakes. */
  readonly isPartial?: boolean;
  /**
   * Declares that the ops' `verifySignature`, `inferResults` and directives need only attributes and types. The verifier
   * then gives them a stand-in that has nothing else, once for all like ops.
   */
  readonly worksBySignature?: boolean;
  readonly folds?: readonly Fold[];
  /** What `--canonicalize` applies, besides the folds. */
  readonly canonicalizations?: readonly RewritePattern[];
  /** Makes an op, in no block, for a constant that one of the dialect's ops folded to. */
  materializeConstant?(value: Attribute, type: Type, context: Context, loc: Location): Operation | undefined;
  /** Checks a discardable attribute whose name has the dialect's prefix. */
  verifyAttribute?(attribute: NamedAttribute, site: AttributeSite): Verdict;
  /** For a dialect of MLIR's that has encodings of its own there. Others have their attributes stored as text. */
  readonly bytecode?: DialectBytecode;
}

/** A namespace of ops, types and attributes. */
export interface Dialect extends Omit<DialectDeclaration, "ops" | "types" | "attributes"> {
  readonly name: string;
  readonly ops: ReadonlyMap<string, OpInfo>;
  readonly types: ReadonlyMap<string, ParsedKind<Type>>;
  readonly attributes: ReadonlyMap<string, ParsedKind<Attribute>>;
}

function byKind<T>(kinds: readonly ParsedKind<T>[] = []): Map<string, ParsedKind<T>> {
  return new Map(kinds.map((kind) => [kind.kind, kind]));
}

/** Gathers declarations into a dialect that a context can register. */
export function defineDialect(name: string, declaration: DialectDeclaration): Dialect {
  const ops = new Map<string, OpInfo>();
  const dialect: Dialect = {
    ...declaration,
    name,
    ops,
    types: byKind(declaration.types),
    attributes: byKind(declaration.attributes),
  };
  const prefix = `${name}.`;
  const adopt = (member: unknown): void => {
    if (!(member instanceof OpInfo)) return;
    if (!member.name.startsWith(prefix)) throw new Error(`'${member.name}' cannot belong to the dialect '${name}'`);
    member.dialect = dialect;
    ops.set(member.name, member);
  };
  for (const group of declaration.ops ?? []) (group instanceof OpInfo ? [group] : Object.values(group)).forEach(adopt);
  for (const { root, folder } of declaration.folds ?? []) root.folder = folder;
  return dialect;
}
