import * as llvm from "../../dialects/llvm/index.ts";
import type { Builder, Type, Value } from "../../ir/index.ts";
import { extractValue } from "./instructions.ts";
import { buildInsertion, buildPoison } from "./plain-ops.ts";

/** Reads and writes the fields of an LLVM struct. Values never change, so a write makes a new one and keeps it in `value`. */
export class StructBuilder {
  constructor(public value: Value) {}

  /** A struct none of whose fields is set yet. */
  static poison(builder: Builder, type: Type): StructBuilder {
    return new StructBuilder(buildPoison(builder, type));
  }

  /** The older name of `poison`. */
  static undef(builder: Builder, type: Type): StructBuilder {
    return StructBuilder.poison(builder, type);
  }

  /** Reads a field; a longer position goes on into that field. */
  extractPtr(builder: Builder, ...position: readonly number[]): Value {
    return extractValue(builder, this.value, position);
  }

  /** Writes a field; a list of positions goes on into that field. */
  setPtr(builder: Builder, position: number | readonly number[], value: Value): void {
    this.value = buildInsertion(builder, this.value, typeof position === "number" ? [position] : position, value);
  }

  /** The type of a field. */
  protected fieldType(position: number): Type {
    if (!this.value.is(llvm.LLVMStructType)) throw new TypeError(`${this.value.type} is not an LLVM struct`);
    return this.value.type.body[position];
  }
}
