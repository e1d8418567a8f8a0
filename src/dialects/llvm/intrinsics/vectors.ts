import {
  boolAttr,
  defineOp,
  derivedFrom,
  elementOf,
  i32,
  i32Attr,
  i64Attr,
  optional,
  sameAs,
  signatureAttributes,
  signlessInteger,
  unitAttr,
  VectorType,
  variadic,
} from "../../../ir/index.ts";
import { fastmath } from "../enums.ts";
import { anyPointer, anyStruct, llvmFloat, llvmVector, mask, vectorOf } from "../type-rules.ts";
import { CALL_FORMAT, pureIntrinsic } from "./math.ts";

const ofIntegers = { operands: { in: vectorOf(signlessInteger) }, res: elementOf("in"), properties: {} };
const ofFloats = {
  operands: { in: vectorOf(llvmFloat) },
  res: elementOf("in"),
  properties: fastmath,
  format: CALL_FORMAT,
};
const inOrder = {
  operands: { start_value: elementOf("input"), input: vectorOf(llvmFloat) },
  res: elementOf("input"),
  properties: fastmath,
};

export const vector_reduce_add = pureIntrinsic("vector.reduce.add", "the sum of the elements", ofIntegers);
export const vector_reduce_mul = pureIntrinsic("vector.reduce.mul", "the product of the elements", ofIntegers);
export const vector_reduce_and = pureIntrinsic("vector.reduce.and", "the bits that all elements have", ofIntegers);
export const vector_reduce_or = pureIntrinsic("vector.reduce.or", "the bits that any element has", ofIntegers);
export const vector_reduce_xor = pureIntrinsic("vector.reduce.xor", "the parity of each bit", ofIntegers);
export const vector_reduce_smax = pureIntrinsic("vector.reduce.smax", "the largest signed element", ofIntegers);
export const vector_reduce_smin = pureIntrinsic("vector.reduce.smin", "the smallest signed element", ofIntegers);
export const vector_reduce_umax = pureIntrinsic("vector.reduce.umax", "the largest unsigned element", ofIntegers);
export const vector_reduce_umin = pureIntrinsic("vector.reduce.umin", "the smallest unsigned element", ofIntegers);
export const vector_reduce_fmax = pureIntrinsic("vector.reduce.fmax", "the largest element that is no NaN", ofFloats);
export const vector_reduce_fmin = pureIntrinsic("vector.reduce.fmin", "the smallest element that is no NaN", ofFloats);
export const vector_reduce_fmaximum = pureIntrinsic(
  "vector.reduce.fmaximum",
  "the largest element, or any NaN",
  ofFloats,
);
export const vector_reduce_fminimum = pureIntrinsic(
  "vector.reduce.fminimum",
  "the smallest element, or any NaN",
  ofFloats,
);
export const vector_reduce_fadd = pureIntrinsic("vector.reduce.fadd", "a float plus each element in turn", inOrder);
export const vector_reduce_fmul = pureIntrinsic("vector.reduce.fmul", "a float times each element in turn", inOrder);

/** A reduction of a start value and of the lanes that are both in a mask and among the first `evl`. */
const ofActiveIntegers = {
  operands: { start_value: elementOf("val"), val: vectorOf(signlessInteger), mask, evl: i32 },
  res: elementOf("val"),
  properties: {},
};
const ofActiveFloats = { ...ofActiveIntegers, operands: { ...ofActiveIntegers.operands, val: vectorOf(llvmFloat) } };

export const VPReduceAddOp = pureIntrinsic("vp.reduce.add", "the sum of the active lanes", ofActiveIntegers);
export const VPReduceMulOp = pureIntrinsic("vp.reduce.mul", "the product of the active lanes", ofActiveIntegers);
export const VPReduceAndOp = pureIntrinsic("vp.reduce.and", "the common bits of the active lanes", ofActiveIntegers);
export const VPReduceOrOp = pureIntrinsic(
  "vp.reduce.or",
  "the union of the bits of the active lanes",
  ofActiveIntegers,
);
export const VPReduceXorOp = pureIntrinsic("vp.reduce.xor", "the parity of the active lanes", ofActiveIntegers);
export const VPReduceSMaxOp = pureIntrinsic(
  "vp.reduce.smax",
  "the signed maximum of the active lanes",
  ofActiveIntegers,
);
export const VPReduceSMinOp = pureIntrinsic(
  "vp.reduce.smin",
  "the signed minimum of the active lanes",
  ofActiveIntegers,
);
export const VPReduceUMaxOp = pureIntrinsic(
  "vp.reduce.umax",
  "the unsigned maximum of the active lanes",
  ofActiveIntegers,
);
export const VPReduceUMinOp = pureIntrinsic(
  "vp.reduce.umin",
  "the unsigned minimum of the active lanes",
  ofActiveIntegers,
);
export const VPReduceFAddOp = pureIntrinsic("vp.reduce.fadd", "the sum of the active lanes", ofActiveFloats);
export const VPReduceFMulOp = pureIntrinsic("vp.reduce.fmul", "the product of the active lanes", ofActiveFloats);
export const VPReduceFMaxOp = pureIntrinsic("vp.reduce.fmax", "the maximum of the active lanes", ofActiveFloats);
export const VPReduceFMinOp = pureIntrinsic("vp.reduce.fmin", "the minimum of the active lanes", ofActiveFloats);

export const StepVectorOp = pureIntrinsic("stepvector", "the vector 0, 1, 2...", {
  operands: {},
  res: vectorOf(signlessInteger),
  properties: {},
  format: "attr-dict `:` type($res)",
});

export const GetActiveLaneMaskOp = pureIntrinsic("get.active.lane.mask", "the mask of the lanes i with base + i < n", {
  operands: { base: signlessInteger, n: signlessInteger },
  res: mask,
  properties: {},
  format: "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)",
});

export const vector_insert = pureIntrinsic("vector.insert", "a vector with a run of its elements replaced", {
  operands: { dstvec: llvmVector, srcvec: llvmVector },
  res: sameAs("dstvec"),
  properties: { pos: i64Attr },
  format: "$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($dstvec)",
});

export const vector_extract = pureIntrinsic("vector.extract", "a run of a vector's elements", {
  operands: { srcvec: llvmVector },
  res: llvmVector,
  properties: { pos: i64Attr },
  format: "$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)",
});

export const vector_interleave2 = pureIntrinsic("vector.interleave2", "the elements of two vectors in turn", {
  operands: { vec1: llvmVector, vec2: sameAs("vec1") },
  res: derivedFrom("vec1", "twice the elements of", (type) =>
    type instanceof VectorType ? type.with({ shape: [2 * type.elementCount] }) : undefined,
  ),
  properties: {},
});

export const vector_deinterleave2 = pureIntrinsic("vector.deinterleave2", "the even and the odd elements", {
  operands: { vec: llvmVector },
  res: anyStruct,
  properties: {},
});

export const MatrixMultiplyOp = pureIntrinsic("matrix.multiply", "the product of two column-major matrices", {
  operands: { lhs: llvmVector, rhs: llvmVector },
  res: llvmVector,
  properties: { lhs_rows: i32Attr, lhs_columns: i32Attr, rhs_columns: i32Attr },
  format: "$lhs `,` $rhs attr-dict `:` functional-type(operands, results)",
});

const matrixShape = { rows: i32Attr, columns: i32Attr };

export const MatrixTransposeOp = pureIntrinsic("matrix.transpose", "the transpose of a column-major matrix", {
  operands: { matrix: llvmVector },
  res: llvmVector,
  properties: matrixShape,
  format: "$matrix attr-dict `:` type($matrix) `into` type($res)",
});

export const MatrixColumnMajorLoadOp = defineOp("llvm.intr.matrix.column.major.load", {
  summary: "Reads a matrix whose columns are a stride apart.",
  operands: { data: anyPointer, stride: signlessInteger },
  results: { res: llvmVector },
  properties: { isVolatile: boolAttr, ...matrixShape },
  format: "$data `,` `<` `stride` `=` $stride `>` attr-dict `:` type($res) `from` type($data) `stride` type($stride)",
});

export const MatrixColumnMajorStoreOp = defineOp("llvm.intr.matrix.column.major.store", {
  summary: "Writes a matrix with its columns a stride apart.",
  operands: { matrix: llvmVector, data: anyPointer, stride: signlessInteger },
  properties: { isVolatile: boolAttr, ...matrixShape },
  format:
    "$matrix `,` $data `,` `<` `stride` `=` $stride `>` attr-dict `:` type($matrix) `to` type($data) `stride` type($stride)",
});

const MASKED_READ = "operands attr-dict `:` functional-type(operands, results)";

export const MaskedLoadOp = defineOp("llvm.intr.masked.load", {
  summary: "Reads the elements of a vector that a mask selects.",
  operands: { data: anyPointer, mask, pass_thru: optional(llvmVector) },
  results: { res: llvmVector },
  properties: { alignment: i32Attr, nontemporal: unitAttr },
  format: MASKED_READ,
});

export const MaskedStoreOp = defineOp("llvm.intr.masked.store", {
  summary: "Writes the elements of a vector that a mask selects.",
  operands: { value: llvmVector, data: anyPointer, mask },
  properties: { alignment: i32Attr },
  format: "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)",
});

export const masked_gather = defineOp("llvm.intr.masked.gather", {
  summary: "Reads each element that a mask selects from an address of its own.",
  operands: { ptrs: vectorOf(anyPointer), mask, pass_thru: variadic(llvmVector) },
  results: { res: llvmVector },
  properties: { alignment: i32Attr },
  format: MASKED_READ,
});

export const masked_scatter = defineOp("llvm.intr.masked.scatter", {
  summary: "Writes each element that a mask selects to an address of its own.",
  operands: { value: llvmVector, ptrs: vectorOf(anyPointer), mask },
  properties: { alignment: i32Attr },
  format: "$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)",
});

export const masked_expandload = defineOp("llvm.intr.masked.expandload", {
  summary: "Reads consecutive elements into the lanes that a mask selects.",
  operands: { ptr: anyPointer, mask, passthru: llvmVector },
  results: { res: sameAs("passthru") },
  properties: signatureAttributes,
});

export const masked_compressstore = defineOp("llvm.intr.masked.compressstore", {
  summary: "Writes the lanes that a mask selects as consecutive elements.",
  operands: { value: llvmVector, ptr: anyPointer, mask },
  properties: signatureAttributes,
});
