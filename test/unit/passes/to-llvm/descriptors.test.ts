import assert from "node:assert/strict";
import { test } from "node:test";
import * as llvm from "../../../../src/dialects/llvm/index.ts";
import {
  Block,
  Builder,
  Context,
  DYNAMIC,
  InsertionPoint,
  MemRefType,
  StridedLayoutAttr,
  StringAttr,
  UnrankedMemRefType,
  type Value,
} from "../../../../src/ir/index.ts";
import { LLVMTypeConverter, MemRefDescriptor, UnrankedMemRefDescriptor } from "../../../../src/passes/to-llvm/index.ts";

const context = new Context({ dialects: [llvm.dialect] });
const converter = new LLVMTypeConverter(context);
const pointer = llvm.LLVMPointerType.get(context);

function start(...types: ConstructorParameters<typeof Block>) {
  const block = new Block(...types);
  return { builder: new Builder(context, InsertionPoint.atEnd(block)), values: block.arguments };
}

/** What the `llvm.extractvalue` that gives `field` would read. */
function contentOf(field: Value) {
  const extract = llvm.ExtractValueOp.producerOf(field);
  assert.ok(extract);
  const value = llvm.insertedMember(extract.container, extract.position, Infinity);
  return (value && llvm.ConstantOp.producerOf(value)?.value.toString()) ?? value;
}

test("unpack gives back what pack was given, in the order of a function's arguments", () => {
  const type = MemRefType.get([DYNAMIC, DYNAMIC], context.f32);
  const { builder, values } = start(converter.convertArgumentType(type, false));
  const { value } = MemRefDescriptor.pack(builder, converter, type, values);
  assert.equal(`${value.type}`, "!llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>");
  for (const [i, field] of MemRefDescriptor.unpack(builder, value, type).entries())
    assert.equal(contentOf(field), values[i]);
});

test("a static type fills in a descriptor, and each setter changes one field", () => {
  const type = MemRefType.get([2, 3], context.f32, StridedLayoutAttr.get(context, [8, -1], 5));
  const { builder, values } = start([pointer]);
  const descriptor = MemRefDescriptor.fromStaticShape(builder, converter, type, values[0]);
  const indices = () =>
    MemRefDescriptor.unpack(builder, descriptor.value, type)
      .slice(2)
      .map((field) => Number.parseInt(`${contentOf(field)}`, 10));
  assert.deepEqual(indices(), [5, 2, 3, 8, -1]);
  descriptor.setConstantOffset(builder, 6);
  descriptor.setConstantSize(builder, 1, 4);
  descriptor.setConstantStride(builder, 0, 9);
  assert.deepEqual(indices(), [6, 2, 4, 9, -1]);
  assert.equal(descriptor.getElementType(), pointer);
});

test("an unranked descriptor holds a rank and a pointer", () => {
  const { builder, values } = start(converter.convertArgumentType(UnrankedMemRefType.get(context.f32), false));
  const descriptor = UnrankedMemRefDescriptor.pack(builder, values);
  assert.equal(contentOf(descriptor.rank(builder)), values[0]);
  assert.equal(contentOf(descriptor.memRefDescPtr(builder)), values[1]);
});

test("a memory space that is not a number needs a rule", () => {
  const fast = StringAttr.get(context, "fast");
  const type = MemRefType.get([], context.f32, undefined, fast);
  assert.equal(converter.convertType(type), undefined);
  const taught = new LLVMTypeConverter(context, { indexBitwidth: 32 }).addMemorySpaceConversion((space) =>
    space === fast ? 3 : undefined,
  );
  assert.equal(`${taught.convertType(type)}`, "!llvm.struct<(ptr<3>, ptr<3>, i32)>");
});
