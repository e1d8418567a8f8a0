import {
  type AttributeParser,
  bitmask,
  defineEnumAttribute,
  type Enumeration,
  type EnumValue,
  enumeration,
  integerEnumAttr,
  withDefault,
} from "../../ir/index.ts";

/** What floating-point arithmetic may assume. */
export const FastmathFlags = bitmask(
  "a fast-math flag",
  { none: 0, nnan: 1, ninf: 2, nsz: 4, arcp: 8, contract: 16, afn: 32, reassoc: 64, fast: 127 },
  ", ",
);
/** A list of fast-math flags. */
export type FastmathFlags = EnumValue<typeof FastmathFlags>;
/** `#llvm.fastmath<nnan, ninf>` */
export const FastmathFlagsAttr = defineEnumAttribute("llvm.fastmath", FastmathFlags);
/** The property of every op that takes fast-math flags. */
export const fastmath = { fastmathFlags: withDefault(FastmathFlagsAttr, []) };

/** The ways in which integer arithmetic promises not to wrap. */
export const IntegerOverflowFlags = bitmask("an overflow flag", { none: 0, nsw: 1, nuw: 2 }, ", ");
/** A list of overflow flags. */
export type IntegerOverflowFlags = EnumValue<typeof IntegerOverflowFlags>;
/** `#llvm.overflow<nsw>` */
export const IntegerOverflowFlagsAttr = defineEnumAttribute("llvm.overflow", IntegerOverflowFlags);

/** The property of every op that takes overflow flags, written `overflow<nsw>`. */
export const overflow = {
  overflowFlags: withDefault(
    {
      ...integerEnumAttr(IntegerOverflowFlags, 32),
      isNative: true,
      syntax: {
        isNext: (parser: AttributeParser): boolean => parser.at("overflow"),
        parse(parser: AttributeParser): IntegerOverflowFlags {
          parser.expect("overflow");
          return parser.enclosed("<>", () => IntegerOverflowFlags.parse(parser));
        },
        format: (flags: IntegerOverflowFlags): string => `overflow<${IntegerOverflowFlags.format(flags)}>`,
      },
    },
    [],
  ),
};

/** The ways in which address arithmetic promises not to wrap. `inbounds` reads back as `inbounds_flag` and `nusw`. */
export const GEPNoWrapFlags = bitmask("a no-wrap flag", { none: 0, inbounds_flag: 1, nusw: 2, nuw: 4, inbounds: 3 });
/** A list of no-wrap flags. */
export type GEPNoWrapFlags = EnumValue<typeof GEPNoWrapFlags>;

/** The comparisons of integers. */
export const ICmpPredicate = enumeration("an integer comparison", [
  ...(["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] as const),
]);
/** The name of a comparison of integers. */
export type ICmpPredicate = EnumValue<typeof ICmpPredicate>;

/** The comparisons of floats. */
export const FCmpPredicate = enumeration("a floating-point comparison", [
  ...(["_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"] as const),
  ...(["ueq", "ugt", "uge", "ult", "ule", "une", "uno", "_true"] as const),
]);
/** The name of a comparison of floats. */
export type FCmpPredicate = EnumValue<typeof FCmpPredicate>;

/** What `llvm.atomicrmw` can do. */
export const AtomicBinOp = enumeration("an atomic operation", [
  ...(["xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin"] as const),
  ...(["fadd", "fsub", "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"] as const),
  ...(["fmaximum", "fminimum"] as const),
]);
/** The name of an atomic operation. */
export type AtomicBinOp = EnumValue<typeof AtomicBinOp>;

/** The orderings of LLVM's memory model. */
export const AtomicOrdering = enumeration("an atomic ordering", {
  not_atomic: 0,
  unordered: 1,
  monotonic: 2,
  acquire: 4,
  release: 5,
  acq_rel: 6,
  seq_cst: 7,
});
/** The name of an atomic ordering. */
export type AtomicOrdering = EnumValue<typeof AtomicOrdering>;

/** How the linker treats a symbol, with LLVM's numbers. */
export const Linkage = enumeration("a linkage", [
  ...(["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr"] as const),
  ...(["appending", "internal", "private", "extern_weak", "common"] as const),
]);
/** The name of a linkage. */
export type Linkage = EnumValue<typeof Linkage>;
/** `#llvm.linkage<internal>` */
export const LinkageAttr = defineEnumAttribute("llvm.linkage", Linkage);

/** Who sees a symbol outside its shared library, with LLVM's numbers. */
export const Visibility = enumeration("a visibility", ["default", "hidden", "protected"]);
/** Whether a symbol's address matters. */
export const UnnamedAddr = enumeration("a kind of unnamed address", ["none", "local_unnamed_addr", "unnamed_addr"]);

/** Whether a call may, or must, reuse its caller's frame. */
export const TailCallKind = enumeration("a kind of tail call", ["none", "tail", "musttail", "notail"]);
/** `#llvm.tailcallkind<tail>` */
export const TailCallKindAttr = defineEnumAttribute("llvm.tailcallkind", TailCallKind);

/** `#llvm.framePointerKind<all>` */
export const FramePointerKindAttr = defineEnumAttribute(
  "llvm.framePointerKind",
  enumeration("a kind of frame pointer", ["none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"]),
);
/** `#llvm.uwtableKind<sync>` */
export const UWTableKindAttr = defineEnumAttribute(
  "llvm.uwtableKind",
  enumeration("a kind of unwind table", ["none", "sync", "async"]),
);

/** How a constrained operation rounds. */
export const RoundingMode = enumeration("a rounding mode", {
  towardzero: 0,
  tonearest: 1,
  upward: 2,
  downward: 3,
  tonearestaway: 4,
  dynamic: 7,
});
/** The name of a rounding mode. */
export type RoundingMode = EnumValue<typeof RoundingMode>;
/** What a constrained operation does about floating-point exceptions. */
export const FPExceptionBehavior = enumeration("an exception behaviour", ["ignore", "maytrap", "strict"]);

/** Takes one of the names of `cases` if it is next. */
export function acceptCase<T>(parser: AttributeParser, cases: Enumeration<T>): T | undefined {
  return cases.isNext(parser) ? cases.parse(parser) : undefined;
}
