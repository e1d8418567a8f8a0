import type { Operation } from "../../ir/index.ts";
import { type OptionValues, optionFlag, optionText, type PassOptions } from "./options.ts";

/** A pass with its options chosen. */
export interface Pass {
  readonly name: string;
  /** The name of the only op that the pass runs on, if it does not run on any. */
  readonly anchor: string | undefined;
  /** The passes that this one consists of, if `definePipeline` made it. */
  readonly stages?: readonly Pass[];
  /** See `PassDeclaration`. */
  readonly isSeparable?: boolean;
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
  /** The pass has the name, options and job of one of MLIR's, but the IR that it makes is not the same text. */
  readonly ownText?: boolean;
  /**
   * The pass does to each part of a module what it would do to that part alone, if no symbol ties it to the rest, and gives
   * no warnings. It may declare functions at the top of the module.
   */
  readonly isSeparable?: boolean;
  run(op: Operation, options: OptionValues<Options>): void;
}

/** Everything about a pipeline but its name. */
export interface PipelineDeclaration<Options extends PassOptions> extends Omit<PassDeclaration<Options>, "run"> {
  /** The stages, in order. One that is anchored on another op runs on those directly inside. */
  passes(options: OptionValues<Options>): readonly Pass[];
}

/** A kind of pass. Call it to make one: `canonicalize({ maxIterations: 2 })`. */
export interface PassDefinition<Options extends PassOptions = PassOptions> {
  (options?: Partial<OptionValues<Options>>): Pass;
  readonly passName: string;
  readonly summary: string;
  readonly options: PassOptions;
  readonly ownText?: boolean;
}

/** A pass definition whose options are not known statically, as a registry holds it. */
export type AnyPassDefinition = Pick<PassDefinition, "passName" | "summary" | "options" | "ownText"> &
  ((options?: never) => Pass);

function define<Options extends PassOptions>(
  name: string,
  declaration: Omit<PassDeclaration<Options>, "run">,
  behaviour: (options: OptionValues<Options>) => Pick<Pass, "run" | "stages">,
): PassDefinition<Options> {
  const { summary, anchor, ownText, isSeparable } = declaration;
  const options: PassOptions = declaration.options ?? {};
  const create = (given: Readonly<Record<string, unknown>> = {}): Pass => {
    const values = Object.entries(options).map(([key, option]) => [key, given[key] ?? option.defaultValue] as const);
    const settings = values.map(([key, value]) => {
      const text = optionText(options[key], value);
      return `${optionFlag(key)}=${/\s/.test(text) ? `{${text}}` : text}`;
    });
    return {
      name,
      anchor,
      isSeparable,
      // A typed view of the values: each is its option's default, or was given with its option's type.
      ...behaviour(Object.fromEntries(values) as OptionValues<Options>),
      toString: () => (settings.length > 0 ? `${name}{${settings.join(" ")}}` : name),
    };
  };
  return Object.assign(create, { passName: name, summary, options, ownText });
}

/** Declares a pass. */
export function definePass<Options extends PassOptions = Record<never, never>>(
  name: string,
  declaration: PassDeclaration<Options>,
): PassDefinition<Options> {
  return define(name, declaration, (options) => ({ run: (op) => declaration.run(op, { ...options }) }));
}

/** Calls `run` with each stage in turn, and each op that it is for: `op` itself, or those directly inside. */
export function forEachStage(stages: readonly Pass[], op: Operation, run: (stage: Pass, op: Operation) => void): void {
  for (const stage of stages) {
    if ((stage.anchor ?? op.name) === op.name) run(stage, op);
    else for (const region of op.regions) region.forEachOp((child) => child.name === stage.anchor && run(stage, child));
  }
}

/** Declares a pass that is made of passes. Timing and IR dumps show each stage; the IR is verified after the last. */
export function definePipeline<Options extends PassOptions = Record<never, never>>(
  name: string,
  declaration: PipelineDeclaration<Options>,
): PassDefinition<Options> {
  return define(name, declaration, (options) => {
    const stages = declaration.passes(options);
    return { stages, run: (root) => forEachStage(stages, root, (stage, op) => stage.run(op)) };
  });
}

/** A stage of a pipeline that is of no use alone, and so has no flag. */
export function stage(name: string, run: (op: Operation) => void): Pass {
  return { name, anchor: undefined, run, toString: () => name };
}
