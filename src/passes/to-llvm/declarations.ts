// The functions and strings that lowered code needs from its module.
import { FuncOp } from "../../dialects/func/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import {
  CompileError,
  DenseElementsAttr,
  errorAt,
  InsertionPoint,
  type IntegerAttr,
  noteAt,
  type Operation,
  type SymbolTable,
  symbolName,
  TensorType,
  type Type,
  typesOf,
  type Value,
} from "../../ir/index.ts";
import { libraryName } from "../expand/func/library.ts";
import { addressOf, offsetPointer } from "./instructions.ts";
import type { LLVMRewriter } from "./pattern.ts";

/** The symbols of the module in which the rewriter stands. */
export function moduleSymbols(rewriter: LLVMRewriter): SymbolTable {
  const { parentOp } = rewriter.block;
  const table = parentOp && rewriter.symbols.around(parentOp);
  if (!table) throw new CompileError(errorAt(rewriter.loc, "this op can be lowered only inside a module"));
  return table;
}

/** Puts the symbol that `build` makes at the top of the module. */
export function addToModule(rewriter: LLVMRewriter, table: SymbolTable, build: () => { op: Operation }): Operation {
  const { op } = rewriter.at(InsertionPoint.atStart(table.op.regions[0].entry), build);
  table.add(op);
  return op;
}

/** The module's function of this name, which is declared at the top of the module if there is none. */
export function lookupOrDeclareFunction(rewriter: LLVMRewriter, name: string, type: llvm.LLVMFunctionType): Operation {
  const table = moduleSymbols(rewriter);
  const known = table.lookup(name);
  if (!known)
    return addToModule(rewriter, table, () =>
      rewriter.create(llvm.LLVMFuncOp, { sym_name: name, function_type: type, loc: table.op.loc }),
    );
  // Only MLIR's passes leave a function unconverted.
  if (known.info === llvm.LLVMFuncOp || (known.info === FuncOp && !rewriter.converter.options.imitateUpstream))
    return known;
  const wayOut = known.info === FuncOp ? "run --convert-func-to-llvm first, or use --lower-to-llvm" : "rename it";
  throw new CompileError(
    errorAt(
      rewriter.loc,
      `this op is lowered to a call of ${symbolName(name)}, but that name belongs to a '${known.name}'; ${wayOut}`,
      noteAt(known.loc, "it is defined here"),
    ),
  );
}

/** The start of the names of the functions that a program supplies in place of the C library's allocator. */
export const HOOK_PREFIX = "_mlir_memref_to_llvm_";

/** Calls a function of the C library or of the runtime, declaring it if need be. Gives its result, if it has one. */
export function callFunction(
  rewriter: LLVMRewriter,
  symbol: string,
  operands: readonly Value[],
  result?: Type,
): readonly Value[] {
  const { context, converter } = rewriter;
  const mayBeOwn = converter.options.imitateUpstream || symbol.startsWith(HOOK_PREFIX);
  const name = mayBeOwn ? symbol : libraryName(moduleSymbols(rewriter), symbol);
  const type = llvm.LLVMFunctionType.get(result ?? llvm.LLVMVoidType.get(context), typesOf(operands));
  const declared = llvm.LLVMFuncOp.match(lookupOrDeclareFunction(rewriter, name, type));
  if (declared?.function_type === type)
    return rewriter.create(llvm.CallOp, { callee: name, callee_operands: operands, result }).op.results;
  // The program declares the function in its own way, say `puts` with a result. A call through its address need not agree.
  return rewriter.create(llvm.CallOp, { callee_operands: [addressOf(rewriter, name), ...operands], result }).op.results;
}

/** The address of an integer variable of which a program has one, however many of its modules ask for it. */
export function sharedVariable(rewriter: LLVMRewriter, name: string, value: IntegerAttr): Value {
  const table = moduleSymbols(rewriter);
  if (!table.lookup(name))
    addToModule(rewriter, table, () =>
      rewriter.create(llvm.GlobalOp, { sym_name: name, global_type: value.type, linkage: "weak", value }),
    );
  return addressOf(rewriter, name);
}

/** The address of a new constant that holds `text` as C does. Its name starts with `stem`. */
export function stringConstant(rewriter: LLVMRewriter, stem: string, text: string): Value {
  const { context } = rewriter;
  const table = moduleSymbols(rewriter);
  const name = table.freshName(stem);
  const bytes = new TextEncoder().encode(`${text}\0`);
  const type = llvm.LLVMArrayType.get(context.i8, bytes.length);
  const value = DenseElementsAttr.fromBytes(TensorType.get([bytes.length], context.i8), bytes);
  addToModule(rewriter, table, () =>
    rewriter.create(llvm.GlobalOp, { sym_name: name, global_type: type, constant: true, linkage: "private", value }),
  );
  return offsetPointer(rewriter, addressOf(rewriter, name), type, [0]);
}
