import type { Block } from "../../block.ts";
import type { Arity } from "../../declare/arity.ts";
import type { FieldList } from "../../declare/field-list.ts";
import { type OpInfo, type PropertyField, propertyValue } from "../../declare/op-info.ts";
import { nativeFlag, unitAttr } from "../../declare/property-kinds.ts";
import type { Operation } from "../../operation.ts";
import { Region } from "../../region.ts";
import type { Type } from "../../type.ts";
import { typesOf, type Value } from "../../value.ts";
import type { RegionStyle, PrintStep as Step } from "../op-printer.ts";
import { ALL, type Element, type Parts, type Variable, variablesIn } from "./elements.ts";
import { Spacing } from "./spacing.ts";

/** A step, or a text that is the same for every op. */
type Piece = Step | string;

/** Joins neighbouring texts, so that the printer has fewer to handle. */
function joinTexts(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
    else if (piece !== "") joined.push(piece);
  }
  return joined;
}

/** Turns a format into a function that prints an op. Spaces are decided here, once. */
class PrinterCompiler {
  private readonly spacing = new Spacing();
  private readonly elided: readonly string[];

  constructor(
    private readonly info: OpInfo,
    elements: readonly Element[],
  ) {
    this.elided = elements
      .flatMap(variablesIn)
      .flatMap((variable) => (variable.kind === "property" ? [variable.field.name] : []));
  }

  sequence(elements: readonly Element[]): Step {
    const pieces = joinTexts(elements.flatMap((element) => this.element(element)));
    return (op, printer) => {
      for (let i = 0; i < pieces.length; i++) {
        const piece = pieces[i];
        if (typeof piece === "string") printer.write(piece);
        else piece(op, printer);
      }
    };
  }

  private element(element: Element): Piece | Piece[] {
    switch (element.kind) {
      case "literal":
        return this.spacing.literal(element.text);
      case "whitespace":
        this.spacing.whitespace(element.text);
        return element.text === "\n" ? (_, printer) => printer.newline() : element.text;
      case "attr-dict":
        this.spacing.afterPunctuation = false;
        return this.attrDict(element.withKeyword ? " attributes" : "");
      case "group": {
        const isPresent = this.presence([element.anchor]);
        const present = this.sequence(withoutFlags(element.present));
        const absent = this.sequence(element.absent);
        return (op, printer) => (isPresent(op) ? present : absent)(op, printer);
      }
      case "oilist":
        return this.sequence(
          element.clauses.map((clause) => ({ kind: "group", anchor: clause[1], present: clause, absent: [] })),
        );
      case "property":
        return this.property(element.field, element.isQualified, this.spacing.space());
      default: {
        if (element.kind === "parts" && element.parts.list !== "regions" && element.parts.list !== "results")
          return [this.spacing.space(), this.names(element.parts)];
        const step = this.singleType(element) ?? this.content(element);
        const variables = element.kind === "custom" ? element.arguments.map(({ variable }) => variable) : [element];
        const hasNames = variables.some(({ kind }) => kind === "parts");
        return [this.spacing.space(), hasNames ? (op, printer) => printer.varying(op, step) : step];
      }
    }
  }

  private attrDict(prefix: string): Step {
    const { elided } = this;
    const slots = this.info.properties.flatMap(({ name, position }) => (elided.includes(name) ? [] : [position]));
    return (op, printer) => {
      let isEmpty = op.attributes.isEmpty;
      for (let i = 0; isEmpty && i < slots.length; i++) isEmpty = op.properties[slots[i]] === undefined;
      if (!isEmpty) printer.attrDict(op, elided, prefix);
    };
  }

  /** Operands or successors. A signature tells which ones they are, so a stencil needs only their positions. */
  private names({ list, name }: Parts): Step {
    const { info } = this;
    const fields: FieldList<{ arity: Arity }> = list === "operands" ? info.operands : info.successors;
    const field = fields.find(name);
    return (op, printer) => {
      const total = list === "operands" ? op.operandCount : op.successorUses.length;
      const segments = list === "operands" ? info.segments(op) : undefined;
      const start = field ? fields.start(field, total, segments) : 0;
      const end = field ? Math.min(start + fields.size(field, total, segments), total) : total;
      for (let i = start; i < end; i++) {
        if (i > start) printer.write(", ");
        printer.varying(op, list === "operands" ? i : ~i);
      }
    };
  }

  /** The type of a lone value needs no list. */
  private singleType(element: Element): Step | undefined {
    if (element.kind !== "types") return undefined;
    const { list, name } = element.parts;
    if (list !== "operands" && list !== "results") return undefined;
    const field = this.info[list].find(name);
    if (!field || !this.info[list].isFixed(field)) return undefined;
    const { position } = field;
    if (list === "results") return (op, printer) => printer.write(printer.formatter.type(op.result(position).type));
    return (op, printer) => printer.write(printer.formatter.type(op.operand(position).type));
  }

  private content(element: Extract<Element, { kind: "parts" | "types" | "functional-type" | "custom" }>): Step {
    if (element.kind === "functional-type") {
      const [inputs, results] = [this.types(element.inputs), this.types(element.results)];
      return (op, printer) => printer.write(printer.formatter.functionalType(inputs(op), results(op)));
    }
    if (element.kind === "custom") {
      const getters = element.arguments.map(({ variable }) => this.getter(variable));
      return (op, printer) =>
        Reflect.apply(element.directive.print, element.directive, [printer, ...getters.map((get) => get(op))]);
    }
    const get = element.kind === "types" ? this.types(element.parts) : this.parts(element.parts);
    return (op, printer) => {
      const items = get(op);
      for (let i = 0; i < items.length; i++) {
        const item = items[i];
        if (i > 0) printer.write(", ");
        if (item instanceof Region) printer.region(item, this.regionStyle(item));
        else printer.write(printer.spell(item));
      }
    };
  }

  private regionStyle(region: Region): RegionStyle {
    const last = region.first?.last;
    const isBare = last?.operandUses.length === 0 && last.results.length === 0 && last.attributes.isEmpty;
    return { omitTerminator: isBare && this.info.declaration.implicitTerminator !== undefined };
  }

  private property({ position, rule }: PropertyField, isQualified: boolean, space: string): Step {
    const syntax = isQualified ? undefined : rule.syntax;
    return (op, printer) => {
      const attribute =
        op.properties[position] ??
        (rule.arity === "defaulted" ? rule.encode(rule.defaultValue, op.context) : undefined);
      if (!attribute) return;
      const { formatter } = printer;
      if (space) printer.write(space);
      printer.write(
        syntax ? syntax.format(rule.decode(attribute), formatter, attribute) : formatter.attribute(attribute),
      );
    };
  }

  private values({ list, name }: Parts): (op: Operation) => readonly Value[] {
    const { info } = this;
    const field = list === "operands" ? info.operands.find(name) : info.results.find(name);
    if (!field || name === ALL) return (op) => (list === "operands" ? op.operands : op.results);
    return list === "operands" ? (op) => info.operandGroup(op, field) : (op) => info.resultGroup(op, field);
  }

  private types(parts: Parts): (op: Operation) => readonly Type[] {
    const values = this.values(parts);
    return (op) => typesOf(values(op));
  }

  private parts(parts: Parts): (op: Operation) => readonly (Value | Region | Block)[] {
    const { regions, successors } = this.info;
    const [region, successor] = [regions.find(parts.name), successors.find(parts.name)];
    if (parts.list === "regions") return (op) => (region ? regions.slice(region, op.regions) : op.regions);
    if (parts.list === "successors")
      return (op) => (successor ? successors.slice(successor, op.successors) : op.successors);
    return this.values(parts);
  }

  private getter(variable: Variable): (op: Operation) => unknown {
    if (variable.kind === "property") return (op) => propertyValue(op, variable.field);
    return variable.kind === "types" ? this.types(variable.parts) : this.parts(variable.parts);
  }

  /** Whether the op has anything to show for the variables in `elements`. */
  private presence(elements: readonly Element[]): (op: Operation) => boolean {
    const tests = elements.flatMap(variablesIn).map((variable): ((op: Operation) => boolean) => {
      if (variable.kind === "property") return (op) => !this.info.isAtDefault(op, variable.field.position);
      const get = this.parts(variable.parts);
      return (op) => get(op).some((part) => !(part instanceof Region && part.isEmpty));
    });
    return tests.length === 1 ? tests[0] : (op) => tests.some((test) => test(op));
  }
}

/** Whether an element is a unit property, which its optional group sets by being there. */
export function isFlag(element: Element): element is Extract<Element, { kind: "property" }> {
  return element.kind === "property" && (element.field.rule === unitAttr || element.field.rule === nativeFlag);
}

function withoutFlags(elements: readonly Element[]): Element[] {
  return elements.filter((element) => !isFlag(element));
}

/** The function that prints what follows an op's name. */
export function compilePrinter(info: OpInfo, elements: readonly Element[]): Step {
  return new PrinterCompiler(info, elements).sequence(elements);
}
