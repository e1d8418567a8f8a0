// The mathematical intrinsics that came after LLVM 14 become the calls that LLVM itself would end up with.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { elementTypeOf, elementWidth, type OpInfo, type Type, VectorType } from "../../ir/index.ts";
import { AttributePosition } from "../addon.ts";
import type { Emitter, Rule, Typed } from "./emitter.ts";

const SUFFIXES: Readonly<Record<number, string>> = { 32: "f", 64: "", 80: "l", 128: "f128" };

function declare(emitter: Emitter, name: string, type: native.FunctionType): native.Constant {
  const { api, module, symbols } = emitter;
  const known = symbols.get(name);
  if (known) return known.address;
  const address = api.Function.Create(type, Number(llvm.Linkage.toNumber("external")), name, module);
  symbols.set(name, { address, addressSpace: 0 });
  return address;
}

/** Calls `stem`, `stemf` or their kin on scalars. Halves are computed as `f32`. */
function callScalar(emitter: Emitter, stem: string, result: Type, args: readonly Typed[]): native.Value {
  const { builder, types, ir } = emitter;
  const computed = elementWidth(result) < 32 ? ir.f32 : result;
  const inputs = args.map(({ type }) => (type === result ? computed : ir.i32));
  const type = types.function(llvm.LLVMFunctionType.get(computed, inputs));
  const values = args.map(({ type, value }, i) =>
    builder[type === result ? "CreateFPExt" : "CreateSExt"](value, types.of(inputs[i])),
  );
  const call = builder.CreateCall(type, declare(emitter, stem + SUFFIXES[elementWidth(computed)], type), values);
  // Like the intrinsic, the call is taken not to set errno.
  for (const name of ["readnone", "nounwind", "willreturn"])
    emitter.addon.addAttribute(call, AttributePosition.function, name);
  return builder.CreateFPTrunc(emitter.withFastMath(call), types.of(result));
}

function viaLibm(definition: OpInfo): Rule {
  const stem = definition.name.slice("llvm.intr.".length);
  return [
    definition,
    (op, emitter) => {
      const { addon, builder, constants, ir } = emitter;
      const { type } = op.results[0];
      const args = op.operands.map((operand) => emitter.typed(operand));
      if (args.some((argument) => argument.type !== type && elementWidth(argument.type) > 32))
        emitter.fail("needs an exponent of at most 32 bits");
      if (!(type instanceof VectorType)) return callScalar(emitter, stem, type, args);
      let result: native.Value = constants.poison(type);
      for (let i = 0; i < type.elementCount; i++) {
        const lane = constants.of(ir.i32, i);
        const scalars = args.map(({ type, value }) => ({
          type: elementTypeOf(type),
          value: type instanceof VectorType ? addon.createExtractElement(builder, value, lane) : value,
        }));
        result = addon.createInsertElement(builder, result, callScalar(emitter, stem, type.elementType, scalars), lane);
      }
      return result;
    },
  ];
}

/** The rules for the intrinsics that are called in libm. */
export const libmRules: readonly Rule[] = [
  ...[llvm.TanOp, llvm.ASinOp, llvm.ACosOp, llvm.ATanOp, llvm.ATan2Op, llvm.SinhOp, llvm.CoshOp, llvm.TanhOp],
  ...[llvm.Exp10Op, llvm.LoadExpOp],
].map(viaLibm);
