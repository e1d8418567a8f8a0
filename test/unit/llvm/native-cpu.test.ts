import assert from "node:assert/strict";
import { test } from "node:test";
import { targetFor } from "../../../src/llvm/native-cpu.ts";
import { targetMachine } from "../../../src/llvm/target-machine.ts";

const onX86 = { skip: process.arch !== "x64" };

test("native is the host", () => {
  assert.deepEqual(targetFor({ cpu: "native" }), targetFor());
  assert.match(targetFor().triple, /linux/);
  assert.ok(targetFor().l2Size > targetFor().l1Size);
});

test("a CPU has its own vectors, which features change", onX86, () => {
  const vectors = (cpu: string, features = "") => {
    const { vectorSize, vectorRegisters } = targetFor({ cpu, features });
    return `${vectorRegisters} of ${vectorSize}`;
  };
  assert.equal(vectors("x86-64"), "16 of 16");
  assert.equal(vectors("generic"), "16 of 16");
  assert.equal(vectors("x86-64-v3"), "16 of 32");
  assert.equal(vectors("skylake-avx512"), "32 of 64");
  assert.equal(vectors("x86-64", "avx2"), "16 of 32");
  assert.equal(vectors("x86-64-v4", "-avx2"), "16 of 32");
  assert.equal(vectors("native", "+avx512f,-avx"), "16 of 16");
});

test("an unknown CPU is refused by name", onX86, () => {
  assert.throws(() => targetFor({ cpu: "abacus" }), /no x86-64 CPU named 'abacus'/);
});

test("the target aligns wide integers as libLLVM does", () => {
  assert.equal(targetFor().dataLayout.maxIntegerAlignment, targetMachine().dataLayout.includes("i128:128") ? 16 : 8);
});

test("a target reaches its own back end", () => {
  const machine = (target: string) => targetMachine({ target: targetFor({ target }) });
  assert.match(machine("wasm32").dataLayout, /-p:32:32-/);
  assert.match(machine("aarch64-linux-gnu").triple, /^aarch64/);
  assert.equal(targetFor({ target: "x86_64-linux-gnu" }).cpu, "x86-64");
});

test("an unknown target is refused with the known ones", () => {
  assert.throws(() => targetFor({ target: "pdp11" }), /no target 'pdp11'; the targets are native, .*, wasm32/);
});
