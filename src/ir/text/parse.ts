import type { Attribute } from "../attribute.ts";
import { Block } from "../block.ts";
import { ModuleOp } from "../builtin/ops.ts";
import type { Context } from "../context.ts";
import { CompileError, errorAt } from "../diagnostics.ts";
import { FileLocation, type Location, LocationAttr, SourceFile } from "../location.ts";
import type { Operation } from "../operation.ts";
import { Region } from "../region.ts";
import type { Type } from "../type.ts";
import { verify } from "../verifier.ts";
import { AliasLimits } from "./alias-limits.ts";
import { AttributeParser } from "./attribute-parser.ts";
import { AwaitedLocation, OpParser } from "./op-parser.ts";
import { parseResourceSection } from "./resource-section.ts";

function parseAlias(parser: OpParser, sigil: "#" | "!", limits: AliasLimits): void {
  const aliases: Map<string, Type | Attribute> = sigil === "#" ? parser.attributeAliases : parser.typeAliases;
  const start = parser.offset;
  const name = parser.prefixedName(sigil, "an alias");
  if (aliases.has(name)) parser.fail(`${name} is defined twice`, start);
  if (name.includes(".")) parser.fail("the name of an alias cannot have a '.', which is kept for dialects", start);
  parser.expect("=");
  const value = sigil === "#" ? parser.attribute() : parser.type();
  limits.check(name, value, start);
  aliases.set(name, value);
}

function resolveLocations(parser: OpParser, body: Region): void {
  const resolve = (location: Location): Location => {
    if (!(location instanceof AwaitedLocation)) return location;
    const alias = parser.attributeAliases.get(location.name);
    return alias instanceof LocationAttr
      ? alias.value
      : parser.fail(`${location.name} is not defined as a location`, location.offset);
  };
  body.walk((op) => {
    op.loc = resolve(op.loc);
    for (const region of op.regions)
      for (let block = region.first; block; block = block.next)
        for (const argument of block.arguments) argument.loc = resolve(argument.loc);
  });
}

/** How to read a file. */
export interface ParseOptions {
  /** What messages call the text. */
  readonly fileName?: string;
  /** The number of the text's first line, for a piece of a larger file. */
  readonly firstLine?: number;
  /** Whether to verify the result, as is the default. */
  readonly verify?: boolean;
  /** If false, the file must hold one op, of any kind, and that is the result. */
  readonly implicitModule?: boolean;
}

/** Reads a file of MLIR text into a `builtin.module`: the file's only op if that is one, or else a new one around its ops. */
export function parseModule(context: Context, text: string, options: ParseOptions = {}): Operation {
  const file = new SourceFile(options.fileName ?? "<string>", text.replace(/^\ufeff/, ""), options.firstLine);
  return parseFile(new OpParser(context, file), options);
}

/** Reads the whole of a parser's file, as `parseModule` does. */
export function parseFile(parser: OpParser, options: ParseOptions = {}): Operation {
  const limits = new AliasLimits(parser);
  const block = new Block();
  const bodyRegion = new Region(block);
  parser.scopes.inRegion(() => {
    while (!parser.atEnd) {
      if (parser.at("#")) parseAlias(parser, "#", limits);
      else if (parser.at("!")) parseAlias(parser, "!", limits);
      else if (parser.at("{-#")) parseResourceSection(parser);
      else block.insert(parser.operation());
    }
  });
  parser.scopes.finish();
  if (parser.hasAwaitedLocations) resolveLocations(parser, bodyRegion);
  return finishModule(parser.context, parser.file, bodyRegion, options);
}

/** The verified module for the top level of a file. */
export function finishModule(context: Context, file: SourceFile, bodyRegion: Region, options: ParseOptions): Operation {
  const { implicitModule = true } = options;
  const { ops } = bodyRegion.entry;
  const start = new FileLocation(file, 0, 0);
  if (!implicitModule && ops.length !== 1)
    throw new CompileError(
      errorAt(ops[1]?.loc ?? start, `without an implicit module, the file must hold one op, but it has ${ops.length}`),
    );
  const isWhole = ops.length === 1 && (!implicitModule || ops[0].info === ModuleOp);
  const module = isWhole ? ops[0] : ModuleOp.build(context, start, { bodyRegion }).op;
  module.remove();
  if (options.verify ?? true) verify(module);
  return module;
}

function parseWhole<T>(context: Context, text: string, parse: (parser: AttributeParser) => T): T {
  const parser = new AttributeParser(context, new SourceFile("<string>", text));
  const result = parse(parser);
  return parser.atEnd ? result : parser.expected("nothing more");
}

/** Reads a type such as `memref<4xf32>`. */
export function parseType(context: Context, text: string): Type {
  return parseWhole(context, text, (parser) => parser.type());
}

/** Reads an attribute such as `dense<1> : vector<4xi8>`. */
export function parseAttribute(context: Context, text: string): Attribute {
  return parseWhole(context, text, (parser) => parser.attribute());
}
