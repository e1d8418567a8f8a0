import { Block } from "../block.ts";
import { DictionaryAttr } from "../builtin/attributes.ts";
import { FunctionType } from "../builtin/types.ts";
import { buildOp } from "../declare/build.ts";
import type { OpInfo } from "../declare/op-info.ts";
import { instanceOf } from "../declare/type-rules.ts";
import { count } from "../diagnostics.ts";
import { isList } from "../lists.ts";
import { type Location, NameLocation } from "../location.ts";
import { NONE, Operation } from "../operation.ts";
import { Region } from "../region.ts";
import type { Type } from "../type.ts";
import type { Value } from "../value.ts";
import { AttributeParser } from "./attribute-parser.ts";
import { CARET, CLOSE_BRACE, HASH, LETTER_L, PERCENT, QUOTE } from "./characters.ts";
import { syntaxOf } from "./format/syntax.ts";
import { followsFromText, KnownLines } from "./known-lines.ts";
import { parseLocation } from "./parse-location.ts";
import { Scopes, type ValueName } from "./scopes.ts";
import { unknownOpMessage } from "./unknown-names.ts";

/** An argument of a region's entry block, named by the op around it. */
export interface RegionArgument {
  readonly name: ValueName;
  readonly type: Type;
  readonly loc?: Location;
}

/** `loc(#name)` where the alias is defined further down, as printed files have it. */
export class AwaitedLocation extends NameLocation {
  constructor(
    name: string,
    readonly offset: number,
  ) {
    super(name);
  }
}

interface ResultGroup {
  readonly name: ValueName;
  readonly size: number;
}

const A_VALUE = "a value such as %0";

/** A function type. */
export const functionType = instanceOf("a function type", FunctionType);

/** Reads ops, regions and the names of values. An op's own `parse` is given one. */
export class OpParser extends AttributeParser {
  /** @deprecated For use inside the package only: use `resolve`. */
  readonly scopes: Scopes = new Scopes(this);
  /** @deprecated For use inside the package only. */
  hasAwaitedLocations = false;
  /** Where the name of the op that is being read starts. */
  opOffset = 0;
  private defaultDialect: string | undefined = "builtin";
  private readonly knownOps = new Map<string, OpInfo | undefined>();
  private readonly knownLines = new KnownLines(this, this.scopes, this.context.signatures);

  /** `%name` or `%name#1` */
  operand(): ValueName {
    const { offset } = this;
    const name = this.prefixedName("%", A_VALUE);
    if (this.codes[this.offset] !== HASH) return { name, index: 0, offset };
    const index = Number(this.prefixedName("#", "a result number").slice(1));
    return Number.isInteger(index) ? { name, index, offset } : this.fail("expected a result number after '#'", offset);
  }

  /** Any number of operands with commas between them. */
  operands(): ValueName[] {
    return this.at("%") ? this.commaSeparated(() => this.operand()) : [];
  }

  override expected(what: string, isWord = false): never {
    const { text, offset } = this;
    const wantsValue = what === A_VALUE || (what === "']'" && text[this.previousEnd - 1] === "[");
    if (!wantsValue || !this.atNumber()) return super.expected(what, isWord);
    const isIndex = text.lastIndexOf("[", offset) > text.lastIndexOf("]", offset);
    const example = isIndex ? "'%c0 = arith.constant 0 : index'" : "'%one = arith.constant 1 : i32'";
    return this.fail(
      `an ${isIndex ? "index" : "operand"} must be a value, not a number; define one first, as in ${example}`,
    );
  }

  /** The value that an operand names, now that its type is known. */
  resolve(operand: ValueName, type: Type): Value {
    return this.scopes.resolve(operand, type);
  }

  /** Resolves operands against a type each, or against one type for all. */
  resolveAll(operands: readonly ValueName[], types: Type | readonly Type[]): Value[] {
    if (isList(types) && operands.length !== types.length)
      this.failOp(`has ${count(operands.length, "operand")} here, but ${count(types.length, "type")}`);
    const values = new Array<Value>(operands.length);
    for (let i = 0; i < values.length; i++)
      values[i] = this.scopes.resolve(operands[i], isList(types) ? types[i] : types);
    return values;
  }

  /** An operand whose type is known already. */
  value(type: Type): Value {
    return this.resolve(this.operand(), type);
  }

  /** `%a, %b : i32, f32`, or nothing. */
  typedValues(): Value[] {
    const operands = this.operands();
    if (operands.length === 0) return [];
    this.expect(":");
    const types = this.types();
    if (types.length !== operands.length)
      this.fail(
        `this list has ${count(operands.length, "value")}, but ${count(types.length, "type")}`,
        operands[0].offset,
      );
    return this.resolveAll(operands, types);
  }

  /** `(%argument = %initial, ...)` */
  assignments(): { names: ValueName[]; values: ValueName[] } {
    const names: ValueName[] = [];
    const values = this.list("()", () => {
      names.push(this.newName());
      this.trailingLocation();
      this.expect("=");
      return this.operand();
    });
    return { names, values };
  }

  /** Gives up with an error at the current op, whose message goes on from its name. */
  failOp(message: string): never {
    const name = /^"?([\w$.]*)/.exec(this.text.slice(this.opOffset, this.opOffset + 100))?.[1];
    return this.fail(`'${name}' ${message}`, this.opOffset);
  }

  /** `%name`, where a value is being defined. */
  newName(): ValueName {
    const { offset } = this;
    return { name: this.prefixedName("%", "a name such as %0"), index: 0, offset };
  }

  /** `%name: type`, and perhaps a location. */
  argument(): RegionArgument {
    return { name: this.newName(), type: this.colonType(), loc: this.trailingLocation() };
  }

  /** `%name`, and perhaps a location, where the type goes without saying. */
  untypedArgument(type: Type): RegionArgument {
    return { name: this.newName(), type, loc: this.trailingLocation() };
  }

  /** `loc(...)`, if that is next. */
  trailingLocation(): Location | undefined {
    if (!this.accept("loc")) return undefined;
    this.expect("(");
    const location = this.at("#") ? this.aliasedLocation() : parseLocation(this);
    this.expect(")");
    return location;
  }

  private aliasedLocation(): Location {
    const { offset } = this;
    this.hasAwaitedLocations = true;
    return new AwaitedLocation(this.prefixedName("#", "an alias"), offset);
  }

  /** `^name` */
  successor(): Block {
    const { offset } = this;
    return this.scopes.block(this.prefixedName("^", "a block such as ^bb1"), offset);
  }

  /** `{ ... }`. If the last block does not end in a terminator, and one is given, that op is added. */
  region(entryArguments: readonly RegionArgument[] = [], terminator?: OpInfo): Region {
    const region = new Region();
    const { opOffset } = this;
    this.expect("{");
    this.nested(() => this.scopes.inRegion(() => this.regionBody(region, entryArguments)));
    this.opOffset = opOffset;
    if (terminator) {
      const block = region.last ?? new Block();
      if (region.isEmpty) region.insert(block);
      if (!block.terminator?.info.isRegistered)
        block.insert(buildOp(terminator, this.context, this.locate(opOffset), {}));
    }
    return region;
  }

  private regionBody(region: Region, entryArguments: readonly RegionArgument[]): void {
    if (entryArguments.length > 0 && this.at("^"))
      this.fail("the arguments of this block are named already, so it cannot have a label");
    for (let i = 0; i < entryArguments.length; i++) this.scopes.refuseEarlierUse(entryArguments[i].name);
    if (entryArguments.length > 0 || !(this.at("^") || this.at("}")))
      this.blockBody(region, new Block(), entryArguments);
    while (!this.accept("}")) {
      const { offset } = this;
      const block = this.scopes.defineBlock(this.prefixedName("^", "'}'"), offset);
      const blockArguments = this.at("(") ? this.list("()", () => this.argument()) : [];
      this.expect(":");
      this.blockBody(region, block, blockArguments);
    }
  }

  private blockBody(region: Region, block: Block, blockArguments: readonly RegionArgument[]): void {
    region.insert(block);
    for (let i = 0; i < blockArguments.length; i++) {
      const { name, type, loc } = blockArguments[i];
      this.scopes.define(name, [block.addArgument(type, loc ?? this.locate(name.offset))]);
    }
    const { codes } = this;
    while (codes[this.offset] !== CLOSE_BRACE && codes[this.offset] !== CARET && !this.atEnd)
      block.insert(this.operation());
  }

  /** A whole op, with the names of its results. */
  operation(): Operation {
    const { codes, offset: start, defaultDialect } = this;
    const groups = codes[start] === PERCENT ? this.resultGroups() : NONE;
    this.opOffset = this.offset;
    const loc = this.file.locate(this.offset);
    let op = this.knownLines.read(loc, defaultDialect);
    if (!op) {
      op = codes[this.offset] === QUOTE ? this.genericOp(loc) : this.customOp(loc);
      this.defaultDialect = defaultDialect;
    }
    if (codes[this.offset] === LETTER_L) op.loc = this.trailingLocation() ?? op.loc;
    if (groups.length > 0) this.nameResults(op, groups, start);
    return op;
  }

  private nameResults(op: Operation, groups: readonly ResultGroup[], start: number): void {
    const { results } = op;
    let named = 0;
    for (let i = 0; i < groups.length; i++) named += groups[i].size;
    if (named !== results.length)
      this.fail(`'${op.name}' has ${count(results.length, "result")}, but the text names ${named}`, start);
    for (let i = 0, next = 0; i < groups.length; i++)
      this.scopes.define(groups[i].name, groups.length === 1 ? results : results.slice(next, (next += groups[i].size)));
  }

  /** `%a, %b:2 =` */
  private resultGroups(): ResultGroup[] {
    const groups = [this.resultGroup()];
    while (this.accept(",")) groups.push(this.resultGroup());
    this.expect("=");
    return groups;
  }

  private resultGroup(): ResultGroup {
    const name = this.newName();
    const size = this.accept(":") ? this.integer() : 1;
    return size > 0 ? { name, size } : this.fail("a name stands for at least one result", name.offset);
  }

  private opNamed(name: string): OpInfo | undefined {
    let info = this.knownOps.get(name);
    if (!info) this.knownOps.set(name, (info = this.context.lookupOp(name)));
    return info;
  }

  private customOp(loc: Location): Operation {
    const { context, opOffset, defaultDialect } = this;
    const name = this.keyword("an op");
    const isQualified = name.includes(".");
    const info = this.opNamed(isQualified ? name : `${defaultDialect}.${name}`);
    if (!info) return this.fail(unknownOpMessage(context, name), this.opOffset);
    const syntax = syntaxOf(info) ?? this.failOp("has only the generic form, with its name in quotes");
    this.defaultDialect = info.hooks.defaultDialect;
    const op = buildOp(info, context, loc, syntax.parse(this));
    if (syntax.isFormat && followsFromText(op))
      this.knownLines.learn(op, opOffset, isQualified ? undefined : defaultDialect);
    return op;
  }

  private genericOp(loc: Location): Operation {
    const { context } = this;
    const name = this.string();
    const info = context.genericOp(name) ?? this.fail(unknownOpMessage(context, name), this.opOffset);
    const operands = this.list("()", () => this.operand());
    const successors = this.at("[") ? this.list("[]", () => this.successor()) : [];
    const given = this.at("<") ? this.enclosed("<>", () => this.attribute()) : undefined;
    const regions = this.at("(") ? this.list("()", () => this.region()) : [];
    const dictionary = this.attrDict();
    this.expect(":");
    const { inputs, results } = this.typeThatIs(functionType);

    const properties = info.isRegistered ? [...info.defaultProperties(context)] : [given];
    const attributes = info.extractProperties(dictionary, properties);
    if (given instanceof DictionaryAttr) info.extractProperties(given, properties, true);
    else if (given && info.isRegistered) this.failOp(`needs a dictionary of properties, not ${given}`);
    return new Operation(
      info,
      loc,
      this.resolveAll(operands, inputs),
      results,
      properties,
      attributes,
      regions,
      successors,
    );
  }
}
