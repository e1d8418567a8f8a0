import {
  applyConversion,
  arith,
  type Builder,
  ConversionTarget,
  controlFlowTypeConversionPatterns,
  conversionPattern,
  funcTypeConversionPatterns,
  implementLLVMLowering,
  MemRefType,
  memref,
  type Operation,
  TypeConverter,
  type Value,
} from "memref-llvm/core";
import { BufferType, GetOp, ring, SetOp } from "./ring.js";

function wrap(b: Builder, at: Value, size: number): Value {
  const rhs = arith.constantIndex(b, size);
  const remainder = b.value(arith.RemSIOp, { lhs: at, rhs });
  return b.value(arith.RemUIOp, { lhs: b.value(arith.AddIOp, { lhs: remainder, rhs }), rhs });
}

function clamp(b: Builder, at: Value, size: number): Value {
  const above = b.value(arith.MaxSIOp, { lhs: at, rhs: arith.constantIndex(b, 0) });
  return b.value(arith.MinSIOp, { lhs: above, rhs: arith.constantIndex(b, size - 1) });
}

const lowerGet = conversionPattern(GetOp, (get, { ring: buffer, at }, rewriter) => {
  const position = { wrap, clamp }[get.edge](rewriter, at, get.ring.type.size);
  rewriter.replaceWithNew(get, memref.LoadOp, { memref: buffer, indices: [position] });
});

const lowerSet = conversionPattern(SetOp, (set, { value, ring: buffer, at }, rewriter) => {
  const indices = [wrap(rewriter, at, set.ring.type.size)];
  rewriter.replaceWithNew(set, memref.StoreOp, { value, memref: buffer, indices });
});

function ringToMemRef(module: Operation): void {
  const converter = new TypeConverter().addConversion((type) =>
    type instanceof BufferType ? MemRefType.get([type.size], type.element) : undefined,
  );
  applyConversion(module, {
    target: new ConversionTarget().illegal(ring).otherwise((op) => converter.isLegal(op)),
    patterns: [lowerGet, lowerSet, ...funcTypeConversionPatterns, ...controlFlowTypeConversionPatterns()],
    converter,
  });
}

implementLLVMLowering(ring, { expand: ringToMemRef });

export { ring };
