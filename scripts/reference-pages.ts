// The pages of docs/reference, from the declarations of the ops and passes.

import { standardDialects, standardPasses } from "../src/driver/standard.ts";
import { Context, type Dialect, type OpInfo } from "../src/ir/index.ts";
import { optionFlag, optionText } from "../src/passes/framework/options.ts";
import type { AnyPassDefinition } from "../src/passes/framework/pass.ts";
import { PassRegistry } from "../src/passes/framework/registry.ts";

const NOTICE = "This page is generated from the declarations by `npm run reference`.";
const MARKS = { single: "", optional: "?", defaulted: "?", variadic: "..." };

type Fields = readonly { readonly name: string; readonly rule: { readonly arity: keyof typeof MARKS } }[];

/** Text that Markdown shows as it is. */
function plain(text: string): string {
  return text.replace(/[\\<*|`[]/g, "\\$&");
}

function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function names(fields: Fields): string {
  return fields.map(({ name, rule }) => `\`${name}${MARKS[rule.arity]}\``).join(", ");
}

function opRow({ name, declaration, operands, results, properties, regions, successors }: OpInfo): string[] {
  const blocks = [...regions.fields, ...successors.fields];
  return [
    `\`${name}\``,
    plain(declaration.summary ?? ""),
    ...[operands.fields, results.fields, properties, blocks].map(names),
  ];
}

function dialectSection({ name, ops, types, attributes }: Dialect): string[] {
  const rows = [...ops.values()].sort((a, b) => (a.name < b.name ? -1 : 1)).map(opRow);
  const members = (sigil: string, kinds: Dialect["types" | "attributes"]): string[] =>
    [...kinds.values()]
      .map(({ kind, summary }) => `- \`${sigil}${kind}\`${summary ? `: ${plain(summary)}` : ""}`)
      .sort();
  return [
    `## ${name}`,
    rows.length > 0 ? table(["Op", "Meaning", "Operands", "Results", "Properties", "Regions, successors"], rows) : "",
    [...members("!", types), ...members("#", attributes)].join("\n"),
  ];
}

function passSection({ passName, summary, options }: AnyPassDefinition): string[] {
  const rows = Object.entries(options).map(([key, option]) => [
    `\`${optionFlag(key)}\``,
    plain(option.description),
    optionText(option, option.defaultValue).replace(/.+/, "`$&`"),
    plain(option.summary),
  ]);
  return [
    `## --${passName}`,
    plain(summary),
    rows.length > 0 ? table(["Option", "Value", "Default", "Meaning"], rows) : "",
  ];
}

function page(title: string, introduction: string, sections: readonly string[]): string {
  return `${[`# ${title}`, `${introduction}\n${NOTICE}`, ...sections.filter(Boolean)].join("\n\n")}\n`;
}

/** The text of each page, by its path in the repository. */
export const referencePages: Readonly<Record<string, string>> = {
  "docs/reference/ops.md": page(
    "Ops, types and attributes",
    "Parts go by the names that builders and typed views use. `?` marks one that may be left out, and `...` a list.",
    new Context({ dialects: standardDialects }).dialects.flatMap(dialectSection),
  ),
  "docs/reference/passes.md": page(
    "Passes",
    'Each is a flag of `memref-opt`, with its options written `--pass="option=value ..."`, and a name in a pipeline.',
    new PassRegistry(standardPasses).definitions.flatMap(passSection),
  ),
};
