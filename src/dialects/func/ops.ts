import {
  anyRegion,
  anyType,
  checkTypesMatch,
  type Directive,
  defineOp,
  FunctionType,
  flatSymbolRefAttr,
  functionType,
  type Operation,
  type OpParser,
  type OpPrinter,
  optional,
  parseFunctionBody,
  parseFunctionSignature,
  printFunctionBody,
  printFunctionSignature,
  SymbolRefAttr,
  type SymbolTables,
  signatureAttributes,
  stringAttr,
  symbolName,
  Trait,
  type Type,
  typeAttr,
  typesOf,
  unitAttr,
  type Verdict,
  variadic,
  verifyFunction,
} from "../../ir/index.ts";
import { signatureOf } from "./signature.ts";

export const FuncOp = defineOp("func.func", {
  summary: "Defines a function or, without a body, declares one.",
  properties: {
    sym_name: stringAttr,
    function_type: typeAttr(functionType),
    sym_visibility: optional(stringAttr),
    ...signatureAttributes,
    no_inline: unitAttr,
  },
  regions: { body: anyRegion },
  traits: Trait.Symbol | Trait.IsolatedFromAbove | Trait.AllocationScope | Trait.AffineScope,
  defaultDialect: "func",
  verify(func) {
    if (func.body.isEmpty && (func.sym_visibility ?? "public") === "public")
      return "has no body, so it must be declared 'private'";
    return verifyFunction(func.op, signatureOf(func), func.body);
  },
  parse(parser) {
    const sym_visibility = parser.acceptOneOf(["public", "private", "nested"]);
    const sym_name = parser.symbolName();
    const { named, inputs, results, arg_attrs, res_attrs } = parseFunctionSignature(parser);
    const start = parser.offset;
    const attributes = parser.attrDictWithKeyword();
    const repeated = ["sym_name", "sym_visibility", "function_type"].find((name) => attributes.get(name));
    if (repeated) parser.fail(`'${repeated}' comes from the signature, so it cannot be given here`, start);
    const function_type = FunctionType.get(parser.context, inputs, results);
    return {
      sym_visibility,
      sym_name,
      function_type,
      arg_attrs,
      res_attrs,
      attributes,
      body: parseFunctionBody(parser, named),
    };
  },
  print(func, printer) {
    printer.print` ${func.sym_visibility ? `${func.sym_visibility} ` : ""}${symbolName(func.sym_name)}`;
    printFunctionSignature(printer, signatureOf(func), func.body);
    printer.attrDictWithKeyword(func.op, ["sym_name", "function_type", "sym_visibility", "arg_attrs", "res_attrs"]);
    printFunctionBody(printer, func.body);
  },
});

export const ReturnOp = defineOp("func.return", {
  summary: "Leaves a function with its results.",
  operands: { operands: variadic(anyType) },
  traits: Trait.Pure | Trait.ReturnLike,
  parents: ["func.func"],
  format: "attr-dict ($operands^ `:` type($operands))?",
  verify({ op, operands }) {
    const func = FuncOp.match(op.parentOp);
    return (
      func &&
      checkTypesMatch(
        "returns",
        "value",
        typesOf(operands),
        `${symbolName(func.sym_name)} declares`,
        func.function_type.results,
      )
    );
  },
});

/** Runs `check` on the type of the function that `op` names, if there is one. */
function checkFunctionNamed(
  op: Operation,
  name: string,
  symbols: SymbolTables,
  check: (type: FunctionType) => Verdict,
): Verdict {
  const func = FuncOp.match(symbols.lookup(op, name));
  return func ? check(func.function_type) : `names ${symbolName(name)}, which is not a 'func.func' of this module`;
}

function checkCall(callee: string, { inputs, results }: FunctionType, op: Operation, firstArgument: number): Verdict {
  return (
    checkTypesMatch("passes", "argument", typesOf(op.operands.slice(firstArgument)), `${callee} takes`, inputs) ??
    checkTypesMatch("expects", "result", typesOf(op.results), `${callee} gives`, results)
  );
}

export const CallOp = defineOp("func.call", {
  summary: "Calls a function by name.",
  operands: { operands: variadic(anyType) },
  results: { results: variadic(anyType) },
  properties: { callee: flatSymbolRefAttr, ...signatureAttributes, no_inline: unitAttr },
  format: "$callee `(` $operands `)` attr-dict `:` functional-type($operands, $results)",
  verifySymbolUses: ({ op, callee }, symbols) =>
    checkFunctionNamed(op, callee, symbols, (type) => checkCall(symbolName(callee), type, op, 0)),
});

/** The type of a callee, which also tells the types of the arguments and results. */
const CalleeType: Directive = {
  parse(parser: OpParser): readonly (readonly Type[])[] {
    const type = parser.typeThatIs(functionType);
    return [[type], type.inputs, type.results];
  },
  print: (printer: OpPrinter, callee: readonly Type[]): void => printer.print`${callee}`,
};

export const CallIndirectOp = defineOp("func.call_indirect", {
  summary: "Calls a function value.",
  operands: { callee: functionType, callee_operands: variadic(anyType) },
  results: { results: variadic(anyType) },
  properties: signatureAttributes,
  format:
    "$callee `(` $callee_operands `)` attr-dict `:` custom<CalleeType>(type($callee), type($callee_operands), type($results))",
  directives: { CalleeType },
  verify: ({ op, callee }) => checkCall("the callee", callee.type, op, 1),
});

export const ConstantOp = defineOp("func.constant", {
  summary: "Gives a function as a value.",
  properties: { value: flatSymbolRefAttr },
  results: { result: anyType },
  traits: Trait.Pure,
  format: "attr-dict $value `:` type($result)",
  constant: ({ op, value }) => SymbolRefAttr.get(op.context, value),
  resultNames: () => "f",
  verifySymbolUses: ({ op, value, result }, symbols) =>
    checkFunctionNamed(op, value, symbols, (type) =>
      type === result.type ? undefined : `has the type ${result.type}, but ${symbolName(value)} has ${type}`,
    ),
});
