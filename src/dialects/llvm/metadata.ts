// The attributes that are written `#llvm.name<field = value, ...>`: hints for LLVM, and descriptions of the source.
import {
  Attribute,
  type AttributeParser,
  type Context,
  didYouMean,
  type Formatter,
  type ParsedKind,
  type PropertyKind,
  propertyKind,
} from "../../ir/index.ts";

/** A field's value: an attribute, a list of them, or the text of a keyword, an expression or a number without a type. */
export type FieldValue = Attribute | readonly Attribute[] | string;
type Field = readonly [name: string, value: FieldValue];

/** An attribute made of named fields. */
export class RecordAttr extends Attribute<[string, boolean, readonly Field[]]> {
  readonly kind: string = `llvm.${this.key[0]}`;
  readonly fields: readonly Field[] = this.key[2];

  get(name: string): FieldValue | undefined {
    return this.fields.find((field) => field[0] === name)?.[1];
  }

  override get aliasStem(): string | undefined {
    return this.key[1] ? this.key[0] : undefined;
  }

  /** What follows the attribute's name. */
  formatBody(formatter: Formatter): string {
    if (this.key[0] === BARE_KIND) return "";
    const spellValue = (value: FieldValue): string => {
      if (typeof value === "string") return value;
      return value instanceof Attribute ? formatter.attribute(value) : value.map(spellValue).join(", ");
    };
    const spell = ([name, value]: Field): string =>
      (name === IN_FOLDER ? " in " : name && `${name} = `) + spellValue(value);
    return `<${this.fields.map(spell).join(this.get(IN_FOLDER) ? "" : ", ")}>`;
  }

  format(formatter: Formatter): string {
    return `#${this.kind}${this.formatBody(formatter)}`;
  }
}

/** One kind of record: a property kind, and an entry for the dialect's `attributes`. */
export interface RecordKind<Name extends string = string> extends PropertyKind<RecordAttr>, ParsedKind<RecordAttr> {
  get(context: Context, fields: Partial<Record<Name, FieldValue>>): RecordAttr;
}

/** The second half of `#llvm.di_file<"name" in "folder">`. */
const IN_FOLDER = "in";
/** The record that has no angle brackets. */
const BARE_KIND = "di_null_type";
/** The fields that hold several attributes, with only commas between them. */
const LISTS: readonly string[] = ["types", "elements", "retainedNodes", "annotations", "members", "parallelAccesses"];
const kinds = new Map<string, RecordKind>();

function parseList(parser: AttributeParser): Attribute[] {
  const items = [parser.attribute()];
  const comma = /,\s*(?=#)/y;
  for (comma.lastIndex = parser.offset; comma.test(parser.text); comma.lastIndex = parser.offset) {
    parser.expect(",");
    items.push(parser.attribute());
  }
  return items;
}

/** `<[DW_OP_plus_uconst(4), DW_OP_deref]>`, which stays text. */
function parseExpression(parser: AttributeParser): string {
  const step = (): string => {
    const name = parser.keyword("an operation such as DW_OP_deref");
    return parser.at("(") ? `${name}(${parser.list("()", () => parser.bigInteger()).join(", ")})` : name;
  };
  return parser.enclosed("<>", () => (parser.at("[") ? `[${parser.list("[]", step).join(", ")}]` : ""));
}

function parseValue(parser: AttributeParser, nested: RecordKind | undefined): FieldValue {
  if (nested && parser.at("<")) return parser.nested(() => nested.parse(parser));
  if (parser.at("<")) return `<${parseExpression(parser)}>`;
  const { offset } = parser;
  const word = /(?!true\b|false\b|distinct\b)-?\w+(?:\s*\|\s*\w+)*(?=\s*[,>])/y;
  word.lastIndex = offset;
  if (!word.test(parser.text)) return parser.attribute();
  parser.advanceTo(word.lastIndex);
  return parser.text.slice(offset, word.lastIndex);
}

/** Declares a record whose fields are printed in the order of `names`. Without names, it takes any fields. */
function record<const Name extends string>(name: string, names?: readonly Name[], hasAlias = true): RecordKind<Name> {
  const kind = `llvm.${name}`;
  const known: readonly string[] | undefined = names;
  const make = (context: Context, fields: Field[]): RecordAttr => {
    if (known) fields.sort(([a], [b]) => known.indexOf(a) - known.indexOf(b));
    return context.unique(RecordAttr, [name, hasAlias, fields]);
  };
  const parseField = (parser: AttributeParser): Field => {
    const start = parser.offset;
    const field = parser.keyword("the name of a field");
    if (known && !known.includes(field))
      parser.fail(`#${kind} has no field '${field}'${didYouMean(field, known)}`, start);
    parser.expect("=");
    if (LISTS.includes(field)) return [field, parseList(parser)];
    return [field, parseValue(parser, kinds.get(NESTED_KINDS[field] ?? `loop_${field}`))];
  };
  const parse = (parser: AttributeParser): RecordAttr => {
    if (name === BARE_KIND) return make(parser.context, []);
    if (name === "di_expression") {
      const steps = parseExpression(parser);
      return make(parser.context, steps ? [["", steps]] : []);
    }
    if (name !== "di_file")
      return make(
        parser.context,
        parser.list("<>", () => parseField(parser)),
      );
    return parser.enclosed("<>", () => {
      const file = parser.attribute();
      parser.expect(IN_FOLDER);
      return make(parser.context, [
        ["", file],
        [IN_FOLDER, parser.attribute()],
      ]);
    });
  };
  const result: RecordKind<Name> = {
    ...propertyKind<RecordAttr>({
      description: `a #${kind}`,
      decode: (attribute) => (attribute instanceof RecordAttr && attribute.kind === kind ? attribute : undefined),
      encode: (value) => value,
      syntax: {
        isNext: (parser) => parser.at("<") || parser.at("#"),
        parse: (parser) => (parser.at("#") ? parser.attribute() : parse(parser)),
        format: (value, formatter) => (hasAlias ? formatter.attribute(value) : value.formatBody(formatter)),
      },
    }),
    kind,
    parse,
    get: (context, fields) =>
      make(
        context,
        Object.entries<FieldValue | undefined>(fields).flatMap(([field, value]): Field[] =>
          value === undefined ? [] : [[field, value]],
        ),
      ),
  };
  kinds.set(name, result);
  return result;
}

/** The kind of record in a field whose value leaves it out, apart from `vectorize = <...>` and its kin. */
const NESTED_KINDS: Readonly<Record<string, string>> = {
  domain: "alias_scope_domain",
  unrollAndJam: "loop_unroll_and_jam",
  file: "di_file",
  compileUnit: "di_compile_unit",
};

/** What a function or call may do to each kind of memory: `none`, `read`, `write` or `readwrite`. */
export const MemoryEffectsAttr = record(
  "memory_effects",
  ["other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1"],
  false,
);
/** How many bytes can be read through a pointer. */
export const DereferenceableAttr = record("dereferenceable", ["bytes", "mayBeNull"], false);
/** A set of alias scopes. Its `id` is a string or a distinct attribute. */
export const AliasScopeDomainAttr = record("alias_scope_domain", ["id", "description"]);
/** Accesses in a scope do not alias those that list it under `noalias_scopes`. */
export const AliasScopeAttr = record("alias_scope", ["id", "domain", "description"]);
/** Accesses that a loop may declare independent from one iteration to the next. */
export const AccessGroupAttr = record("access_group", ["id"]);
/** Whether and how widely to vectorise a loop. */
export const LoopVectorizeAttr = record("loop_vectorize", [
  ...(["disable", "predicateEnable", "scalableEnable", "width"] as const),
  ...(["followupVectorized", "followupEpilogue", "followupAll"] as const),
]);
/** How many iterations of a vectorised loop to interleave. */
export const LoopInterleaveAttr = record("loop_interleave", ["count"]);
/** Whether and how far to unroll a loop. */
export const LoopUnrollAttr = record("loop_unroll", [
  ...(["disable", "count", "runtimeDisable", "full", "followupUnrolled", "followupRemainder", "followupAll"] as const),
]);
/** The hints for a loop, which go on its back edge. */
export const LoopAnnotationAttr = record("loop_annotation", [
  ...(["disableNonforced", "vectorize", "interleave", "unroll", "unrollAndJam", "licm", "distribute"] as const),
  ...(["pipeline", "peeled", "unswitch", "mustProgress", "isVectorized", "startLoc", "endLoc"] as const),
  "parallelAccesses",
]);

/** Records that are read and written back, and that mean nothing to the translation. */
const CARRIED = `loop_unroll_and_jam loop_licm loop_distribute loop_pipeline loop_peeled loop_unswitch tbaa_root tbaa_tag
  di_file di_compile_unit di_subprogram di_subroutine_type di_basic_type di_derived_type di_composite_type di_null_type
  di_lexical_block di_lexical_block_file di_local_variable di_global_variable di_label di_module di_namespace
  di_global_variable_expression di_imported_entity di_string_type di_common_block`;
/** The same, without an alias. */
const CARRIED_IN_PLACE = "di_subrange di_generic_subrange di_annotation di_expression di_expression_elem";

/** Every kind of record. */
export function recordKinds(): RecordKind[] {
  for (const name of CARRIED.split(/\s+/)) record(name);
  for (const name of CARRIED_IN_PLACE.split(" ")) record(name, undefined, false);
  record("vscale_range", ["minRange", "maxRange"], false);
  return [...kinds.values()];
}

/** The kind of record that is written `#llvm.name`. */
export function recordKind(name: string): RecordKind {
  const kind = kinds.get(name);
  if (!kind) throw new TypeError(`there is no record #llvm.${name}`);
  return kind;
}
