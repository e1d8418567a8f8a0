// Inputs at and past the limits in docs/limits.md. Nothing is timed: a fault here shows as an overflow or a hang.
import assert from "node:assert/strict";
import { test } from "node:test";
import { standardDialects } from "../../../src/driver/standard.ts";
import { Context, type Operation, parseModule, print } from "../../../src/ir/index.ts";
import { insertChecks } from "../../../src/passes/checked/passes.ts";
import { PassManager } from "../../../src/passes/framework/pass-manager.ts";
import { optimizeLoops } from "../../../src/passes/optimize/optimize-loops.ts";
import { lowerToLLVM } from "../../../src/passes/to-llvm/lower-to-llvm.ts";

const lines = (count: number, line: (i: number) => string, separator = "\n") =>
  Array.from({ length: count }, (_, i) => line(i)).join(separator);
const nest = (depth: number, open: string, middle: string, close: string) =>
  open.repeat(depth) + middle + close.repeat(depth);
const inFunction = (body: string) => `func.func @f(%c: i1, %v0: index, %m: memref<index>) {\n${body}\nreturn\n}`;
const keep = (value: string) => `\nmemref.store ${value}, %m[] : memref<index>\n`;
const parse = (text: string) => parseModule(new Context({ dialects: standardDialects }), text);

function lower(text: string): string {
  const module: Operation = parse(text);
  new PassManager().add(optimizeLoops(), lowerToLLVM()).run(module);
  return print(module, { debugInfo: text.includes("loc(") });
}

const NESTED: Record<string, (depth: number) => string> = {
  regions: (n) => inFunction(nest(n, "scf.if %c {", keep("%v0"), "}")),
  types: (n) => `func.func private @f(${nest(n, "!llvm.struct<(", "f32", ")>")})`,
  attributes: (n) => `func.func private @f() attributes {a = ${nest(n, "[", "", "]")}}`,
  locations: (n) => `func.func private @f() loc(${nest(n, '"a"(', "unknown", ")")})`,
  "affine expressions": (n) =>
    inFunction(`%r = affine.apply affine_map<(d) -> (${nest(n, "(", "d", ")")})>(%v0)${keep("%r")}`),
  "type aliases": (n) =>
    `!t0 = f32\n${lines(n, (i) => `!t${i + 1} = !llvm.array<1 x !t${i}>`)}\nfunc.func private @f(!t${n})`,
  "attribute aliases": (n) =>
    `#a0 = 1\n${lines(n, (i) => `#a${i + 1} = [#a${i}]`)}\nfunc.func private @f() attributes {a = #a${n}}`,
  "location aliases": (n) =>
    `#a0 = loc(unknown)\n${lines(n, (i) => `#a${i + 1} = loc("a"(#a${i}))`)}\nfunc.func private @f() loc(#a${n})`,
  symbols: (n) => `func.func private @f() attributes {a = ${lines(n, () => "@a", "::")}}`,
};

for (const [name, make] of Object.entries(NESTED)) {
  test(`${name} nest up to the limit, and get a short refusal past it`, () => {
    assert.match(lower(make(250)), /llvm.func @f/);
    assert.throws(() => parse(make(100_000)), { message: /^[^\n]*nested more than 256 deep.{0,400}$/s });
  });
}

test("checks are hoisted in a nest of any depth", () => {
  const loops = lines(200, (i) => `scf.for %i${i} = %n to %end step %n {`);
  const module = parse(`func.func @f(%n: index, %end: index, %m: memref<?xindex>) {
    ${loops} memref.store %i0, %m[%i199] : memref<?xindex> ${"}".repeat(200)}
    return
  }`);
  new PassManager().add(insertChecks()).run(module);
  assert.match(print(module), /checked.assert/);
});

test("aliases that double at each step are refused", () => {
  const chains = [
    `!t0 = f32\n${lines(60, (i) => `!t${i + 1} = tuple<!t${i}, !t${i}>`)}`,
    `#a0 = "text"\n${lines(60, (i) => `#a${i + 1} = {a = #a${i}, b = #a${i}}`)}`,
    `#a0 = loc(unknown)\n${lines(60, (i) => `#a${i + 1} = loc(callsite(#a${i} at #a${i}))`)}`,
  ];
  for (const chain of chains) assert.throws(() => parse(chain), /has more than 1048576 parts/);
});

test("affine expressions that would double at each step stay small", () => {
  const apply = (i: number) => `%v${i + 1} = affine.apply affine_map<(d) -> (d floordiv 3 + d mod 5)>(%v${i})`;
  assert.ok(lower(inFunction(lines(40, apply) + keep("%v40"))).length < 200_000);
  const remainders = `${"(".repeat(60)}d${lines(60, (i) => ` mod ${1000 - i} + d)`, "")}`;
  assert.ok(
    lower(inFunction(`%r = affine.apply affine_map<(d) -> (${remainders})>(%v0)${keep("%r")}`)).length < 200_000,
  );
});

test("an op in a loop may have more operands than a JavaScript call", () => {
  const [values, types] = ["%v0", "index"].map((word) => lines(200_000, () => word, ","));
  const cast = `%r = builtin.unrealized_conversion_cast ${values} : ${types} to index`;
  const module = parse(inFunction(`affine.for %i = 0 to 64 { ${cast.replace("%v0", "%i")}${keep("%r")} }`));
  optimizeLoops().run(module);
  assert.match(print(module), /scf.for/);
});

test("a splat of two billion elements stays a splat", () => {
  assert.match(lower("memref.global @g : memref<2000000000xi8> = dense<7>"), /dense<7> : tensor<2000000000xi8>/);
});
