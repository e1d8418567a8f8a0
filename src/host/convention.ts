import type { Parameter, Prototype } from "./artefact.ts";
import { type Codec, count, type Memory, Mismatch, mustBe } from "./codec.ts";
import { codecFor } from "./codecs.ts";
import type { Slots } from "./slots.ts";

/** A function's arguments, or its results, laid out one after another from the first slot. */
class ValueList {
  readonly slotCount: number;
  private readonly codecs: readonly Codec[];

  constructor(
    private readonly parameters: readonly Parameter[],
    private readonly owner: string,
  ) {
    this.codecs = parameters.map(({ type }) => codecFor(type));
    this.slotCount = this.codecs.reduce((sum, codec) => sum + codec.slotCount, 0);
  }

  /** Throws a `TypeError` that names the first value that does not fit. */
  write(values: readonly unknown[], slots: Slots, memory: Memory): void {
    const { codecs } = this;
    let i = 0;
    try {
      for (let at = 0; i < codecs.length; at += codecs[i++].slotCount) codecs[i].write(values[i], slots, at, memory);
    } catch (error) {
      throw error instanceof Mismatch
        ? new TypeError(`${this.parameters[i].label} of ${this.owner} ${error.message}`)
        : error;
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
  readonly inputs: ValueList;
  readonly outputs: ValueList;

  constructor(readonly prototype: Prototype) {
    this.inputs = new ValueList(prototype.arguments, prototype.label);
    this.outputs = new ValueList(prototype.results, prototype.label);
  }

  /** The results overwrite the arguments. */
  get slotCount(): number {
    return Math.max(this.inputs.slotCount, this.outputs.slotCount);
  }

  writeArguments(values: readonly unknown[], slots: Slots, memory: Memory): void {
    const { label, arguments: parameters } = this.prototype;
    if (values.length !== parameters.length)
      throw new TypeError(`${label} takes ${count(parameters.length, "argument")}, but got ${values.length}`);
    this.inputs.write(values, slots, memory);
  }

  /** Nothing, the only result, or an array of several. */
  readResults(slots: Slots, memory: Memory): unknown {
    const values = this.outputs.read(slots, memory);
    return values.length > 1 ? values : values[0];
  }

  /** The reverse of `readResults`. */
  writeResults(returned: unknown, slots: Slots, memory: Memory): void {
    const { label, results } = this.prototype;
    if (results.length <= 1) this.outputs.write([returned], slots, memory);
    else if (Array.isArray(returned) && returned.length === results.length) this.outputs.write(returned, slots, memory);
    else {
      const { message } = mustBe(`an array of length ${results.length}`, returned);
      throw new TypeError(`the results of ${label} ${message}`);
    }
  }
}
