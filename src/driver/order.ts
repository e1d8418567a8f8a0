// Turns what `compile` is given into a program for the helper process, and keeps what is needed to read its answers.
import type llvm from "llvm-bindings";
import {
  CompileError,
  Context,
  type Diagnostic,
  IRMapping,
  Operation,
  type SourceFile,
  verify,
  writeBytecode,
} from "../ir/index.ts";
import { outlineOf } from "../llvm/artefact-types.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { lazy, NativeError } from "../llvm/installation.ts";
import { decodeSignature } from "../llvm/recorded-signatures.ts";
import type { FunctionInfo, NativeSignature } from "../llvm/signature.ts";
import { loweringsIn } from "../passes/to-llvm/dialect-interface.ts";
import type { ModuleProgram, Program } from "./job.ts";
import { fileOf, filesOf } from "./locations-in-transit.ts";
import { remarkHandler, type Source, type SourceOptions } from "./options.ts";
import { encodeInSteps } from "./parcel.ts";
import { isOwnDialect, lowerModule } from "./pipeline.ts";
import { standardDialects } from "./standard.ts";

/** A program on its way out. */
export interface Order {
  readonly program: Program;
  /** The files that its diagnostics point into. */
  files(): readonly SourceFile[];
  report(diagnostic: Diagnostic): void;
  /** Reads what `encodeSignature` wrote. */
  signature(name: string, text: string): NativeSignature;
}

/** The signatures of one module share a context, so that their types can be compared. */
function standardSignatures(): Order["signature"] {
  const context = lazy(() => new Context({ dialects: standardDialects, allowUnregisteredDialects: true }));
  return (name, text) => decodeSignature(name, text, context()).signature;
}

/** A module's signatures have the types of its own context, unless that lacks a dialect to read them with. */
function signaturesIn(context: Context, lowered: readonly FunctionInfo[] = []): Order["signature"] {
  const otherwise = standardSignatures();
  return (name, text) => {
    try {
      return (lowered.find(({ signature }) => signature.name === name) ?? decodeSignature(name, text, context))
        .signature;
    } catch (error) {
      if (error instanceof CompileError) return otherwise(name, text);
      throw error;
    }
  };
}

/** Whether the lowering would run code of the application's, which the helper does not have. */
function needsOwnCode(module: Operation): boolean {
  const own = module.context.dialects.filter(isOwnDialect);
  const lowerings = loweringsIn(module.context);
  let isNeeded = own.some(({ name }) => lowerings.has(name));
  if (!isNeeded)
    module.walk(({ info }) => void (isNeeded ||= info.dialect !== undefined && isOwnDialect(info.dialect)));
  return isNeeded;
}

async function orderModule(source: Operation, options: SourceOptions): Promise<Order> {
  verify(source);
  const module = needsOwnCode(source) ? new IRMapping().cloneOp(source) : source;
  const lowered = module === source ? undefined : lowerModule(module, options);
  const bytes = writeBytecode(module);
  const { files, numbers } = filesOf(module);
  const texts: ModuleProgram["files"][number][] = [];
  for (const { name, text, firstLine } of files) texts.push({ name, text: await encodeInSteps(text), firstLine });
  const functions = lowered?.map(outlineOf);
  return {
    program: { form: "module", bytes, files: texts, fileNumbers: new Uint8Array(numbers.buffer), functions },
    files: () => files,
    report: source.context.report,
    signature: signaturesIn(source.context, lowered),
  };
}

function bitcodeOf(module: llvm.Module): Program {
  const { addon } = loadBindings();
  const complaint = addon.verifyModule(module);
  if (complaint) throw new NativeError(`the LLVM module is not valid: ${complaint.trimEnd()}`);
  return { form: "bitcode", bytes: addon.writeBitcode(module), hasTypedPointers: addon.hasTypedPointers(module) };
}

/** Takes all that it needs of the source before it returns, so that the caller may go on to change that. */
export async function orderFor(source: Source | llvm.Module, options: SourceOptions): Promise<Order> {
  if (source instanceof Operation) return orderModule(source, options);
  const common = { report: remarkHandler(options), signature: standardSignatures() };
  if (typeof source !== "string" && !(source instanceof Uint8Array))
    return { ...common, program: bitcodeOf(source), files: () => [] };
  const { fileName } = options;
  const bytes = typeof source === "string" ? await encodeInSteps(source) : new Uint8Array(source);
  return { ...common, program: { form: "file", bytes, fileName }, files: lazy(() => [fileOf(bytes, fileName)]) };
}
