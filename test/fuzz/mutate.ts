import { standardDialects } from "../../src/driver/standard.ts";
import type { Random } from "./random.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

const NUMBERS = words(`0 0 0 1 1 1 2 3 4 5 7 8 17 64 -1 -1 -2 255 65536 2147483647 2147483648 -2147483648 4294967296
  9007199254740991 9223372036854775807 -9223372036854775808 18446744073709551616 ? ? 0.0 -0.0 1.0e400 0x7FC00000`);
const SCALARS = words(`i1 i1 i0 i2 i7 i8 i16 i32 i64 i65 i128 i1000 si8 ui32 index index f16 bf16 f32 f64 f80 f128 tf32
  f8E4M3FN f4E2M1FN complex<f32> none !llvm.ptr vector<4xf32> vector<f32> vector<2x3xi1> vector<1xindex> memref<?xf32>`);
const TYPES = [
  ...SCALARS,
  ...words(`memref<f32> memref<*xf32> memref<0xi8> memref<4x?xi32,1> memref<4xf32,"a"> tensor<4xf32> tensor<*xi32>
    tensor<?xindex> vector<[4]xf32> vector<4xi1> vector<2x2x2xi32> tuple<> ()->() !llvm.void !llvm.ptr<3>
    !llvm.struct<()> !llvm.struct<(i32,f32)> !llvm.array<0xi8> !llvm.func<void()>`),
];
const LAYOUTS = [
  ...words(`1 "a" strided<[?],offset:?> strided<[?,?],offset:?> strided<[-1],offset:9> strided<[0,1]> strided<[2]>`),
  "affine_map<(i, j) -> (j, i)>",
  "affine_map<(i)[s] -> (i floordiv 2, i mod 2 + s)>",
];
const ATTRIBUTES = [
  ...words(`unit true "" @f @a::@b [] [0] [[0],[]] [-1,9] {} array<i32> array<i64> array<i64:-1> array<i64:0,0>
    array<i32:1,1> array<i1:true> 0:i32 -1:i64 1:index 3:i64 1.5:f32 dense<1>:vector<4xi32> dense<>:tensor<0xf32>
    affine_map<()->()> affine_map<(i,j)[s]->(s,0)> affine_set<(i):(i>=0)> #ub.poison`),
  ...TYPES.slice(-12),
];
const OPERATORS = ["+", "-", "*", "floordiv", "ceildiv", "mod"];
const OP_NAMES = standardDialects.flatMap((dialect) => [...dialect.ops.keys()]);

const TOKEN = /"[^"\n]*"|[%^#!@]?[A-Za-z_][\w.$]*|%\d+|\d+(?:\.\d*)?|->|\S/g;
const NUMBER = /(?<![\w%^#.$]|\de[-+])-?\d+(?:\.\d+(?:e[-+]\d+)?)?|(?<=[\d?]x)\d+|\?/g;
const SCALAR = /(?<![a-wyz_%@])(?:[su]?i\d+|b?f\d+|index)\b(?!\.)/g;
const SHAPED = /(?:memref|vector|tensor)<(?:->|[^<>]|<(?:->|[^<>])*>)*>/g;
const VALUE = /%[\w.$]+(?:#\d+)?/g;
const OP_NAME = /(?<![#!\w])[a-z]+\.[a-z_][\w.]*/g;
const ATTRIBUTE = /(?<=\w = )(?:\[[^=]*\]|\w+<[^=]*?>(?=[,}])|[^,{}%()]+)(?=[,}])/g;
const LINE = /.+\n/g;
const LIST_ENTRY = /(?<=[[(<:] ?)[^,()[\]<>\n]+, |, [^,()[\]<>\n]+(?=[,)\]>])|(?<=[[(])[^,()[\]\n]+(?=[)\]])/g;
const EXTENT = /(?<=[<x])(?:\d+|\?)x/g;

/** What to look for, and what to put in its place. `like` gives a match of the same pattern, here or in another input. */
type Mutation = readonly [RegExp, (found: string, random: Random, like: (elsewhere?: boolean) => string) => string];

const relatives = (name: string): string[] => OP_NAMES.filter((other) => other.startsWith(name.split(".")[0]));

const MUTATIONS: readonly Mutation[] = [
  [TOKEN, (found, random, like) => random.pick(["", like(), like(true), `${found} ${like()}`])],
  [/\b./gs, (_, random) => String.fromCharCode(random.below(300))],
  [LINE, (found, random, like) => random.pick(["", "", found + found, like() + found, like(true) + found])],
  [/.+\n.+\n/g, (found) => found.replace(/(.+\n)(.+\n)/, "$2$1")],
  [NUMBER, (_, random) => random.pick(NUMBERS)],
  [NUMBER, (_, random) => random.pick(NUMBERS.slice(0, 15))],
  [NUMBER, (_, __, like) => like()],
  [SCALAR, (_, random) => random.pick(SCALARS)],
  [SCALAR, (_, random) => random.pick(random.oneIn(2) ? TYPES : SCALARS)],
  [SHAPED, (_, random, like) => random.pick([like(), like(true), random.pick(TYPES)])],
  [SHAPED, (found, random) => `${found.slice(0, -1)}, ${random.pick(LAYOUTS)}>`],
  [/memref|vector|tensor(?=<)/g, (_, random) => random.pick(["memref", "vector", "tensor"])],
  [EXTENT, (found, random) => random.pick(["", found + found, "1x", "0x", "?x", "*x", `[${found.slice(0, -1)}]x`])],
  [VALUE, (_, __, like) => like()],
  [VALUE, (_, __, like) => like()],
  [/\^\w+|@\w+/g, (_, __, like) => like()],
  [OP_NAME, (found, random) => random.pick(relatives(found)) ?? found],
  [OP_NAME, (_, random, like) => like(random.oneIn(2))],
  [ATTRIBUTE, (_, random, like) => (random.oneIn(2) ? random.pick(ATTRIBUTES) : like(true))],
  [/<?\{\w[^{}\n]*\}>?/g, (_, random, like) => (random.oneIn(2) ? "" : like(true))],
  [LIST_ENTRY, (found, random) => (random.oneIn(2) ? "" : found + found)],
  [
    /\b[ds]\d\b/g,
    (found, random, like) => `(${found} ${random.pick(OPERATORS)} ${random.pick([like(), "0", "-3", "2"])})`,
  ],
  [/\(\{\n[^{}]*\}\)/g, (found, random, like) => random.pick(["", "({})", "({^bb0:})", like(true), found + found])],
];

/** One random change to `text`. Half of the changes are made to every copy of what they find, which keeps more IR valid. */
export function mutateText(text: string, corpus: readonly string[], random: Random): string {
  for (;;) {
    const [pattern, change] = random.pick(MUTATIONS);
    const matches = [...text.matchAll(pattern)];
    if (matches.length === 0 && text.trim()) continue;
    const { 0: found = "", index = 0 } = random.pick(matches) ?? {};
    const like = (elsewhere = false): string =>
      random.pick((elsewhere ? random.pick(corpus) : text).match(pattern) ?? [found]);
    const changed = change(found, random, like);
    if (changed === found) continue;
    if (pattern !== VALUE && random.oneIn(2)) return text.replace(pattern, (each) => (each === found ? changed : each));
    return text.slice(0, index) + changed + text.slice(index + found.length);
  }
}

/** Changes, adds or drops a few bytes. */
export function mutateBytes(bytes: Uint8Array, random: Random): Uint8Array {
  const changed = [...bytes];
  do {
    const at = random.below(changed.length);
    const byte = random.pick([0, 1, 3, 255, random.below(256), changed[at] + 2, changed[at] - 2, changed[at] ^ 2]);
    if (random.oneIn(10)) changed.splice(at, random.below(3), ...(random.oneIn(2) ? [byte] : []));
    else changed[at] = byte;
  } while (random.oneIn(3));
  return Uint8Array.from(changed);
}
