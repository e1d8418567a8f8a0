// Takes one input through the compiler. Each stage may succeed or give a located error: all else is a fault.

import { buildUnit } from "../../src/driver/pipeline.ts";
import { standardDialects, standardPasses } from "../../src/driver/standard.ts";
import { CompileError, Context, type Operation, print, verify, writeBytecode } from "../../src/ir/index.ts";
import { readModule } from "../../src/ir/read-module.ts";
import { consume, emitUnit } from "../../src/llvm/unit.ts";
import { PassManager } from "../../src/passes/framework/pass-manager.ts";
import { PassRegistry } from "../../src/passes/framework/registry.ts";
import type { Random } from "./random.ts";

const registry = new PassRegistry(standardPasses);

/** A context that takes all that the tests use. */
export function newContext(): Context {
  return new Context({ dialects: standardDialects, allowUnregisteredDialects: true });
}

/** Runs a step on IR that is known to be good, so that even a located error is a fault. */
function infallibly<T>(what: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw error instanceof CompileError ? new Error(`${what}: ${error.diagnostics[0].message}`) : error;
  }
}

/** Whether an exception is a proper answer to the input. */
export function isRefusal(error: unknown, input: string | Uint8Array): boolean {
  if (!(error instanceof CompileError)) return false;
  const [{ location, message }] = error.diagnostics;
  if (typeof input !== "string") return true;
  const isOursToBlame = message.includes("LLVM's verifier") && !input.includes("llvm.");
  const isGarbled = /\[object |\b(?:undefined|NaN)\b/.test(message) && !/undefined|NaN/.test(input);
  return !isOursToBlame && !isGarbled && (location.position !== undefined || input.includes("loc("));
}

/** What comes of reading, verifying and printing an input: its text in both forms, or the error. */
export function outcomeOf(input: string | Uint8Array, { withCaches }: { withCaches: boolean }): string {
  const context = newContext();
  context.signatures.isShared = withCaches;
  try {
    const module = readModule(context, input, { fileName: "input" });
    return print(module, { debugInfo: true }) + print(module, { generic: true });
  } catch (error) {
    if (error instanceof CompileError) return error.message;
    throw error;
  }
}

/** Reads an input and runs a random choice of stages on it. `enter` is told which one is running. */
export function runStages(input: string | Uint8Array, random: Random, enter: (stage: string) => void): Operation {
  const context = newContext();
  const read = (source = input): Operation => readModule(context, source, { fileName: "input" });
  enter(typeof input === "string" ? "read text" : "read bytecode");
  if (random.oneIn(3) && outcomeOf(input, { withCaches: true }) !== outcomeOf(input, { withCaches: false }))
    throw new Error("the caches change the outcome");
  const module = read();

  enter("print");
  const text = print(module, { generic: random.oneIn(4) });
  infallibly("printed IR is refused", () => read(text));

  if (random.oneIn(4)) {
    enter("write bytecode");
    const bytecode = writeBytecode(module);
    infallibly("written bytecode is refused", () => read(bytecode));
  }

  const run = (name: string): void => {
    enter(`--${name}`);
    new PassManager().add(registry.createPass(name)).run(module, { verifyEach: false });
    infallibly("the result is invalid", () => verify(module));
  };
  if (random.oneIn(6)) {
    const optLevel = random.pick([0, 0, 0, 3] as const);
    const [checked, fastMath, debugInfo] = [3, 4, 4].map((chances) => random.oneIn(chances));
    enter(`translation -O${optLevel}${checked ? " --checked" : ""}`);
    consume(buildUnit(module, { optLevel, checked, fastMath, debugInfo }), (unit) => {
      enter(`code generation -O${optLevel}`);
      emitUnit(unit, "object", { optLevel });
    });
  } else {
    if (random.oneIn(2)) run("canonicalize");
    if (random.oneIn(2)) run("optimize-loops");
    while (random.oneIn(2)) run(random.pick(standardPasses).passName);
    if (random.oneIn(4)) run("canonicalize");
    run("lower-to-llvm");
  }
  enter("success");
  return module;
}
