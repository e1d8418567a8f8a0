// From bitcode to code.
import { readObject, writeObject } from "./elf/format.ts";
import { joinObjects } from "./elf/join.ts";
import { type CodeFormat, LoadedModule } from "./loaded-module.ts";
import { keepPart, planParts, shareLocals } from "./parts.ts";
import { functionPasses, modulePasses } from "./passes.ts";
import { borrowMachine, type TargetMachine } from "./target-machine.ts";
import { freezeWideComparisons } from "./wide-comparisons.ts";

function withModule<T>(bitcode: Uint8Array, use: (module: LoadedModule) => T): T {
  const module = new LoadedModule(bitcode);
  try {
    module.verify();
    return use(module);
  } finally {
    module.dispose();
  }
}

/** A module as it is, in the text of the newest libLLVM. What LLVM 14 prints, later versions do not always read. */
export function disassemble(bitcode: Uint8Array): Buffer {
  return withModule(bitcode, (module) => module.text());
}

function optimizeAcrossFunctions(module: LoadedModule, machine: TargetMachine): void {
  module.retarget(machine);
  module.runPasses(modulePasses(machine.optLevel), machine);
}

function finish(module: LoadedModule, machine: TargetMachine, format: CodeFormat): Buffer {
  module.runPasses(functionPasses(machine.optLevel), machine);
  if (machine.triple.startsWith("wasm32")) freezeWideComparisons(module);
  return module.emit(machine, format);
}

/** Optimises a verified module at the machine's level and emits it. */
export function generateCode(bitcode: Uint8Array, machine: TargetMachine, format: CodeFormat): Buffer {
  return withModule(bitcode, (module) => {
    optimizeAcrossFunctions(module, machine);
    return finish(module, machine, format);
  });
}

async function generatePart(
  bitcode: Uint8Array,
  machine: TargetMachine,
  parts: Set<number>[],
  index: number,
): Promise<Buffer> {
  const module = new LoadedModule(bitcode);
  try {
    keepPart(module, parts[index], index === 0);
    return await borrowMachine(machine, (own) => module.compileOffThread(functionPasses(machine.optLevel), own));
  } finally {
    module.dispose();
  }
}

/** Like `generateCode` for an ELF object, but on several threads where that pays. The module must be divisible. */
export async function generateInParts(bitcode: Uint8Array, machine: TargetMachine): Promise<Buffer> {
  const outcome = withModule(bitcode, (module) => {
    optimizeAcrossFunctions(module, machine);
    const parts = planParts(module);
    if (parts.length === 1) return finish(module, machine, "object");
    const locals = new Set(shareLocals(module));
    return { parts, locals, whole: module.bitcode() };
  });
  if (outcome instanceof Uint8Array) return outcome;
  const { parts, locals, whole } = outcome;
  const objects = await Promise.all(parts.map((_, index) => generatePart(whole, machine, parts, index)));
  const [first, ...others] = objects.map(readObject);
  return writeObject(joinObjects(first, others, locals));
}
