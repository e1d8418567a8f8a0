// A million ops have a few thousand signatures between them, so whatever follows from a signature is worked out once.
import { Block } from "./block.ts";
import type { DictionaryAttr } from "./builtin/attributes.ts";
import type { OpInfo } from "./declare/op-info.ts";
import { sameElements } from "./lists.ts";
import { type Location, UNKNOWN_LOCATION } from "./location.ts";
import { NONE, Operation, type Properties } from "./operation.ts";
import type { Type } from "./type.ts";
import { mixHash } from "./uniqued.ts";
import { Value } from "./value.ts";

/** Each level includes those before it. */
export const Proven = { Nothing: 0, DeclaredRules: 1, TypeHooks: 2, Everything: 3 } as const;
export type Proven = (typeof Proven)[keyof typeof Proven];

/** An op without its connections: its name, attributes and types, and how many regions and successors it has. */
export class OpSignature {
  readonly info: OpInfo;
  readonly properties: Properties;
  readonly attributes: DictionaryAttr;
  readonly operandTypes: readonly Type[];
  readonly resultTypes: readonly Type[];
  private readonly regionCount: number;
  private readonly successorCount: number;
  /** How much of an op's validity the verifier has found to follow from this signature. */
  proven: Proven = Proven.Nothing;

  constructor(op: Operation) {
    this.info = op.info;
    this.properties = op.properties;
    this.attributes = op.attributes;
    const operandTypes = new Array<Type>(op.operandCount);
    for (let use = op.firstOperand; use; use = use.nextOperand) operandTypes[use.index] = use.value.type;
    this.operandTypes = operandTypes;
    const resultTypes = new Array<Type>(op.resultCount);
    for (let i = 0; i < resultTypes.length; i++) resultTypes[i] = op.result(i).type;
    this.resultTypes = resultTypes;
    this.regionCount = op.regions.length;
    this.successorCount = op.successorUses.length;
  }

  describes(op: Operation): boolean {
    const { operandTypes, resultTypes } = this;
    if (op.info !== this.info || op.attributes !== this.attributes || op.resultCount !== resultTypes.length)
      return false;
    if (op.regions.length !== this.regionCount || op.successorUses.length !== this.successorCount) return false;
    let count = 0;
    for (let use = op.firstOperand; use !== undefined; use = use.nextOperand)
      if (count === operandTypes.length || use.value.type !== operandTypes[count++]) return false;
    if (count !== operandTypes.length) return false;
    const { firstResult } = op;
    if (firstResult !== undefined && firstResult.type !== resultTypes[0]) return false;
    for (let i = 1; i < resultTypes.length; i++) if (op.result(i).type !== resultTypes[i]) return false;
    return op.properties === this.properties || sameElements(op.properties, this.properties);
  }

  /** A new op of this signature, which has no regions. Its operands are still to be appended. */
  instantiate(loc: Location, successors: readonly Block[]): Operation {
    const op = new Operation(
      this.info,
      loc,
      NONE,
      this.resultTypes,
      this.properties,
      this.attributes,
      NONE,
      successors,
    );
    op.verifiedAs = this;
    return op;
  }

  /** An op that has this signature, which has no regions, and is connected to nothing. */
  standIn(): Operation {
    const op = this.instantiate(
      UNKNOWN_LOCATION,
      Array.from({ length: this.successorCount }, () => new Block()),
    );
    op.setOperands(this.operandTypes.map((type) => new Value(type, undefined, 0)));
    return op;
  }
}

function hashOf(op: Operation): number {
  const { properties, firstResult } = op;
  let hash = mixHash(op.info.id, op.attributes.id);
  for (let i = 0; i < properties.length; i++) hash = mixHash(hash, properties[i]?.id ?? 0);
  for (let use = op.firstOperand; use; use = use.nextOperand) hash = mixHash(hash, use.value.type.id);
  return firstResult ? mixHash(hash, firstResult.type.id) : hash;
}

/** A context that lives long forgets its signatures when it has this many. */
const MOST_SIGNATURES = 2 ** 17;

/** The signatures of a context's ops. It is a cache: of two with one hash, it keeps the later. */
export class Signatures {
  private readonly byHash = new Map<number, OpSignature>();

  /** Without sharing, every op is read, verified and printed on its own. The fuzzer compares the two ways. */
  isShared = true;

  /** The signature that `op` has now. */
  of(op: Operation): OpSignature {
    if (!this.isShared) return new OpSignature(op);
    const guess = op.verifiedAs;
    if (guess?.describes(op)) return guess;
    const signature = this.find(op);
    // Equal properties become one list, which is quicker to compare and leaves less to keep.
    op.properties = signature.properties;
    return (op.verifiedAs = signature);
  }

  private find(op: Operation): OpSignature {
    const hash = hashOf(op);
    const known = this.byHash.get(hash);
    if (known?.describes(op)) return known;
    if (this.byHash.size >= MOST_SIGNATURES) this.byHash.clear();
    const signature = new OpSignature(op);
    this.byHash.set(hash, signature);
    return signature;
  }
}
