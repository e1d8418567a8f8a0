import type { Operation } from "../../ir/index.ts";
import { type OptionValues, optionFlag, optionText, type PassOptions } from "./options.ts";

/** A pass with its options chosen. */
export interface Pass {
  readonly name: string;
  /** The name of the only op that the pass runs on, if it does not run on any. */
  readonly anchor: string | undefined;
  /** Changes `op` and what is inside it. Bad input throws a `CompileError`. */
  run(op: Operation): void;
  /** The pass as a pipeline writes it, with all its options. */
  toString(): string;
}

/** Everything about a pass but its name. */
export interface PassDeclaration<Options extends PassOptions> {
  /** One sentence for `--help` and the reference. */
  readonly summary: string;
  readonly options?: Options;
  /** The name of the only op that the pass runs on, such as `builtin.module`. */
  readonly anchor?: string;
  run(op: Operation, options: OptionValues<Options>): void;
}

/** A kind of pass. Call it to make one: `canonicalize({ maxIterations: 2 })`. */
export interface PassDefinition<Options extends PassOptions = PassOptions> {
  (options?: Partial<OptionValues<Options>>): Pass;
  readonly passName: string;
  readonly summary: string;
  readonly options: PassOptions;
}

/** A pass definition whose options are not known statically, as a registry holds it. */
export type AnyPassDefinition = Pick<PassDefinition, "passName" | "summary" | "options"> & ((options?: never) => Pass);

/** Declares a pass. */
export function definePass<Options extends PassOptions = Record<never, never>>(
  name: string,
  declaration: PassDeclaration<Options>,
): PassDefinition<Options> {
  const options: PassOptions = declaration.options ?? {};
  const create = (given: Readonly<Record<string, unknown>> = {}): Pass => {
    const values = Object.entries(options).map(([key, option]) => [key, given[key] ?? option.defaultValue] as const);
    const settings = values.map(([key, value]) => {
      const text = optionText(options[key], value);
      return `${optionFlag(key)}=${/\s/.test(text) ? `{${text}}` : text}`;
    });
    return {
      name,
      anchor: declaration.anchor,
      // A typed view of the values: each is its option's default, or was given with its option's type.
      run: (op) => declaration.run(op, Object.fromEntries(values) as OptionValues<Options>),
      toString: () => (settings.length > 0 ? `${name}{${settings.join(" ")}}` : name),
    };
  };
  return Object.assign(create, { passName: name, summary: declaration.summary, options });
}
