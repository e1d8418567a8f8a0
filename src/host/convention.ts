import { count, symbolName } from "../ir/index.ts";
import type { NativeSignature, Parameter } from "../llvm/signature.ts";
import { type Codec, type Memory, Mismatch, mustBe } from "./codec.ts";
import { codecFor } from "./codecs.ts";
import type { Slots } from "./slots.ts";

function describe(role: string, { name, type }: Parameter, index: number): string {
  return `${role} #${index} (${name === undefined ? "" : `%${name}: `}${type})`;
}

/** A function's arguments, or its results, laid out one after another from the first slot. */
class ValueList {
  readonly slotCount: number;

  constructor(
    private readonly codecs: readonly Codec[],
    private readonly nameOf: (index: number) => string,
  ) {
    this.slotCount = codecs.reduce((sum, codec) => sum + codec.slotCount, 0);
  }

  /** Throws a `TypeError` that names the first value that does not fit. */
  write(values: readonly unknown[], slots: Slots, memory: Memory): void {
    const { codecs } = this;
    let i = 0;
    try {
      for (let at = 0; i < codecs.length; at += codecs[i++].slotCount) codecs[i].write(values[i], slots, at, memory);
    } catch (error) {
      throw error instanceof Mismatch ? new TypeError(`${this.nameOf(i)} ${error.message}`) : error;
    }
  }

  read(slots: Slots, memory: Memory): unknown[] {
    const values: unknown[] = [];
    let at = 0;
    for (const codec of this.codecs) {
      values.push(codec.read(slots, at, memory));
      at += codec.slotCount;
    }
    return values;
  }
}

/** How one function's values cross between JavaScript and slots, in either direction. */
export class Convention {
  private constructor(
    readonly signature: NativeSignature,
    readonly inputs: ValueList,
    readonly outputs: ValueList,
  ) {}

  /** The convention for a signature, or else the reason why JavaScript cannot have one. */
  static of(signature: NativeSignature): Convention | string {
    if (signature.attributes.get("llvm.bareptr")) return "it takes memrefs as bare pointers";
    const listOf = (role: string, parameters: readonly Parameter[]): ValueList | string => {
      const codecs: Codec[] = [];
      for (const [i, parameter] of parameters.entries()) {
        const codec = codecFor(parameter.type);
        if (!codec) return `JavaScript has no form for its ${describe(role, parameter, i)}`;
        codecs.push(codec);
      }
      return new ValueList(codecs, (i) => `${describe(role, parameters[i], i)} of ${symbolName(signature.name)}`);
    };
    const inputs = listOf("argument", signature.arguments);
    const outputs = listOf("result", signature.results);
    if (typeof inputs === "string") return inputs;
    return typeof outputs === "string" ? outputs : new Convention(signature, inputs, outputs);
  }

  /** The results overwrite the arguments. */
  get slotCount(): number {
    return Math.max(this.inputs.slotCount, this.outputs.slotCount);
  }

  writeArguments(values: readonly unknown[], slots: Slots, memory: Memory): void {
    const { name, arguments: parameters } = this.signature;
    if (values.length !== parameters.length)
      throw new TypeError(
        `${symbolName(name)} takes ${count(parameters.length, "argument")}, but got ${values.length}`,
      );
    this.inputs.write(values, slots, memory);
  }

  /** Nothing, the only result, or an array of several. */
  readResults(slots: Slots, memory: Memory): unknown {
    const values = this.outputs.read(slots, memory);
    return values.length > 1 ? values : values[0];
  }

  /** The reverse of `readResults`. */
  writeResults(returned: unknown, slots: Slots, memory: Memory): void {
    const { name, results } = this.signature;
    if (results.length <= 1) this.outputs.write([returned], slots, memory);
    else if (Array.isArray(returned) && returned.length === results.length) this.outputs.write(returned, slots, memory);
    else {
      const { message } = mustBe(`an array of length ${results.length}`, returned);
      throw new TypeError(`the results of ${symbolName(name)} ${message}`);
    }
  }
}
