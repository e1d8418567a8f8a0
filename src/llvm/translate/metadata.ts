// Hints that LLVM takes as metadata: alias scopes on accesses, and loop annotations on branches.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { ArrayAttr, type Attribute, IntegerAttr, StringAttr } from "../../ir/index.ts";
import type { Emitter } from "./emitter.ts";

const nodes = new WeakMap<Emitter, Map<Attribute, native.MDNode>>();

/** Equal attributes must give one node, although each node that `create` makes is distinct. */
function nodeFor(emitter: Emitter, attribute: Attribute, create: () => native.MDNode): native.MDNode {
  const known = nodes.get(emitter) ?? new Map<Attribute, native.MDNode>();
  const node = known.get(attribute) ?? create();
  nodes.set(emitter, known.set(attribute, node));
  return node;
}

/** The node of an alias scope, an alias domain or an access group. */
export function identityNode(emitter: Emitter, record: llvm.RecordAttr): native.MDNode {
  const { addon, context } = emitter;
  return nodeFor(emitter, record, () => {
    if (record.kind === llvm.AccessGroupAttr.kind) return addon.distinctNode(context, []);
    const [domain, description] = [record.get("domain"), record.get("description")];
    return addon.selfReferentialNode(context, [
      ...(domain instanceof llvm.RecordAttr ? [identityNode(emitter, domain)] : []),
      ...(description instanceof StringAttr ? [addon.metadataString(context, description.value)] : []),
    ]);
  });
}

function identityNodes(emitter: Emitter, value: llvm.FieldValue | undefined): native.MDNode[] {
  const elements = value instanceof ArrayAttr ? value.elements : [value].flat();
  return elements.flatMap((element) => (element instanceof llvm.RecordAttr ? [identityNode(emitter, element)] : []));
}

const ALIAS_METADATA = [
  ["alias_scopes", "alias.scope"],
  ["noalias_scopes", "noalias"],
  ["access_groups", "llvm.access.group"],
] as const;

/** Attaches the current op's alias scopes and access groups to its instruction. */
export function addAliasMetadata(emitter: Emitter, instruction: native.Value): void {
  const { addon, context, op } = emitter;
  for (const [property, kind] of ALIAS_METADATA) {
    const list = op.getAttribute(property);
    if (list instanceof ArrayAttr && list.elements.length > 0)
      addon.setMetadata(instruction, kind, addon.metadataNode(context, identityNodes(emitter, list)));
  }
}

/** Attaches `!kind !{values...}`, whose values are `i32`s, after an optional label. */
export function addFlagMetadata(
  emitter: Emitter,
  instruction: native.Value,
  kind: string,
  values: readonly (number | string)[] = [],
): void {
  const { addon, context, constants, ir } = emitter;
  const operands = values.map((value) =>
    typeof value === "string"
      ? addon.metadataString(context, value)
      : addon.metadataConstant(constants.of(ir.i32, value)),
  );
  addon.setMetadata(instruction, kind, addon.metadataNode(context, operands));
}

/** How a field of a loop annotation is spelt: with its value, with the opposite, or as one of two names. */
type Hint = { value: string } | { opposite: string } | { ifTrue: string; ifFalse?: string };

const LOOP_HINTS: Readonly<Record<string, Hint>> = {
  disableNonforced: { ifTrue: "disable_nonforced" },
  mustProgress: { ifTrue: "mustprogress" },
  isVectorized: { value: "isvectorized" },
  "vectorize.disable": { opposite: "vectorize.enable" },
  "vectorize.predicateEnable": { value: "vectorize.predicate.enable" },
  "vectorize.width": { value: "vectorize.width" },
  "interleave.count": { value: "interleave.count" },
  "unroll.disable": { ifTrue: "unroll.disable", ifFalse: "unroll.enable" },
  "unroll.count": { value: "unroll.count" },
  "unroll.runtimeDisable": { ifTrue: "unroll.runtime.disable" },
  "unroll.full": { ifTrue: "unroll.full" },
  "unrollAndJam.disable": { ifTrue: "unroll_and_jam.disable", ifFalse: "unroll_and_jam.enable" },
  "unrollAndJam.count": { value: "unroll_and_jam.count" },
  "distribute.disable": { opposite: "distribute.enable" },
  "licm.versioningDisable": { ifTrue: "licm_versioning.disable" },
  "peeled.count": { value: "peeled.count" },
};

function loopHints(emitter: Emitter, record: llvm.RecordAttr, prefix: string): native.MDNode[] {
  const { addon, context, constants, ir } = emitter;
  const hint = (name: string | undefined, ...operands: native.Metadata[]): native.MDNode[] =>
    name ? [addon.metadataNode(context, [addon.metadataString(context, `llvm.loop.${name}`), ...operands])] : [];
  return record.fields.flatMap(([field, value]) => {
    if (field === "parallelAccesses") return hint("parallel_accesses", ...identityNodes(emitter, value));
    if (value instanceof llvm.RecordAttr) return loopHints(emitter, value, `${prefix}${field}.`);
    const spelling = LOOP_HINTS[prefix + field];
    if (!spelling || !(value instanceof IntegerAttr)) return [];
    if ("ifTrue" in spelling) return hint(value.value ? spelling.ifTrue : spelling.ifFalse);
    if ("value" in spelling) return hint(spelling.value, addon.metadataConstant(constants.of(value.type, value)));
    return hint(spelling.opposite, addon.metadataConstant(constants.of(ir.i1, Number(!value.value))));
  });
}

/** Attaches `!llvm.loop` to a loop's back edge. */
export function addLoopMetadata(emitter: Emitter, branch: native.Value, annotation: llvm.RecordAttr | undefined): void {
  if (!annotation) return;
  const { addon, context } = emitter;
  const create = (): native.MDNode => addon.selfReferentialNode(context, loopHints(emitter, annotation, ""));
  addon.setMetadata(branch, "llvm.loop", nodeFor(emitter, annotation, create));
}
