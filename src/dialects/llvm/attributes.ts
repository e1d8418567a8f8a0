import { type Attribute, type Context, defineAttribute, type ParsedKind, quote } from "../../ir/index.ts";

/** An attribute that is just a name. */
export interface MarkerAttribute extends ParsedKind<Attribute> {
  get(context: Context): Attribute;
  is(attribute: Attribute | undefined): boolean;
}

function marker(name: string): MarkerAttribute {
  const kind = defineAttribute(name, { parameters: {} });
  return {
    kind: name,
    parse: kind.parse,
    get: (context) => kind.get(context, {}),
    is: (attribute) => attribute?.kind === name,
  };
}

/** `#llvm.undef`, the value of `llvm.mlir.undef`. */
export const UndefAttr: MarkerAttribute = marker("llvm.undef");
/** `#llvm.poison`, the value of `llvm.mlir.poison`. */
export const PoisonAttr: MarkerAttribute = marker("llvm.poison");
/** `#llvm.zero`, the value of `llvm.mlir.zero`. */
export const ZeroAttr: MarkerAttribute = marker("llvm.zero");

/** `#llvm.target_features<["+avx2", "-fma"]>` */
export const TargetFeaturesAttr = defineAttribute<{ features: readonly string[] }>("llvm.target_features", {
  parameters: ["features"],
  parse: (parser) => ({ features: parser.enclosed("<>", () => parser.list("[]", () => parser.string())) }),
  format: ({ features }) => `<[${features.map(quote).join(", ")}]>`,
  verify: ({ features }) =>
    features.every((feature) => /^[+-][^,]*$/.test(feature))
      ? undefined
      : "needs one '+name' or '-name' in each string",
});
