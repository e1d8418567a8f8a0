// Tensor constants become constant globals, which hold the very same attribute.
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as ub from "../../../dialects/ub/index.ts";
import { DYNAMIC, TensorType } from "../../../ir/index.ts";
import { Bufferizable } from "../bufferizable.ts";
import { rowMajorType } from "../rewrite/layouts.ts";

Bufferizable.implement(arith.ConstantOp, (constant) => ({
  origin: "readOnly",
  rewrite(b) {
    const { result, value } = constant;
    if (result.hasUses && result.is(TensorType)) b.replace(constant, b.constantBuffer(result.type, value));
    else b.erase(constant);
  },
}));

// Any elements will do, and any size where the type has none.
Bufferizable.implement(ub.PoisonOp, (poison) => ({
  origin: "uninitialized",
  rewrite(b) {
    const type = rowMajorType(poison.result.type);
    const sizes = poison.result.is(TensorType)
      ? poison.result.type.shape.map((size) => (size === DYNAMIC ? 0 : size))
      : [];
    b.replace(poison, memref.castTo(b, b.allocate(sizes, type.elementType), type));
  },
}));
