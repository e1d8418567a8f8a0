// What a body does with each of its tensors, before anything is decided.
import { isTensorType, type Operation, type Region, type Use, type Value } from "../../../ir/index.ts";
import { forwardingsOf } from "../../analysis/alias.ts";
import type { BufferizationModel, OperandAccess } from "../bufferizable.ts";
import { traverse } from "./schedule.ts";

/** Says how an op with tensors bufferizes. If control flow accounts for all of them, it need not have an answer. */
export type ModelFinder = (op: Operation, passesOn: boolean) => BufferizationModel | undefined;

const PASSES_ON: OperandAccess = {};

/** Whether `value` is a tensor. */
export function isTensor({ type }: Value): boolean {
  return isTensorType(type);
}

function append<K, V>(lists: Map<K, V[]>, key: K, entry: V): void {
  if (!lists.get(key)?.push(entry)) lists.set(key, [entry]);
}

/** An op with tensors among its operands or results. */
export interface TensorOp {
  readonly operands: readonly Use[];
  readonly model: BufferizationModel | undefined;
}

/** The uses of the tensors of a body. */
export class TensorUses {
  readonly ops = new Map<Operation, TensorOp>();
  private readonly accesses = new Map<Use, OperandAccess>();
  private readonly uses = new Map<Value, Use[]>();
  private readonly sources = new Map<Value, Use[]>();
  private readonly receivers = new Map<Use, Value[]>();
  private readonly read: ReadonlySet<Value>;
  private readonly written: ReadonlySet<Value>;

  constructor(body: Region, modelOf: ModelFinder) {
    const enter = (op: Operation): void => {
      const operands = op.operandUses.filter(({ value }) => isTensor(value));
      if (operands.length === 0 && !op.results.some(isTensor)) return;
      const forwardings = forwardingsOf(op).filter(([, receiver]) => isTensor(receiver));
      const model = modelOf(op, forwardings.length > 0 || operands.some((use) => this.receivers.has(use)));
      if (!model) for (const [use, receiver] of forwardings) append(this.receivers, use, receiver);
      this.ops.set(op, { operands, model });
      for (const use of operands) this.record(use, model);
    };
    traverse(body, { enter, block: () => {}, leave: () => {} });
    this.read = this.reaching(({ reads }) => reads);
    this.written = this.reaching(({ writes }) => writes);
  }

  private record(use: Use, model: BufferizationModel | undefined): void {
    const access = model?.access?.(use) ?? PASSES_ON;
    if (access.result && !access.writes) this.receivers.set(use, [access.result]);
    this.accesses.set(use, access);
    append(this.uses, use.value, use);
    for (const receiver of this.receiversOf(use)) append(this.sources, receiver, use);
  }

  /** The tensors that come to such an access, as they are or through views and control flow. */
  private reaching(test: (access: OperandAccess) => boolean | undefined): Set<Value> {
    const found = new Set<Value>();
    for (const [use, access] of this.accesses) if (test(access)) found.add(use.value);
    for (const value of found) for (const source of this.sourcesOf(value)) found.add(source.value);
    return found;
  }

  accessOf(use: Use): OperandAccess {
    return this.accesses.get(use) ?? PASSES_ON;
  }

  /** In the order of the schedule. */
  usesOf(value: Value): readonly Use[] {
    return this.uses.get(value) ?? [];
  }

  /** The operands of which `value` is a view, or that control flow passes to it; in the order of the schedule. */
  sourcesOf(value: Value): readonly Use[] {
    return this.sources.get(value) ?? [];
  }

  /** The opposite of `sourcesOf`. */
  receiversOf(use: Use): readonly Value[] {
    return this.receivers.get(use) ?? [];
  }

  /** Whether anything depends on the elements of `value`. */
  isRead(value: Value): boolean {
    return this.read.has(value);
  }

  /** Whether the elements must be intact at this use. */
  needsElements(use: Use): boolean {
    return this.accessOf(use).reads || this.receiversOf(use).some((receiver) => this.isRead(receiver));
  }

  /** Whether this use needs more than the shape. */
  usesBuffer(use: Use): boolean {
    const { reads, writes } = this.accessOf(use);
    return reads || writes || this.receivers.has(use);
  }

  /** Whether some op would write to the buffer of `value`, if nothing were copied. */
  mayBeWritten(value: Value): boolean {
    return this.written.has(value);
  }
}
