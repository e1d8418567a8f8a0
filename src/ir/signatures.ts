// A million ops have a few thousand signatures between them, so whatever follows from a signature is worked out once.
import type { Block } from "./block.ts";
import type { DictionaryAttr } from "./builtin/attributes.ts";
import type { OpInfo } from "./declare/op-info.ts";
import { sameElements } from "./lists.ts";
import type { Location } from "./location.ts";
import { NONE, Operation, type Properties } from "./operation.ts";
import type { Type } from "./type.ts";
import { mixHash } from "./uniqued.ts";

/** An op without its connections: its name, attributes and types, and how many regions and successors it has. */
export class OpSignature {
  readonly info: OpInfo;
  readonly properties: Properties;
  readonly attributes: DictionaryAttr;
  readonly operandTypes: readonly Type[];
  readonly resultTypes: readonly Type[];
  private readonly regionCount: number;
  private readonly successorCount: number;
  /** Whether the verifier has found that it meets the op's declared rules. */
  isValid = false;
  /** Whether, besides, the op has no rule that looks any further. */
  isConclusive = false;
  /** For a branch with no rule of its own, once one has been verified: the types that it passes to each successor. */
  passedTypes: readonly (readonly Type[])[] | undefined = undefined;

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

  /** The signature that `op` has now. */
  of(op: Operation): OpSignature {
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
