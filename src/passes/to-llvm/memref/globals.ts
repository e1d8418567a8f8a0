import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  ArrayAttr,
  type Attribute,
  ElementsAttr,
  type MemRefType,
  NO_MATCH,
  type Type,
  UnitAttr,
} from "../../../ir/index.ts";
import { indexConstant, offsetPointer, sizeInBytes } from "../instructions.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { nestedArrayType } from "../type-converter.ts";
import { describeBuffer, rowMajorLayout } from "./buffers.ts";

/** The allocated pointer of a global, which makes freeing one fail at once, and recognisably. */
const NOT_ALLOCATED = 0xdeadbeef;

function storageType(rewriter: LLVMRewriter, { shape, elementType }: MemRefType): Type {
  return nestedArrayType(shape, rewriter.convertType(elementType));
}

/** A global of rank 0 holds a bare element. */
function initialValue(value: Attribute, rank: number): Attribute {
  const dense = rank === 0 && value instanceof ElementsAttr ? value.toDense() : undefined;
  if (typeof dense !== "object") return value;
  return dense.scalarsPerElement === 1 ? dense.at(0) : ArrayAttr.get(value.context, dense.toArray());
}

/** An `llvm.mlir.global` of nested arrays. */
export const lowerGlobal = llvmPattern(memref.GlobalOp, (global, _, rewriter) => {
  const { op, sym_name, sym_visibility = "public", type, initial_value: value, constant, alignment } = global;
  const { converter } = rewriter;
  if (!converter.convertType(type) || !memref.hasIdentityLayout(type)) return NO_MATCH;
  const global_type = storageType(rewriter, type);
  const isUninitialized = value instanceof UnitAttr;
  const lowered = rewriter.create(llvm.GlobalOp, {
    sym_name,
    global_type,
    constant,
    alignment,
    linkage: sym_visibility === "public" ? "external" : "private",
    addr_space: converter.addressSpaceOf(type),
    value: value && !isUninitialized ? initialValue(value, type.rank) : undefined,
    initializer: isUninitialized
      ? rewriter.region([], () =>
          rewriter.create(llvm.ReturnOp, { arg: rewriter.value(llvm.UndefOp, { res: global_type }) }),
        )
      : undefined,
  });
  rewriter.symbols.around(op)?.add(lowered.op);
  rewriter.erase(op);
});

/** A row-major descriptor of the global's storage. */
export const lowerGetGlobal = llvmPattern(memref.GetGlobalOp, ({ op, name, result: { type } }, _, rewriter) => {
  const { converter } = rewriter;
  if (!memref.hasIdentityLayout(type)) return NO_MATCH;
  const layout = rowMajorLayout(rewriter, type, []);
  // Nothing uses the size, but MLIR computes it.
  if (converter.options.imitateUpstream)
    sizeInBytes(rewriter, converter.indexType, rewriter.convertType(type.elementType), layout.elementCount);
  const res = converter.elementPointerType(type);
  const address = rewriter.value(llvm.AddressOfOp, { global_name: name, res });
  const first = offsetPointer(rewriter, address, storageType(rewriter, type), new Array<number>(type.rank + 1).fill(0));
  const allocated = rewriter.value(llvm.IntToPtrOp, {
    arg: indexConstant(rewriter, op.context.i64, NOT_ALLOCATED),
    res,
  });
  rewriter.replace(op, describeBuffer(rewriter, type, layout, allocated, first));
});
