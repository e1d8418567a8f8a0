import { type Context, type Formatter, type Key, quote, Type } from "../../ir/index.ts";

/** A type of this dialect. Inside another one, it is written without `!llvm.`. */
export abstract class LLVMType<K extends Key = Key> extends Type<K> {
  /** What follows `!llvm.`. */
  abstract formatBare(formatter: Formatter): string;

  format(formatter: Formatter): string {
    return `!llvm.${this.formatBare(formatter)}`;
  }
}

function formatNested(types: readonly Type[], formatter: Formatter): string {
  return types.map((type) => (type instanceof LLVMType ? type.formatBare(formatter) : formatter.type(type))).join(", ");
}

/** `!llvm.ptr`, `!llvm.ptr<3>` */
export class LLVMPointerType extends LLVMType<[number]> {
  static readonly MAX_ADDRESS_SPACE = 2 ** 24 - 1;
  readonly kind = "llvm.ptr";
  readonly addressSpace: number = this.key[0];

  static get(context: Context, addressSpace = 0): LLVMPointerType {
    return context.unique(LLVMPointerType, [addressSpace]);
  }

  formatBare(): string {
    return this.addressSpace === 0 ? "ptr" : `ptr<${this.addressSpace}>`;
  }
}

/** `!llvm.array<4 x i32>` */
export class LLVMArrayType extends LLVMType<[Type, number]> {
  readonly kind = "llvm.array";
  readonly elementType: Type = this.key[0];
  readonly length: number = this.key[1];

  static get(elementType: Type, length: number): LLVMArrayType {
    return elementType.context.unique(LLVMArrayType, [elementType, length]);
  }

  formatBare(formatter: Formatter): string {
    return `array<${this.length} x ${formatNested([this.elementType], formatter)}>`;
  }
}

/** `!llvm.struct<(i32, ptr)>`, `!llvm.struct<"name", packed (i8, i32)>`, `!llvm.struct<"name", opaque>` */
export class LLVMStructType extends LLVMType<[readonly Type[] | undefined, boolean, string | undefined]> {
  readonly kind = "llvm.struct";
  readonly body: readonly Type[] = this.key[0] ?? [];
  readonly isOpaque: boolean = this.key[0] === undefined;
  readonly isPacked: boolean = this.key[1];
  /** Absent for a literal struct. */
  readonly name: string | undefined = this.key[2];

  /** A literal struct. */
  static get(context: Context, body: readonly Type[], isPacked = false): LLVMStructType {
    return context.unique(LLVMStructType, [body, isPacked, undefined]);
  }

  /** A struct with a name; without a body, it is opaque. */
  static named(context: Context, name: string, body?: readonly Type[], isPacked = false): LLVMStructType {
    return context.unique(LLVMStructType, [body, isPacked, name]);
  }

  formatBare(formatter: Formatter): string {
    const body = this.isOpaque ? "opaque" : `${this.isPacked ? "packed " : ""}(${formatNested(this.body, formatter)})`;
    return `struct<${this.name === undefined ? "" : `${quote(this.name)}, `}${body}>`;
  }
}

/** The names of the types that have no parameters. */
export const KEYWORD_TYPES = ["void", "token", "label", "metadata", "ppc_fp128", "x86_amx"] as const;

/** `!llvm.void`, `!llvm.token` and the other types that are just a name. */
export class LLVMKeywordType extends LLVMType<[(typeof KEYWORD_TYPES)[number]]> {
  readonly name: (typeof KEYWORD_TYPES)[number] = this.key[0];
  readonly kind: string = `llvm.${this.name}`;

  static get(context: Context, name: LLVMKeywordType["name"]): LLVMKeywordType {
    return context.unique(LLVMKeywordType, [name]);
  }

  formatBare(): string {
    return this.name;
  }
}

/** `!llvm.void` */
export const LLVMVoidType = { get: (context: Context): LLVMKeywordType => LLVMKeywordType.get(context, "void") };

/** Whether `type` is `!llvm.void`. */
export function isVoid(type: Type): boolean {
  return type.kind === "llvm.void";
}

/** `!llvm.func<i32 (ptr, ...)>` */
export class LLVMFunctionType extends LLVMType<[Type, readonly Type[], boolean]> {
  readonly kind = "llvm.func";
  /** `!llvm.void` for none. */
  readonly result: Type = this.key[0];
  readonly inputs: readonly Type[] = this.key[1];
  readonly isVariadic: boolean = this.key[2];
  /** The result, or nothing. */
  readonly results: readonly Type[] = isVoid(this.result) ? [] : [this.result];

  static get(result: Type, inputs: readonly Type[], isVariadic = false): LLVMFunctionType {
    return result.context.unique(LLVMFunctionType, [result, inputs, isVariadic]);
  }

  formatBare(formatter: Formatter): string {
    const rest = this.isVariadic ? `${this.inputs.length > 0 ? ", " : ""}...` : "";
    return `func<${formatNested([this.result], formatter)} (${formatNested(this.inputs, formatter)}${rest})>`;
  }
}

/** `!llvm.target<"name", i32, 1>`, a type that only its target understands. */
export class LLVMTargetExtType extends LLVMType<[string, readonly Type[], readonly number[]]> {
  readonly kind = "llvm.target";

  static get(context: Context, name: string, types: readonly Type[], numbers: readonly number[]): LLVMTargetExtType {
    return context.unique(LLVMTargetExtType, [name, types, numbers]);
  }

  formatBare(formatter: Formatter): string {
    const [name, types, numbers] = this.key;
    return `target<${[quote(name), ...types.map((type) => formatter.type(type)), ...numbers].join(", ")}>`;
  }
}

/** The member of an array or struct at `index`, if there is one. */
export function memberType(container: Type, index: number): Type | undefined {
  if (container instanceof LLVMStructType) return container.body[index];
  return container instanceof LLVMArrayType && index >= 0 && index < container.length
    ? container.elementType
    : undefined;
}

/** The type that a path of indices leads to through nested arrays and structs, if it leads anywhere. */
export function typeAtPosition(container: Type, position: readonly number[]): Type | undefined {
  let type: Type | undefined = container;
  for (let i = 0; type && i < position.length; i++) type = memberType(type, position[i]);
  return type;
}
