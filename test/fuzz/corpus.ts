// The inputs that mutation starts from. Small ones go faster, and a change to them is more often valid.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Operation, parseModule, print } from "../../src/ir/index.ts";
import { newContext } from "./stages.ts";

/** Longer inputs are left out. */
export const LONGEST_INPUT = 6000;

/** Each op of a module, with the ops that it names. */
function separate(module: Operation, generic: boolean): string[] {
  const ops = module.regions[0].first?.ops ?? [];
  const texts = ops.map((op) => print(op, { generic }));
  const byName = new Map(texts.map((text) => [/(?:@|sym_name = ")([\w.$]+)/.exec(text)?.[1], text]));
  return texts.map((text) => {
    const needed = new Set([text]);
    for (const user of needed)
      for (const [, name] of user.matchAll(/@([\w.$]+)/g)) needed.add(byName.get(name) ?? text);
    return [...needed].join("\n");
  });
}

/** A piece as it is written, and if it is valid, its functions in both forms. */
function formsOf(piece: string): string[] {
  try {
    const module = parseModule(newContext(), piece);
    return [piece, ...separate(module, false), ...separate(module, true)];
  } catch {
    // The piece itself goes through the stages later, which tell an error from a fault.
    return [piece];
  }
}

/** Inputs from every .mlir file under the folders. */
export function readCorpus(folders: readonly string[]): string[] {
  const inputs = folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".mlir"))
    .sort()
    .flatMap((path) => readFileSync(path, "utf8").split("// -----"))
    .flatMap((piece) => formsOf(piece.replace(/\/\/.*/g, "").replace(/\n\s*\n/g, "\n")));
  return [...new Set(inputs)].filter((text) => text.trim() && text.length <= LONGEST_INPUT);
}
