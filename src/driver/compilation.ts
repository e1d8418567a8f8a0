// The end of compiling, and the start of loading. Only plain data passes between them.
import { locationOf, placeOf } from "../dialects/checked/index.ts";
import type { Artefact } from "../host/artefact.ts";
import type { LinkedCode } from "../host/native-code.ts";
import { CompileError, errorAt, symbolName } from "../ir/index.ts";
import { addBridges, type BridgeOptions } from "../llvm/artefact.ts";
import { linkInProcess } from "../llvm/artefact-linking.ts";
import { MissingSymbolsError } from "../llvm/jit.ts";
import { encodeSignature } from "../llvm/recorded-signatures.ts";
import { emitObjects, type Unit } from "../llvm/unit.ts";
import type { PipelineOptions, Supervision } from "./pipeline.ts";

/** An artefact, with what only those who have the IR can use. */
export interface Compilation extends Artefact {
  /** The public functions, with their signatures as `encodeSignature` gives them. */
  readonly signatures: readonly (readonly [name: string, text: string])[];
  /** The functions that the module only declares, with where it does. */
  readonly declarations: readonly (readonly [name: string, place: string])[];
}

/** Generates a unit's code, and frees the unit. */
export async function compileUnit(
  unit: Unit,
  options: PipelineOptions & BridgeOptions & Supervision,
): Promise<Compilation> {
  try {
    options.onStage?.("generate-code");
    const exported = unit.functions.filter(({ role }) => role === "exported");
    const imported = unit.functions.filter(({ role }) => role === "imported");
    return {
      manifest: addBridges(unit, options),
      ...(await emitObjects(unit, options)),
      signatures: exported.map((info) => [info.signature.name, encodeSignature(info)]),
      declarations: imported.map(({ signature, loc }) => [signature.name, placeOf(loc)]),
    };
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
    const places = new Map(compilation.declarations);
    const errors = error.symbols.map((name) =>
      errorAt(
        locationOf(places.get(name) ?? places.get(name.replace(/^_mlir_ciface_/, "")) ?? ""),
        `${symbolName(name)} is used, but neither this module nor any library defines it`,
      ),
    );
    throw new CompileError(...errors);
  }
}
