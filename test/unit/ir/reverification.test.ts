import assert from "node:assert/strict";
import { test } from "node:test";
import { standardDialects } from "../../../src/driver/standard.ts";
import {
  Context,
  DenseArrayAttr,
  defineDialect,
  defineOp,
  index,
  inferred,
  type Operation,
  parseModule,
  verify,
} from "../../../src/ir/index.ts";

const SOURCE = `
llvm.func @f(%pair: !llvm.struct<(i64, f32)>, %n: i64, %x: f32) {
  %0 = llvm.insertvalue %n, %pair[0] : !llvm.struct<(i64, f32)>
  %1 = llvm.insertvalue %n, %0[0] : !llvm.struct<(i64, f32)>
  llvm.return
}`;

/** Each breaks the second of two ops that have passed the verifier with one signature. */
const DAMAGE: Record<string, [(op: Operation) => void, RegExp]> = {
  operand: [(op) => op.operandUses[1].set(op.block!.arguments[2]), /cannot put f32/],
  "operand count": [(op) => op.setOperands([op.operand(0)]), /needs 2 operands/],
  property: [(op) => op.setAttribute("position", DenseArrayAttr.get(op.context.i64, [1])), /cannot put i64/],
  "result type": [(op) => Object.assign(op.results[0], { type: op.context.i64 }), /result 'res'/],
  place: [(op) => op.moveBefore(op.previous!), /does not dominate/],
};

for (const [part, [damage, complaint]] of Object.entries(DAMAGE)) {
  test(`a verified op is checked afresh when its ${part} changes`, () => {
    const module = parseModule(new Context({ dialects: standardDialects }), SOURCE);
    damage(module.regions[0].entry.first!.regions[0].entry.last!.previous!);
    assert.throws(() => verify(module), complaint);
    assert.throws(() => verify(module), complaint);
  });
}

const needsConstant = ({ at }) => (at.definingOp?.name === "arith.constant" ? undefined : "needs a constant");
const HOOKS = {
  verifySignature: needsConstant,
  inferResults: (op) => needsConstant(op) ?? [op.at.type],
};

for (const [name, hook] of Object.entries(HOOKS)) {
  for (const worksBySignature of [false, true]) {
    test(`${name} refuses an op after a like one has passed${worksBySignature ? ", whatever its dialect declares" : ""}`, () => {
      const parts = { operands: { at: index }, results: { out: inferred(index) }, format: "$at attr-dict" };
      const own = defineDialect("own", { ops: [defineOp("own.pick", { ...parts, [name]: hook })], worksBySignature });
      const text = `func.func @f(%i: index) {
        %c = arith.constant 0 : index
        %a = own.pick %c
        %b = own.pick %i
        %d = own.pick %c
        return
      }`;
      const context = new Context({ dialects: [...standardDialects, own] });
      assert.throws(() => parseModule(context, text), /4:14: error: 'own.pick' needs a constant/);
    });
  }
}
