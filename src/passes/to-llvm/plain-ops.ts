// Constants and the fields of descriptors are two thirds of what a lowering makes, so these ops skip the builder's parts by name.
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Attribute,
  type Builder,
  DenseArrayAttr,
  NONE,
  Operation,
  type OpInfo,
  type Type,
  type Value,
} from "../../ir/index.ts";

/** Makes an op that has one result, and at most one property. */
function plainOp(builder: Builder, info: OpInfo, operands: readonly Value[], type: Type, property?: Attribute): Value {
  const op = new Operation(info, builder.loc, operands, NONE, property?.alone ?? NONE, builder.context.emptyDictionary);
  op.defineResults(type);
  return builder.insert(op).result(0);
}

/** `llvm.mlir.constant` */
export function buildConstant(builder: Builder, type: Type, value: Attribute): Value {
  return plainOp(builder, llvm.ConstantOp, NONE, type, value);
}

/** `llvm.mlir.poison` */
export function buildPoison(builder: Builder, type: Type): Value {
  return plainOp(builder, llvm.PoisonOp, NONE, type);
}

/** `llvm.insertvalue` */
export function buildInsertion(builder: Builder, container: Value, position: readonly number[], value: Value): Value {
  const path = DenseArrayAttr.get(builder.context.i64, position);
  return plainOp(builder, llvm.InsertValueOp, [container, value], container.type, path);
}

/** `llvm.extractvalue`. If there is no such member, the builder says so. */
export function buildExtraction(builder: Builder, container: Value, position: readonly number[]): Value {
  const member = llvm.typeAtPosition(container.type, position);
  if (!member) return builder.value(llvm.ExtractValueOp, { container, position });
  return plainOp(builder, llvm.ExtractValueOp, [container], member, DenseArrayAttr.get(builder.context.i64, position));
}
