// The end of compiling, and the start of loading. Only plain data passes between them.
import { locationOf } from "../dialects/checked/index.ts";
import type { Artefact } from "../host/artefact.ts";
import type { LinkedCode } from "../host/native-code.ts";
import { CompileError, type Diagnostic, errorAt, symbolName } from "../ir/index.ts";
import { addBridges, type BridgeOptions } from "../llvm/artefact.ts";
import { linkInProcess } from "../llvm/artefact-linking.ts";
import { type FunctionOutline, outlineOf } from "../llvm/artefact-types.ts";
import { MissingSymbolsError } from "../llvm/jit.ts";
import { isWasm } from "../llvm/native-cpu.ts";
import { emitObjects, type Unit } from "../llvm/unit.ts";
import { describeMismatch, linkWasmArtefact, SignatureError } from "../llvm/wasm-linking.ts";
import { emitWasmModule } from "../llvm/wasm-module.ts";
import type { PipelineOptions, Supervision } from "./pipeline.ts";

/** An artefact, with what only those who have the IR can use. */
export interface Compilation extends Artefact {
  readonly functions: readonly FunctionOutline[];
}

/** Generates a unit's code, and frees the unit. */
export async function compileUnit(
  unit: Unit,
  options: PipelineOptions & BridgeOptions & Supervision,
  functions: readonly FunctionOutline[] = unit.functions.map(outlineOf),
): Promise<Compilation> {
  try {
    options.onStage?.("generate-code");
    const manifest = addBridges(unit.module, functions, options);
    if (!isWasm(options)) return { manifest, functions, ...(await emitObjects(unit, options)) };
    const kind = options.entryName === undefined ? "library" : "program";
    const module = emitWasmModule(unit, options, (object) => linkWasmArtefact(object, manifest, kind));
    return { manifest, functions, objects: [module], constants: [], isWasm: true };
  } catch (error) {
    throw linkError(error, { functions });
  } finally {
    unit.dispose();
  }
}

/** What to throw for an error in linking: a function that is missing, or has another type, is an error where declared. */
export function linkError(error: unknown, { functions }: Pick<Compilation, "functions">): unknown {
  const places = new Map(functions.map(({ name, place }) => [name, place]));
  const at = (name: string, complaint: string): Diagnostic =>
    errorAt(
      locationOf(places.get(name) ?? places.get(name.replace(/^_mlir_ciface_/, "")) ?? ""),
      `${symbolName(name)} ${complaint}`,
    );
  if (error instanceof SignatureError)
    return new CompileError(...error.mismatches.map((each) => at(each.symbol, describeMismatch(each))));
  if (!(error instanceof MissingSymbolsError)) return error;
  return new CompileError(
    ...error.symbols.map((name) => at(name, "is used, but neither this module nor any library defines it")),
  );
}

/** Links the code into this process. */
export async function link(compilation: Compilation, sharedLibraries?: readonly string[]): Promise<LinkedCode> {
  try {
    return await linkInProcess(compilation, sharedLibraries);
  } catch (error) {
    throw linkError(error, compilation);
  }
}
