import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { CompileError, print, writeBytecode } from "../../../../src/core.ts";
import {
  ArrayAttr,
  type Attribute,
  type Context,
  MemRefType,
  StridedLayoutAttr,
  TypeAttr,
  VectorType,
} from "../../../../src/ir/index.ts";
import { everything, read } from "./files.ts";

const stored = readFileSync(new URL("../../../lit/ir/Inputs/stored.mlirbc", import.meta.url));

/** A file whose one attribute need not be valid, or printable. */
function fileWith(make: (context: Context) => Attribute): Uint8Array {
  const module = read("");
  module.setAttribute("my.a", make(module.context));
  return writeBytecode(module);
}

test("a file that is cut anywhere is refused", () => {
  for (let length = 4; length < stored.length; length++)
    assert.throws(() => read(stored.subarray(0, length)), /^CompileError: input: error: this bytecode is cut short/);
});

test("a file with changed bytes is refused, or is a module that can be written again", () => {
  const change = fc.tuple(fc.noBias(fc.integer({ min: 4, max: stored.length - 1 })), fc.nat(255));
  let refusals = 0;
  const property = fc.property(fc.array(change, { minLength: 1, maxLength: 2 }), (changes) => {
    const bytes = Uint8Array.from(stored);
    for (const [offset, byte] of changes) bytes[offset] = byte;
    let module: ReturnType<typeof read>;
    try {
      module = read(bytes);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      refusals++;
      return;
    }
    print(module);
    assert.equal(everything(read(writeBytecode(module))), everything(module));
  });
  fc.assert(property, { seed: 5, numRuns: 600 });
  assert.ok(refusals > 200);
});

test("a newer version is named as such", () => {
  assert.throws(
    () => read(Uint8Array.from(stored).with(4, (7 << 1) | 1)),
    /has version 7, but the newest known here is 6/,
  );
});

test("a count is checked against the file's size before anything is allocated", () => {
  const trillion = [0x20, 0, 0, 0, 0, 0x40];
  const strings = [0, (trillion.length << 1) | 1, ...trillion];
  assert.throws(() => read(Uint8Array.of(...stored.subarray(0, 5), 0, ...strings)), /a list of 1099511627776 items/);
});

test("types are held to the rules of the text", () => {
  const refused = (make: (context: Context) => MemRefType | VectorType, message: RegExp) =>
    assert.throws(() => read(fileWith((context) => TypeAttr.get(make(context)))), message);
  refused(({ f32 }) => VectorType.get([0], f32), /each dimension of a vector needs a fixed size/);
  refused(({ none }) => MemRefType.get([2], none), /a memref cannot have elements of type none/);
  refused(({ f32 }) => MemRefType.get([-3], f32), /a dimension is negative/);
  refused(({ f32 }) => MemRefType.get(new Array(300).fill(1), f32), /more than 256 dimensions/);
  refused(({ f32, unit }) => MemRefType.get([2], f32, undefined, unit), /unit cannot be a memory space/);
  refused((context) => MemRefType.get([2], context.f32, StridedLayoutAttr.get(context, [1, 1])), /its layout has 2/);
});

test("attributes that are too deep, or that double at each level, are refused", () => {
  const nest = (levels: number, width: number) =>
    fileWith((context) => {
      let attribute: Attribute = context.unit;
      for (let i = 0; i < levels; i++) attribute = ArrayAttr.get(context, new Array(width).fill(attribute));
      return attribute;
    });
  assert.throws(() => read(nest(600, 1)), /nested more than 256 deep/);
  assert.throws(() => read(nest(60, 2)), /more than 1048576 parts/);
});
