import assert from "node:assert/strict";
import { test } from "node:test";
import { codecFor } from "../../../src/host/codecs.ts";
import { Slots } from "../../../src/host/slots.ts";
import { Context } from "../../../src/ir/index.ts";

for (const kind of ["f16", "bf16"] as const) {
  test(`${kind} is read and rounded as the IR's constants are, at every value and on both sides of every tie`, () => {
    const { layout } = new Context()[kind];
    const [codec, slots] = [codecFor({ kind }), new Slots(1)];
    for (let bits = 0n; bits < 0xffffn; bits++) {
      const value = layout.toNumber(bits);
      slots.i64[0] = BigInt.asIntN(16, bits);
      assert.equal(codec.read(slots, 0, null as never), value);
      const next = layout.toNumber(bits + 1n);
      const tie = Number.isFinite(next) ? (value + next) / 2 : value + (value - layout.toNumber(bits - 1n)) / 2;
      for (const each of [value, tie, tie * (1 - 2 ** -53), tie * (1 + 2 ** -52)]) {
        codec.write(each, slots, 0, null as never);
        assert.equal(layout.toNumber(slots.i64[0]), layout.toNumber(layout.fromNumber(each)));
      }
    }
  });
}
