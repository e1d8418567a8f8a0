import type { Value } from "../../../ir/index.ts";
import type { Access } from "../../analysis/loops/nest.ts";

/** A variable that lives in a register. Its value is whatever the code emitted so far leaves in it. */
export interface Cell {
  value: Value;
}

/** A loop's bounds, and which lanes are within them. */
export interface Mask {
  readonly lower: Value;
  readonly upper: Value;
  readonly lanes: Value;
}

/** The counter that runs across the lanes of vectors. */
export interface Lanes {
  readonly counter: Value;
  readonly count: number;
  /** Absent where all lanes are within the loop's bounds. */
  readonly mask?: Mask;
}

/** One copy of a loop's body among those that run in lockstep: what each value of the input is in it. */
export class Copy {
  private readonly values = new Map<Value, Value>();
  /** The value of each counter, in the first lane if it runs across lanes. */
  private readonly counters = new Map<Value, Value>();
  private readonly cells = new Map<Access, Cell>();

  constructor(
    private readonly parent: Copy | undefined = undefined,
    readonly lanes: Lanes | undefined = parent?.lanes,
    /** Whether this copy stands for an iteration of its own; absent where it is sure to. */
    readonly isLive: Value | undefined = parent?.isLive,
  ) {}

  /** The copy for a region inside this one, in which `counter` has a value. */
  enter(counter: Value, value: Value, lanes = this.lanes, isLive = this.isLive): Copy {
    const inner = new Copy(this, lanes, isLive);
    inner.counters.set(counter, value);
    return inner;
  }

  counter(variable: Value): Value | undefined {
    return this.counters.get(variable) ?? this.parent?.counter(variable);
  }

  lookup(value: Value): Value | undefined {
    return this.values.get(value) ?? this.parent?.lookup(value);
  }

  define(value: Value, replacement: Value): Value {
    this.values.set(value, replacement);
    return replacement;
  }

  /** The register that stands for the element of an access, if there is one. */
  cellOf(access: Access): Cell | undefined {
    return this.cells.get(access) ?? this.parent?.cellOf(access);
  }

  promote(accesses: readonly Access[], cell: Cell): void {
    for (const access of accesses) this.cells.set(access, cell);
  }
}
