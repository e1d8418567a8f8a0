import { TARGETS, type Target } from "../../target/index.ts";

/** One option of a pass. */
export interface PassOption<T> {
  readonly summary: string;
  /** Completes "must be ...". */
  readonly description: string;
  readonly defaultValue: T;
  /** Gives nothing for text that is not a value of this option. An option written without `=` has the empty text. */
  parse(text: string): T | undefined;
  /** The text that `parse` reads as `value`, where `String` does not give it. */
  print?(value: T): string;
}

/** The options of a pass, named in camel case; `indexBitwidth` is written `index-bitwidth` in a pipeline. */
export type PassOptions = Readonly<Record<string, PassOption<unknown>>>;

/** The value of each option. */
export type OptionValues<Options> = {
  readonly [K in keyof Options]: Options[K] extends PassOption<infer T> ? T : never;
};

/** The summary of an option that only scripts written for MLIR have a reason to give. */
export const IGNORED = "Accepted for MLIR's sake; it changes nothing.";

/** `indexBitwidth` as `index-bitwidth` */
export function optionFlag(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** `name`, `name=true` or `name=0` */
export function booleanOption(summary: string, defaultValue = false): PassOption<boolean> {
  const parse = (text: string): boolean | undefined =>
    /^(|1|true)$/i.test(text) ? true : /^(0|false)$/i.test(text) ? false : undefined;
  return { summary, description: "true or false", defaultValue, parse };
}

/** An integer of any size, in decimal or hexadecimal. */
export function bigIntegerOption(summary: string, defaultValue: bigint): PassOption<bigint> {
  const parse = (text: string): bigint | undefined => (/^(-?\d+|0x[\da-f]+)$/i.test(text) ? BigInt(text) : undefined);
  return { summary, description: "an integer", defaultValue, parse };
}

/** An integer. */
export function integerOption(summary: string, defaultValue: number): PassOption<number> {
  const parse = (text: string): number | undefined =>
    /^-?\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : undefined;
  return { summary, description: "an integer", defaultValue, parse };
}

/** Any text. */
export function stringOption(summary: string, defaultValue = ""): PassOption<string> {
  return { summary, description: "text", defaultValue, parse: (text) => text };
}

/** One of some names; the first is the default. */
export function choiceOption<const T extends string>(summary: string, choices: readonly [T, ...T[]]): PassOption<T> {
  const parse = (text: string): T | undefined => choices.find((choice) => choice === text);
  return { summary, description: `one of ${choices.join(", ")}`, defaultValue: choices[0], parse };
}

/** Values with commas between them; none by default. */
export function listOption<T>(element: PassOption<T>): PassOption<readonly T[]> {
  const parse = (text: string): T[] | undefined => {
    const values = text === "" ? [] : text.split(",").map((item) => element.parse(item.trim()));
    return values.every((value): value is T => value !== undefined) ? values : undefined;
  };
  return {
    summary: element.summary,
    description: `a list, each element ${element.description}`,
    defaultValue: [],
    parse,
  };
}

/** The machine that a pass works for. A pipeline names one; a program may describe any. */
export const targetOption: PassOption<Target> = {
  summary: "The machine that the code is for.",
  description: `one of ${TARGETS.map(({ name }) => name).join(", ")}`,
  defaultValue: TARGETS[0],
  parse: (text) => TARGETS.find(({ name }) => name === text),
  print: ({ name }) => name,
};

/** A value as a pipeline writes it. */
export function optionText<T>(option: PassOption<T>, value: T): string {
  return option.print?.(value) ?? String(value);
}
