import { DictionaryAttr, type IntegerAttr, UnitAttr } from "./builtin/attributes.ts";
import type { DenseArrayAttr } from "./builtin/dense.ts";
import { builtin } from "./builtin/ops.ts";
import { FloatType, IndexType, IntegerType, NoneType } from "./builtin/types.ts";
import type { Dialect } from "./declare/dialect.ts";
import { OpInfo } from "./declare/op-info.ts";
import type { Diagnostic } from "./diagnostics.ts";
import type { Properties } from "./operation.ts";
import { Signatures } from "./signatures.ts";
import { type Key, type Uniqued, type UniquedClass, Uniquer } from "./uniqued.ts";

/** What a context starts with. */
export interface ContextOptions {
  /** The dialects that the parser knows, besides `builtin`. */
  readonly dialects?: readonly Dialect[];
  /** Whether ops, types and attributes of other dialects are accepted, uninterpreted. */
  readonly allowUnregisteredDialects?: boolean;
  /** Receives warnings and remarks. Errors are thrown, as a `CompileError`. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

/** Owns the types and attributes of a compilation, and knows its dialects. */
export class Context {
  /**
   * The number of types and attributes made so far.
   * @deprecated For use inside the package only.
   */
  uniquedCount = 0;
  /**
   * For the parser, the verifier and the printer alone.
   * @deprecated For use inside the package only.
   */
  readonly signatures: Signatures = new Signatures();
  /**
   * Small numbers and short arrays of them, which lowerings ask for all the time, by a code that is quicker than a key.
   * @deprecated For use inside the package only.
   */
  readonly smallIntegers = new Map<number, IntegerAttr>();
  /** @deprecated For use inside the package only. */
  readonly shortArrays = new Map<number, DenseArrayAttr>();
  /**
   * What `OpInfo.defaultProperties` has given, by the id of the `OpInfo`.
   * @deprecated For use inside the package only.
   */
  readonly defaultProperties: (Properties | undefined)[] = [];
  private readonly uniquer = new Uniquer();
  private readonly dialectsByName = new Map<string, Dialect>();
  private readonly unregisteredOps = new Map<string, OpInfo>();
  readonly allowUnregisteredDialects: boolean;
  /** Reports a warning or a remark. */
  readonly report: (diagnostic: Diagnostic) => void;
  private isQuiet = false;

  readonly index: IndexType = this.unique(IndexType, []);
  readonly none: NoneType = this.unique(NoneType, []);
  readonly i1: IntegerType = IntegerType.get(this, 1);
  readonly i8: IntegerType = IntegerType.get(this, 8);
  readonly i16: IntegerType = IntegerType.get(this, 16);
  readonly i32: IntegerType = IntegerType.get(this, 32);
  readonly i64: IntegerType = IntegerType.get(this, 64);
  readonly f16: FloatType = FloatType.get(this, "f16");
  readonly bf16: FloatType = FloatType.get(this, "bf16");
  readonly f32: FloatType = FloatType.get(this, "f32");
  readonly f64: FloatType = FloatType.get(this, "f64");
  readonly unit: UnitAttr = this.unique(UnitAttr, []);
  readonly emptyDictionary: DictionaryAttr = DictionaryAttr.get(this, []);

  constructor(options: ContextOptions = {}) {
    this.allowUnregisteredDialects = options.allowUnregisteredDialects ?? false;
    this.report = (diagnostic) => {
      if (!this.isQuiet) options.onDiagnostic?.(diagnostic);
    };
    for (const dialect of [builtin, ...(options.dialects ?? [])]) this.register(dialect);
  }

  /** Runs `step`, and drops its warnings and remarks. */
  quietly<T>(step: () => T): T {
    const { isQuiet } = this;
    this.isQuiet = true;
    try {
      return step();
    } finally {
      this.isQuiet = isQuiet;
    }
  }

  /** The one instance of `kind` with this key. */
  unique<T extends Uniqued<K>, K extends Key>(kind: UniquedClass<T, K>, key: NoInfer<K>): T {
    return this.uniquer.get(this, kind, key);
  }

  /** Makes a dialect known to the parser. */
  register(dialect: Dialect): void {
    const known = this.dialectsByName.get(dialect.name);
    if (known && known !== dialect) throw new Error(`another dialect is already registered as '${dialect.name}'`);
    this.dialectsByName.set(dialect.name, dialect);
  }

  get dialects(): Dialect[] {
    return [...this.dialectsByName.values()];
  }

  /** The dialect with this name, or the one that a name such as `memref.load` belongs to. */
  dialect(name: string): Dialect | undefined {
    const dot = name.indexOf(".");
    return this.dialectsByName.get(dot < 0 ? name : name.slice(0, dot));
  }

  /** The declaration of a registered op. */
  lookupOp(name: string): OpInfo | undefined {
    return this.dialect(name)?.ops.get(name);
  }

  /** What a file means by the name of an op, if this context accepts it. */
  genericOp(name: string): OpInfo | undefined {
    const dialect = name.includes(".") ? this.dialect(name) : undefined;
    const isForeign = name !== "" && this.allowUnregisteredDialects && (!dialect || dialect.isPartial);
    return dialect?.ops.get(name) ?? (isForeign ? this.unregisteredOp(name) : undefined);
  }

  /** Stands in for the declaration of an op that no registered dialect has. */
  unregisteredOp(name: string): OpInfo {
    let info = this.unregisteredOps.get(name);
    if (!info) this.unregisteredOps.set(name, (info = new OpInfo(name, undefined)));
    return info;
  }
}
