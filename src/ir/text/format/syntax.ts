import type { UntypedArguments } from "../../declare/build.ts";
import type { OpInfo } from "../../declare/op-info.ts";
import type { Operation } from "../../operation.ts";
import type { OpParser } from "../op-parser.ts";
import type { OpPrinter } from "../op-printer.ts";
import { compileParser } from "./compile-parser.ts";
import { compilePrinter } from "./compile-printer.ts";
import { type Element, readFormat } from "./elements.ts";

/** The custom form of an op: what follows its name. */
export interface OpSyntax {
  /** Whether it comes from a format, and is not written by hand. */
  readonly isFormat: boolean;
  parse(parser: OpParser): UntypedArguments;
  print(op: Operation, printer: OpPrinter): void;
}

/** A run often only reads an op, or only writes it, so each half is compiled when it is first needed. */
class FormatSyntax implements OpSyntax {
  readonly isFormat = true;
  private parser: OpSyntax["parse"] | undefined = undefined;
  private printer: OpSyntax["print"] | undefined = undefined;

  constructor(
    private readonly info: OpInfo,
    private readonly elements: readonly Element[],
  ) {}

  parse(parser: OpParser): UntypedArguments {
    return (this.parser ??= compileParser(this.info, this.elements))(parser);
  }

  print(op: Operation, printer: OpPrinter): void {
    (this.printer ??= compilePrinter(this.info, this.elements))(op, printer);
  }
}

function makeSyntax(info: OpInfo): OpSyntax | undefined {
  const { format, parse, print } = info.declaration;
  if (parse && print) return { isFormat: false, parse, print: (op, printer) => print(info.view(op), printer) };
  return format === undefined ? undefined : new FormatSyntax(info, readFormat(info, format));
}

/** The custom form of an op, if it has one. A format is compiled on first use, so unused ops cost nothing at start-up. */
export function syntaxOf(info: OpInfo): OpSyntax | undefined {
  return (info.syntax ??= makeSyntax(info));
}
