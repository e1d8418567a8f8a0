import {
  allocates,
  anyAttr,
  anyType,
  arrayAttr,
  defineOp,
  derivedFrom,
  type Effect,
  either,
  elementTypeOf,
  elementWidth,
  functionType,
  IntegerAttr,
  IntegerType,
  i64Attr,
  integerEnumAttr,
  optional,
  parseTimes,
  sameAs,
  signlessInteger,
  stringAttr,
  type Type,
  typeAttr,
  unitAttr,
  type Value,
  type Verdict,
  withDefault,
} from "../../../ir/index.ts";
import { AtomicBinOp, AtomicOrdering } from "../enums.ts";
import { AccessGroupAttr, AliasScopeAttr, DereferenceableAttr } from "../metadata.ts";
import { anyPointer, floats, isCompatibleFloat, loadable } from "../type-rules.ts";
import { LLVMPointerType, LLVMStructType } from "../types.ts";

/** What any op that touches memory may say about the other ops that do. */
export const aliasProperties = {
  access_groups: optional(arrayAttr(AccessGroupAttr)),
  alias_scopes: optional(arrayAttr(AliasScopeAttr)),
  noalias_scopes: optional(arrayAttr(AliasScopeAttr)),
  tbaa: optional(arrayAttr(anyAttr)),
};

const ordering = integerEnumAttr(AtomicOrdering);
const access = {
  alignment: optional(i64Attr),
  volatile_: unitAttr,
  syncscope: optional(stringAttr),
  ...aliasProperties,
};
const plainAccess = {
  ...access,
  nontemporal: unitAttr,
  invariantGroup: unitAttr,
  ordering: withDefault(ordering, "not_atomic"),
};

const VOLATILE = "(`volatile` $volatile_^)?";
const SCOPE = "(`syncscope` `(` $syncscope^ `)`)?";
const ATOMIC = `(\`atomic\` ${SCOPE} $ordering^)?`;

export const AllocaOp = defineOp("llvm.alloca", {
  summary: "Reserves room on the stack for a number of elements, until the function returns.",
  operands: { arraySize: signlessInteger },
  results: { res: anyPointer },
  properties: { alignment: optional(i64Attr), elem_type: typeAttr(anyType), inalloca: unitAttr },
  effects: [allocates("res")],
  parse(parser) {
    const inalloca = parser.accept("inalloca");
    const size = parser.operand();
    parseTimes(parser);
    const elem_type = parser.type();
    const given = parser.attrDict();
    const alignment = given.get("alignment");
    const attributes =
      alignment instanceof IntegerAttr && !alignment.value ? given.with("alignment", undefined) : given;
    parser.expect(":");
    const { inputs, results } = parser.typeThatIs(functionType);
    if (inputs.length !== 1 || results.length !== 1) parser.failOp("needs a type such as (i64) -> !llvm.ptr");
    return { inalloca, arraySize: parser.resolve(size, inputs[0]), elem_type, attributes, res: results[0] };
  },
  print({ op, inalloca, arraySize, elem_type, alignment, res }, printer) {
    printer.print`${inalloca ? " inalloca" : ""} ${arraySize} x ${elem_type}`;
    printer.attrDict(op, ["elem_type", "inalloca", alignment ? "" : "alignment"]);
    printer.print` : (${arraySize.type}) -> ${res.type}`;
  },
});

function checkAtomicType(type: Type): Verdict {
  const width = type instanceof IntegerType || isCompatibleFloat(type) ? elementWidth(type) : 0;
  const fits = type instanceof LLVMPointerType || (width >= 8 && (width & (width - 1)) === 0);
  return fits ? undefined : `cannot access ${type} atomically: it takes a pointer, or a number of 8, 16, 32... bits`;
}

interface Access {
  readonly ordering: AtomicOrdering;
  readonly volatile_: boolean;
  readonly alignment?: number;
  readonly syncscope?: string;
  readonly addr: Value;
}

function checkAccess({ ordering, alignment, syncscope }: Access, type: Type, unfit: AtomicOrdering): Verdict {
  if (ordering === "not_atomic") return syncscope === undefined ? undefined : "has a syncscope, but is not atomic";
  if (ordering === unfit || ordering === "acq_rel") return `cannot have the ordering '${ordering}'`;
  return checkAtomicType(type) ?? (alignment === undefined ? "needs an alignment, because it is atomic" : undefined);
}

/** A volatile or ordered access also orders the accesses around it. */
function accessEffects(kind: "read" | "write", { addr, volatile_, ordering }: Access): Effect[] {
  const isBarrier = volatile_ || (ordering !== "not_atomic" && ordering !== "unordered");
  return isBarrier ? [{ kind, value: addr }, { kind: "read" }, { kind: "write" }] : [{ kind, value: addr }];
}

export const LoadOp = defineOp("llvm.load", {
  summary: "Reads a value from memory.",
  operands: { addr: anyPointer },
  results: { res: loadable },
  properties: { ...plainAccess, invariant: unitAttr, dereferenceable: optional(DereferenceableAttr) },
  effects: (load) => accessEffects("read", load),
  format: `${VOLATILE} $addr ${ATOMIC} (\`invariant\` $invariant^)? (\`invariant_group\` $invariantGroup^)?
    (\`dereferenceable\` \`\` $dereferenceable^)? attr-dict \`:\` type($addr) \`->\` type($res)`,
  verifySignature: (load) => checkAccess(load, load.res.type, "release"),
});

export const StoreOp = defineOp("llvm.store", {
  summary: "Writes a value to memory.",
  operands: { value: loadable, addr: anyPointer },
  properties: plainAccess,
  effects: (store) => accessEffects("write", store),
  format: `${VOLATILE} $value \`,\` $addr ${ATOMIC} (\`invariant_group\` $invariantGroup^)?
    attr-dict \`:\` type($value) \`,\` type($addr)`,
  verifySignature: (store) => checkAccess(store, store.value.type, "acquire"),
});

function checkOrdered(...orderings: AtomicOrdering[]): Verdict {
  const weak = orderings.find((name) => name === "not_atomic" || name === "unordered");
  return weak && `needs an ordering of at least 'monotonic', but has '${weak}'`;
}

function checkUpdate(operation: AtomicBinOp, type: Type): Verdict {
  if (operation === "xchg") return checkAtomicType(type);
  if (operation.startsWith("f"))
    return isCompatibleFloat(elementTypeOf(type)) ? undefined : `needs floats for '${operation}', but has ${type}`;
  const fits = type instanceof IntegerType && [8, 16, 32, 64].includes(type.width);
  return fits ? undefined : `needs i8, i16, i32 or i64 for '${operation}', but has ${type}`;
}

export const AtomicRMWOp = defineOp("llvm.atomicrmw", {
  summary: "Updates a value in memory in one indivisible step, and gives the old value.",
  operands: { ptr: anyPointer, val: either(either(signlessInteger, anyPointer), floats) },
  results: { res: sameAs("val") },
  properties: { bin_op: integerEnumAttr(AtomicBinOp), ordering, ...access },
  format: `${VOLATILE} $bin_op $ptr \`,\` $val ${SCOPE} $ordering attr-dict \`:\` type($ptr) \`,\` type($val)`,
  verify: (rmw) => checkUpdate(rmw.bin_op, rmw.val.type) ?? checkOrdered(rmw.ordering),
});

export const AtomicCmpXchgOp = defineOp("llvm.cmpxchg", {
  summary: "Replaces a value in memory if it is the expected one; gives the old value and whether it was.",
  operands: { ptr: anyPointer, cmp: sameAs("val"), val: either(signlessInteger, anyPointer) },
  results: {
    res: derivedFrom("val", "a struct with i1 after the type of", (type) =>
      LLVMStructType.get(type.context, [type, type.context.i1]),
    ),
  },
  properties: { success_ordering: ordering, failure_ordering: ordering, weak: unitAttr, ...access },
  format: `(\`weak\` $weak^)? ${VOLATILE} $ptr \`,\` $cmp \`,\` $val ${SCOPE} $success_ordering $failure_ordering
    attr-dict \`:\` type($ptr) \`,\` type($val)`,
  verify({ val, success_ordering, failure_ordering }) {
    if (failure_ordering === "release" || failure_ordering === "acq_rel")
      return `writes nothing when it fails, so it cannot be '${failure_ordering}' then`;
    return checkAtomicType(val.type) ?? checkOrdered(success_ordering, failure_ordering);
  },
});

export const FenceOp = defineOp("llvm.fence", {
  summary: "Orders the memory accesses before it and after it, as other threads see them.",
  properties: { ordering, syncscope: optional(stringAttr) },
  format: `${SCOPE} $ordering attr-dict`,
  verify: (fence) =>
    ["acquire", "release", "acq_rel", "seq_cst"].includes(fence.ordering)
      ? undefined
      : `orders nothing with '${fence.ordering}'`,
});
