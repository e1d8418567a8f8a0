import type { Attribute } from "../attribute.ts";
import type { Operation } from "../operation.ts";
import type { Type } from "../type.ts";
import { mixHash } from "../uniqued.ts";
import { typesOf } from "../value.ts";
import type { OpInfo } from "./op-info.ts";

/** All that the declared rules see of an op without regions, apart from its parent. */
export class OpSignature {
  private readonly info: OpInfo;
  private readonly attributes: Attribute;
  private readonly properties: readonly (Attribute | undefined)[];
  private readonly operandTypes: readonly Type[];
  private readonly resultTypes: readonly Type[];
  private readonly successorCount: number;

  constructor(op: Operation) {
    this.info = op.info;
    this.attributes = op.attributes;
    this.properties = op.properties;
    this.operandTypes = typesOf(op.operands);
    this.resultTypes = typesOf(op.results);
    this.successorCount = op.successorUses.length;
  }

  describes(op: Operation): boolean {
    const { properties, operandTypes, resultTypes } = this;
    const { operandUses, results } = op;
    if (op.info !== this.info || op.attributes !== this.attributes) return false;
    if (operandUses.length !== operandTypes.length || results.length !== resultTypes.length) return false;
    for (let i = 0; i < operandUses.length; i++) if (operandUses[i].value.type !== operandTypes[i]) return false;
    for (let i = 0; i < results.length; i++) if (results[i].type !== resultTypes[i]) return false;
    if (op.properties !== properties)
      for (let i = 0; i < properties.length; i++) if (op.properties[i] !== properties[i]) return false;
    return op.successorUses.length === this.successorCount;
  }
}

const SLOTS = 4096;

function slotOf({ info, properties, operandUses, results }: Operation): number {
  let hash = info.id;
  for (let i = 0; i < properties.length; i++) hash = mixHash(hash, properties[i]?.id ?? 0);
  for (let i = 0; i < operandUses.length; i++) hash = mixHash(hash, operandUses[i].value.type.id);
  for (let i = 0; i < results.length; i++) hash = mixHash(hash, results[i].type.id);
  return hash & (SLOTS - 1);
}

/** Signatures that have passed their op's rules. A million ops have a few hundred between them, so a small cache serves. */
export class ValidSignatures {
  private readonly slots = new Array<OpSignature | undefined>(SLOTS);

  has(op: Operation): boolean {
    if (op.verifiedAs?.describes(op)) return true;
    op.verifiedAs = this.slots[slotOf(op)];
    return op.verifiedAs?.describes(op) === true;
  }

  add(op: Operation): void {
    op.verifiedAs = this.slots[slotOf(op)] = new OpSignature(op);
  }
}
