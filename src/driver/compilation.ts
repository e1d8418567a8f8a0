// The end of compiling, and the start of loading. Only plain data passes between them.
import { locationOf } from "../dialects/checked/index.ts";
import type { Artefact } from "../host/artefact.ts";
import type { LinkedCode } from "../host/native-code.ts";
import { CompileError, errorAt, symbolName } from "../ir/index.ts";
import { addBridges, type BridgeOptions } from "../llvm/artefact.ts";
import { linkInProcess } from "../llvm/artefact-linking.ts";
import { type FunctionOutline, outlineOf } from "../llvm/artefact-types.ts";
import { MissingSymbolsError } from "../llvm/jit.ts";
import { emitObjects, type Unit } from "../llvm/unit.ts";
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
    return { manifest, functions, ...(await emitObjects(unit, options)) };
  } finally {
    unit.dispose();
  }
}

/** Links the code into this process. A function that nothing defines is an error at its declaration. */
export async function link(compilation: Compilation, sharedLibraries?: readonly string[]): Promise<LinkedCode> {
  try {
    return await linkInProcess(compilation, sharedLibraries);
  } catch (error) {
    if (!(error instanceof MissingSymbolsError)) throw error;
    const places = new Map(compilation.functions.map(({ name, place }) => [name, place]));
    const errors = error.symbols.map((name) =>
      errorAt(
        locationOf(places.get(name) ?? places.get(name.replace(/^_mlir_ciface_/, "")) ?? ""),
        `${symbolName(name)} is used, but neither this module nor any library defines it`,
      ),
    );
    throw new CompileError(...errors);
  }
}
