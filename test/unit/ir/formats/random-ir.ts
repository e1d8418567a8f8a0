// Random types, attributes, locations and modules, as text.
import fc from "fast-check";

type Text = fc.Arbitrary<string>;

const some = (item: Text, maxLength = 3, minLength = 0) =>
  fc.array(item, { minLength, maxLength }).map((items) => items.join(", "));
const text = (pieces: TemplateStringsArray, ...parts: fc.Arbitrary<unknown>[]): Text =>
  fc.tuple(...parts).map((values) => String.raw({ raw: pieces }, ...values));
const maybe = (item: Text) => fc.oneof(fc.constant(""), item);
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

const string = fc
  .oneof(
    fc.uint8Array({ maxLength: 5 }),
    fc.string({ unit: "grapheme", maxLength: 4 }).map((word) => Buffer.from(word)),
  )
  .map((bytes) => `"s${hex(bytes).replace(/../g, "\\$&")}"`);

/** A scalar type, with the literals that it takes. */
const scalar = fc.oneof(
  fc
    .tuple(fc.constantFrom("i", "si", "ui"), fc.constantFrom(1, 2, 7, 8, 9, 32, 57, 63, 64, 65, 128, 200))
    .map(([sign, width]) => {
      const min = sign === "ui" ? 0n : -(1n << BigInt(width - 1));
      return { type: sign + width, width, literal: fc.bigInt(min, min + (1n << BigInt(width)) - 1n).map(String) };
    }),
  fc
    .constantFrom(...Object.entries({ f16: 16, bf16: 16, f32: 32, f64: 64, f8E4M3FN: 8, tf32: 19 }))
    .map(([type, width]) => ({
      type,
      width,
      literal: fc.bigInt(0n, (1n << BigInt(width)) - 1n).map((bits) => `0x${bits.toString(16)}`),
    })),
);
const scalarType = scalar.map(({ type }) => type);

function nest(shape: readonly number[], element: Text): Text {
  return shape.length === 0 ? element : text`[${some(nest(shape.slice(1), element), shape[0], shape[0])}]`;
}

const dimensions = (shape: readonly unknown[]) => shape.map((extent) => `${extent}x`).join("");
const staticShape = fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 3 });
const extent = fc.oneof(fc.constant("?"), fc.nat(9), fc.maxSafeNat());
const shape = fc.array(extent, { maxLength: 3 });

const numbers = fc.tuple(scalar, staticShape).chain(([{ type, width, literal }, sizes]) => {
  const tensor = (element: string) => fc.constant(`tensor<${dimensions(sizes)}${element}>`);
  const place = text`[${fc.tuple(...sizes.map((size) => fc.nat(size - 1)))}]`;
  const isArrayElement = width === 1 || width % 8 === 0;
  return fc.oneof(
    text`${literal} : ${fc.constant(type)}`,
    text`dense<${fc.oneof(literal, nest(sizes, literal))}> : ${tensor(type)}`,
    text`dense<${nest(sizes, text`(${literal}, ${literal})`)}> : ${tensor(`complex<${type}>`)}`,
    text`dense<${nest(sizes, string)}> : ${tensor("!my.string")}`,
    sizes.length > 0 ? text`sparse<[${place}], [${literal}]> : ${tensor(type)}` : text`sparse<> : tensor<2xi8>`,
    text`dense_resource<${fc.constantFrom("first", "second", "absent")}> : ${tensor(type)}`,
    isArrayElement ? text`array<${fc.constant(type)}${maybe(text`: ${some(literal, 4, 1)}`)}>` : fc.constant("unit"),
  );
});

const space = maybe(fc.constantFrom(", 3", ', "shared"', ", #tt.memory_space<l1>"));
const memref = shape.chain((sizes) => {
  const layout = maybe(text`, strided<[${some(extent.map(String), sizes.length, sizes.length)}], offset: ${extent}>`);
  return text`memref<${fc.constant(dimensions(sizes))}${scalarType}${layout}${space}>`;
});

export const { type, attribute, location } = fc.letrec<Record<"type" | "attribute" | "location", string>>((tie) => {
  const limit = { maxDepth: 3, depthIdentifier: "nesting" };
  const position = text`${string}:${fc.nat(2 ** 32 - 1)}:${fc.nat(200)}`;
  return {
    type: fc.oneof(
      limit,
      fc.oneof(scalarType, memref, fc.constantFrom("index", "none", "f80", "f128", "!llvm.ptr<2>", "!my.type<[1]>")),
      text`vector<${staticShape.map(dimensions)}${scalarType}>`,
      text`memref<*xcomplex<${scalarType}>${space}>`,
      text`tensor<${fc.oneof(fc.constant("*x"), shape.map(dimensions))}${scalarType}>`,
      text`tensor<2xf32, ${tie("attribute")}>`,
      text`tuple<${some(tie("type"))}>`,
      text`(${some(tie("type"))}) -> (${some(tie("type"))})`,
    ),
    attribute: fc.oneof(
      limit,
      { weight: 4, arbitrary: numbers },
      fc.oneof(string, text`${string} : ${scalarType}`, text`@${string}`, text`@a::@${string}::@c`),
      fc.constantFrom(
        "affine_map<(d0)[s0] -> (d0 + s0)>",
        "affine_set<(d0) : (d0 >= 0)>",
        "#arith.fastmath<nnan,ninf>",
      ),
      fc.constantFrom("distinct[7]<>", "distinct[3]<1>", "#llvm.access_group<id = distinct[7]<>>", "#my.note<2>"),
      tie("type"),
      text`loc(${tie("location")})`,
      text`[${some(tie("attribute"))}]`,
      text`{a = ${tie("attribute")}, ${string} = ${tie("attribute")}}`,
    ),
    location: fc.oneof(
      limit,
      fc.oneof(
        position,
        string,
        fc.constant("unknown"),
        text`${position} to ${maybe(fc.nat(9).map(String))}:${fc.nat(9)}`,
      ),
      text`${string}(${tie("location")})`,
      text`callsite(${tie("location")} at ${tie("location")})`,
      text`fused${maybe(text`<${tie("attribute")}>`)}[${some(tie("location"))}]`,
    ),
  };
});

/** Declared ops with every way of storing properties. `%i`, `%n` and `%m` are in sight. */
const declaredOp = fc.constantFrom(
  "arith.addi %i, %i overflow<nsw> : i32",
  "llvm.add %i, %i overflow<nuw> : i32",
  "llvm.mul %i, %i : i32",
  "affine.linearize_index disjoint [%n, %n] by (2, %n) : index",
  "affine.linearize_index [%n, %n] by (3) : index",
  "memref.alloc(%n) {alignment = 64} : memref<?xf32>",
  "memref.subview %m[%n] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>",
  "memref.load %m[%n] : memref<8xf32>",
);

/** Ops at one level of nesting, which use the value of the level around them. */
function ops(level: number): Text {
  const [own, outer] = [fc.constant(`%v${level}`), fc.constant(level > 0 ? `%v${level - 1}` : "%i")];
  const inner = level < 2 ? fc.array(text`{\n${ops(level + 1)}\n}`, { maxLength: 2 }) : fc.constant([]);
  const regions = inner.map((list) => (list.length > 0 ? `(${list.join(", ")})` : ""));
  const other = fc.oneof(
    text`${declaredOp} loc(${location})`,
    text`"my.op"(${own}, ${outer}) ${maybe(text`<${attribute}>`)} ${regions} {my.a = ${attribute}} : (i32, i32) -> (${some(type)})`,
  );
  // The last block defines a value that the one above it uses.
  return text`"my.jump"()[^define] : () -> ()
  ^use(%a${fc.constant(level)}: ${type} loc(${location})):
    ${fc.array(other, { maxLength: 3 }).map((list) => list.join("\n"))}
    "my.stop"() : () -> ()
  ^define:
    ${own} = "my.copy"(${outer}) : (i32) -> i32 loc(${location})
    "my.jump"()[^use] : () -> ()`;
}

/** The data that the attributes' resources have. */
export const RESOURCES = '{-# dialect_resources: { builtin: { first: "0x4000000001FF", second: "0x01000000" } } #-}';

export const module = text`func.func @f(%i: i32, %n: index, %m: memref<8xf32>) {\n${ops(0)}\n}\n${fc.constant(RESOURCES)}`;
