import { CompileError, didYouMean, errorAt, SourceFile } from "../../ir/index.ts";
import { optionFlag } from "./options.ts";
import type { AnyPassDefinition, Pass } from "./pass.ts";
import { PassManager } from "./pass-manager.ts";
import { isUpstreamPass, missingPassMessage } from "./upstream-passes.ts";

/** Where a `{` is closed, or -1. */
function endOfBraces(text: string, start: number): number {
  for (let at = start, open = 0; at < text.length; at++) {
    if (text[at] === "{") open++;
    else if (text[at] === "}" && --open === 0) return at + 1;
  }
  return -1;
}

/** Reads `builtin.module(func.func(cse), canonicalize{top-down=false})`. */
class PipelineReader {
  private at = 0;

  constructor(
    private readonly registry: PassRegistry,
    private readonly file: SourceFile,
  ) {}

  private fail(message: string, offset = this.at): never {
    throw new CompileError(errorAt(this.file.locate(offset), message));
  }

  /** Takes what `pattern` matches after any spaces. */
  private take(pattern: RegExp): string | undefined {
    while (/\s/.test(this.file.text.charAt(this.at))) this.at++;
    const [match] = new RegExp(`^(?:${pattern.source})`).exec(this.file.text.slice(this.at)) ?? [];
    this.at += match?.length ?? 0;
    return match;
  }

  private name(what: string): string {
    return this.take(/[\w.$-]+/) ?? this.fail(`expected ${what}`);
  }

  pipeline(): PassManager {
    const manager = new PassManager(this.name("a pipeline"));
    if (!this.take(/\(/)) this.fail("a pipeline names the op that it runs on, as in 'builtin.module(...)'", 0);
    this.steps(manager);
    return this.take(/$/) === undefined ? this.fail("expected the end of the pipeline") : manager;
  }

  private steps(manager: PassManager): void {
    if (this.take(/\)/)) return;
    do {
      const name = this.name("a pass");
      const start = this.at - name.length;
      if (this.take(/\(/)) this.steps(manager.nest(name));
      else manager.add(this.pass(name, start, this.take(/\{/) ? /\}/ : undefined));
    } while (this.take(/,/));
    if (!this.take(/\)/)) this.fail("expected ',' or ')'");
  }

  /** A pass, with its options up to `end` if it has any. */
  pass(name: string, start: number, end: RegExp | undefined): Pass {
    const definition =
      this.registry.lookup(name) ??
      this.fail(
        isUpstreamPass(name)
          ? missingPassMessage(name)
          : `there is no pass '${name}'${didYouMean(name, this.registry.names)}`,
        start,
      );
    const options = new Map(
      Object.entries(definition.options).map(([key, option]) => [optionFlag(key), { key, option }]),
    );
    const values: Record<string, unknown> = {};
    while (end && this.take(end) === undefined) {
      const flag = this.name("an option or '}'");
      const offset = this.at - flag.length;
      const hint =
        didYouMean(flag, options.keys()) || (options.size > 0 ? `; it has ${[...options.keys()].join(", ")}` : "");
      const { key, option } = options.get(flag) ?? this.fail(`'${name}' has no option '${flag}'${hint}`, offset);
      const text = this.take(/=/) ? this.value() : "";
      values[key] = option.parse(text) ?? this.fail(`'${flag}' must be ${option.description}, not '${text}'`, offset);
    }
    return Reflect.apply(definition, undefined, [values]);
  }

  private value(): string {
    const { text } = this.file;
    const start = this.at;
    if (/^\s?$/.test(text.charAt(start))) return "";
    if (text[start] !== "{") return this.take(/"[^"]*"|'[^']*'/)?.slice(1, -1) ?? this.take(/[^\s}]*/) ?? "";
    this.at = endOfBraces(text, start);
    return this.at < 0 ? this.fail("this '{' is never closed", start) : text.slice(start + 1, this.at - 1);
  }
}

/** The passes that a pipeline's text may name. */
export class PassRegistry {
  private readonly byName = new Map<string, AnyPassDefinition>();

  constructor(definitions: Iterable<AnyPassDefinition> = []) {
    for (const definition of definitions) this.register(definition);
  }

  register(definition: AnyPassDefinition): void {
    const known = this.byName.get(definition.passName);
    if (known && known !== definition)
      throw new Error(`another pass is already registered as '${definition.passName}'`);
    this.byName.set(definition.passName, definition);
  }

  lookup(name: string): AnyPassDefinition | undefined {
    return this.byName.get(name);
  }

  /** In the order of their registration. */
  get names(): string[] {
    return [...this.byName.keys()];
  }

  /** Sorted by name. */
  get definitions(): AnyPassDefinition[] {
    return [...this.byName.values()].sort((a, b) => (a.passName < b.passName ? -1 : 1));
  }

  /** Makes a pass from its name and options as a command line gives them: `index-bitwidth=32 use-aligned-alloc`. */
  createPass(name: string, options = ""): Pass {
    return new PipelineReader(this, new SourceFile(`--${name}`, options)).pass(name, 0, options ? /$/ : undefined);
  }

  /** Reads a pipeline such as `builtin.module(func.func(cse), canonicalize{top-down=false})`. */
  parsePipeline(text: string): PassManager {
    return new PipelineReader(this, new SourceFile("<pipeline>", text)).pipeline();
  }
}
