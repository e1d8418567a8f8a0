import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { print, writeBytecode } from "../../../../src/core.ts";
import { everything, read } from "./files.ts";
import * as random from "./random-ir.ts";

function survives(source: string): void {
  const module = read(source);
  const expected = everything(module);
  assert.equal(everything(read(expected)), expected);
  assert.equal(everything(read(print(module, { debugInfo: true, hexElementsAbove: 2 }))), expected);
  const bytes = writeBytecode(module);
  assert.equal(everything(read(bytes)), expected);
  assert.deepEqual(writeBytecode(read(bytes)), bytes);
}

const holding = (op: string) => survives(`${op}\n${random.RESOURCES}`);

test("types survive text and bytecode", () => {
  fc.assert(
    fc.property(random.type, (type) => holding(`"my.op"() : () -> (${type})`)),
    { seed: 1, numRuns: 150 },
  );
});

test("attributes survive text and bytecode", () => {
  fc.assert(
    fc.property(random.attribute, (value) => holding(`"my.op"() {a = ${value}} : () -> ()`)),
    { seed: 2, numRuns: 400 },
  );
});

test("locations survive text and bytecode", () => {
  fc.assert(
    fc.property(random.location, (place) => holding(`"my.op"() : () -> () loc(${place})`)),
    { seed: 3, numRuns: 150 },
  );
});

test("ops, blocks and regions survive text and bytecode", () => {
  fc.assert(fc.property(random.module, survives), { seed: 4, numRuns: 40 });
});

test("the deepest text that is accepted survives bytecode", () => {
  survives(`"my.op"() {a = ${"[".repeat(250)}${"]".repeat(250)}} : () -> ()`);
  const nest = read(`${'"my.op"() ({'.repeat(255)}${"}) : () -> ()".repeat(255)}`);
  assert.equal(everything(read(writeBytecode(nest))), everything(nest));
});

test("a splat is stored as one element, and dense data as its bytes", () => {
  const splat = writeBytecode(read("memref.global @g : memref<1000000x1000000xf32> = dense<1.5>"));
  assert.ok(splat.length < 400);
  assert.match(print(read(splat)), /memref<1000000x1000000xf32> = dense<1.500000e\+00>/);
  const dense = writeBytecode(read(`memref.global @g : memref<100000xi8> = dense<"0x${"0102".repeat(50000)}">`));
  assert.ok(dense.length < 100400);
});

test("a module shares no memory with the buffer that it was read from", () => {
  const module = read(`"my.op"() {a = dense<[1, 2]> : tensor<2xi8>, b = dense_resource<first> : tensor<2xi8>} : () -> ()
    ${random.RESOURCES}`);
  const buffer = Buffer.concat([Buffer.of(0), writeBytecode(module)]).subarray(1);
  const copy = read(buffer);
  buffer.fill(0);
  assert.equal(everything(copy), everything(module));
});
