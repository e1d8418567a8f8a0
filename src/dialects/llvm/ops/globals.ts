import {
  anyAttr,
  anyRegion,
  anyType,
  arrayAttr,
  confined,
  defineOp,
  flatSymbolRefAttr,
  i32Attr,
  isEffectFree,
  isPowerOfTwo,
  ModuleOp,
  opError,
  optional,
  requiredWithDefault,
  StringAttr,
  SymbolRefAttr,
  stringToBytes,
  symbolName,
  Trait,
  typeAttr,
  unitAttr,
  withDefault,
} from "../../../ir/index.ts";
import { acceptCase, Linkage, LinkageAttr, UnnamedAddr, Visibility } from "../enums.ts";
import { KEYWORD_PROPERTIES, keywordUnless, symbolProperties } from "../symbols.ts";
import { anyPointer, isCompatibleType, memberOfAggregate } from "../type-rules.ts";
import { LLVMArrayType } from "../types.ts";
import { isConstantOfType } from "./constants.ts";
import { LLVMFuncOp, ReturnOp } from "./functions.ts";

const IN_SYNTAX = [...KEYWORD_PROPERTIES, "global_type", "constant", "thread_local_", "value", "addr_space"];

export const GlobalOp = defineOp("llvm.mlir.global", {
  summary: "Defines a variable or constant of the module, with a value or with a region that computes one.",
  properties: {
    ...symbolProperties,
    linkage: requiredWithDefault(LinkageAttr, "external"),
    global_type: typeAttr(anyType),
    constant: unitAttr,
    thread_local_: unitAttr,
    externally_initialized: unitAttr,
    value: optional(anyAttr),
    addr_space: withDefault(
      confined(i32Attr, "an i32 that is not negative", (space) => space >= 0),
      0,
    ),
    dbg_exprs: optional(arrayAttr(anyAttr)),
    target_specific_attrs: optional(arrayAttr(anyAttr)),
  },
  regions: { initializer: anyRegion },
  traits: Trait.Symbol | Trait.IsolatedFromAbove,
  parse(parser) {
    const head = {
      linkage: acceptCase(parser, Linkage),
      visibility_: acceptCase(parser, Visibility),
      thread_local_: parser.accept("thread_local"),
      unnamed_addr: acceptCase(parser, UnnamedAddr) ?? "none",
      constant: parser.accept("constant"),
      sym_name: parser.symbolName(),
      value: parser.enclosed("()", () => (parser.at(")") ? undefined : parser.attribute())),
      attributes: parser.attrDict(),
    };
    if (head.value instanceof StringAttr && !parser.at(":"))
      return { ...head, global_type: LLVMArrayType.get(parser.context.i8, stringToBytes(head.value.value).length) };
    return { ...head, global_type: parser.colonType(), initializer: parser.at("{") ? parser.region() : undefined };
  },
  print(global, printer) {
    const { op, value, initializer } = global;
    printer.print` ${global.linkage}${keywordUnless("default", global.visibility_)}`;
    printer.write((global.thread_local_ ? " thread_local" : "") + keywordUnless("none", global.unnamed_addr));
    printer.print`${global.constant ? " constant" : ""} ${symbolName(global.sym_name)}(${value ?? ""})`;
    // The address space is written even at its default.
    const shown = op.info.properties.filter(({ name }) => name === "addr_space" || !IN_SYNTAX.includes(name));
    const dictionary = shown.reduce((all, { name }) => all.with(name, op.getAttribute(name)), op.attributes);
    printer.entries(dictionary.entries);
    if (value instanceof StringAttr) return;
    printer.print` : ${global.global_type}`;
    if (initializer.isEmpty) return;
    printer.write(" ");
    printer.region(initializer);
  },
  verify({ op, global_type, value, linkage, alignment }) {
    if (!isCompatibleType(global_type) || !memberOfAggregate.test(global_type)) return `cannot hold ${global_type}`;
    if (op.parentOp && !op.parentOp.hasTrait(Trait.SymbolTable)) return `must be directly inside '${ModuleOp.name}'`;
    if (value instanceof StringAttr && !isConstantOfType(value, global_type))
      return `holds a string, so it needs an array of as many i8, not ${global_type}`;
    if (linkage === "appending" && !(global_type instanceof LLVMArrayType))
      return "is 'appending', so it must be an array";
    return alignment === undefined || isPowerOfTwo(alignment)
      ? undefined
      : `needs an alignment that is a power of two, but has ${alignment}`;
  },
  verifyRegions({ initializer, global_type, value }) {
    if (initializer.isEmpty) return undefined;
    if (value) return "cannot have both a value and a region";
    if (!initializer.hasOneBlock || ReturnOp.match(initializer.entry.last)?.arg?.type !== global_type)
      return `needs a region of one block that returns ${global_type}`;
    const impure = initializer.entry.ops.find((op) => !isEffectFree(op));
    return impure && opError(impure, "has effects, so it cannot compute the value of a global");
  },
});

export const AddressOfOp = defineOp("llvm.mlir.addressof", {
  summary: "Gives the address of a global or function.",
  properties: { global_name: flatSymbolRefAttr },
  results: { res: anyPointer },
  traits: Trait.Pure,
  format: "$global_name attr-dict `:` type($res)",
  constant: ({ op, global_name }) => SymbolRefAttr.get(op.context, global_name),
  verifySymbolUses({ op, global_name, res }, symbols) {
    const symbol = symbols.lookup(op, global_name);
    if (LLVMFuncOp.match(symbol)) return undefined;
    const space = GlobalOp.match(symbol)?.addr_space;
    if (space === undefined)
      return `names ${symbolName(global_name)}, which is not an 'llvm.mlir.global' or 'llvm.func' of this module`;
    return space === res.type.addressSpace
      ? undefined
      : `gives ${res.type}, but the global is in address space ${space}`;
  },
});
