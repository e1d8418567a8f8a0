// A large module goes through its passes a few functions at a time. They then stay in the processor's cache, and the ops
// that one pass makes and the next replaces die before the garbage collector has copied them.
import { Block, IRMapping, keysEqual, ModuleOp, type Operation, Region, symbolNameOf, verify } from "../ir/index.ts";
import { symbolsNamedBy } from "../passes/analysis/calls.ts";
import type { PassManager, RunOptions } from "../passes/framework/pass-manager.ts";

/** How many ops a batch has at least, so that setting up the passes for it costs little. */
const BATCH_SIZE = 500;
/** With fewer, there is little to gain. */
const FEWEST_BATCHES = 8;

/** Cuts the ops of a module wherever no symbol is named across the cut. */
function batchesOf(ops: readonly Operation[]): Operation[][] {
  const positions = new Map(ops.map((op, i) => [symbolNameOf(op), i]));
  const lastTied = ops.map((_, i) => i);
  const sizes = ops.map((top, i) => {
    let count = 0;
    top.walk((op) => {
      count++;
      if (op.attributes.isEmpty && op.properties.length === 0) return;
      for (const { path } of symbolsNamedBy(op)) {
        const j = positions.get(path[0]) ?? i;
        lastTied[Math.min(i, j)] = Math.max(lastTied[Math.min(i, j)], i, j);
      }
    });
    return count;
  });
  const batches: Operation[][] = [];
  for (let i = 0, start = 0, reach = 0, count = 0; i < ops.length; i++) {
    reach = Math.max(reach, lastTied[i]);
    count += sizes[i];
    if (reach > i || (count < BATCH_SIZE && i + 1 < ops.length)) continue;
    batches.push(ops.slice(start, i + 1));
    [start, count] = [i + 1, 0];
  }
  return batches;
}

/** How to run passes in batches. */
export interface BatchOptions extends RunOptions {
  /** Gets each op of the module that is finished and verified before the rest. The run may yet drop it, and start again. */
  readonly onFinished?: (op: Operation) => void;
}

/** What became of a batch. */
interface Outcome {
  readonly ops: readonly Operation[];
  /** For each pass, what it put at the top of the module. */
  readonly declared: readonly (readonly Operation[])[];
}

/** Gives nothing if the passes changed the module in a way that might depend on the other batches. */
function runBatch(
  passes: PassManager,
  module: Operation,
  ops: readonly Operation[],
  options: BatchOptions,
): Outcome | undefined {
  const { context, loc, attributes } = module;
  const moduleOf = (block: Block): Operation =>
    ModuleOp.build(context, loc, { bodyRegion: new Region(block), attributes }).op;
  // Empty modules mark the ends, to tell the top of the module from the place before the batch's first op.
  const [body, start, end] = [new Block(), moduleOf(new Block()), moduleOf(new Block())];
  // The originals are old by now, and would keep alive whatever they came to point at.
  const copies = ops.map((op) => new IRMapping().cloneOp(op));
  for (const op of [start, ...copies, end]) body.insert(op);
  const batch = moduleOf(body);

  const declared: Operation[][] = [];
  let top = start;
  const afterPass = (_: unknown, op: Operation): void => {
    if (op !== batch) return;
    const added: Operation[] = [];
    for (; top.previous; top = top.previous) added.push(top.previous);
    declared.push(added);
  };
  passes.run(batch, { ...options, instrumentations: [...(options.instrumentations ?? []), { afterPass }] });

  const all = body.ops;
  const declarations = declared.flat();
  const isAsExpected =
    batch.attributes === attributes &&
    body.last === end &&
    all[declarations.length] === start &&
    all.every((op) => op.resultCount === 0) &&
    declarations.every(({ block, name, regions }) => block === body && name.endsWith(".func") && regions[0].isEmpty);
  if (!isAsExpected) return undefined;
  verify(batch);
  const finished = all.slice(declarations.length + 1, -1);
  for (const op of finished) options.onFinished?.(op);
  return { ops: finished, declared };
}

/** The ops in the order that one run on the whole module leaves. Nothing if the batches mean different things by a name. */
function joined(outcomes: readonly Outcome[]): Operation[] | undefined {
  const declarations = new Map<string | undefined, Operation>();
  for (const pass of outcomes[0].declared.keys()) {
    for (const op of outcomes.flatMap(({ declared }) => declared[pass])) {
      const first = declarations.get(symbolNameOf(op)) ?? op;
      if (first.info !== op.info || !keysEqual(first.properties, op.properties)) return undefined;
      declarations.set(symbolNameOf(op), first);
    }
  }
  const ops = [...[...declarations.values()].reverse(), ...outcomes.flatMap((outcome) => outcome.ops)];
  const names = ops.flatMap((op) => symbolNameOf(op) ?? []);
  return new Set(names).size === names.length ? ops : undefined;
}

/** The ops that the module is to have, unless it cannot be cut up, or batches turn out not to give what one run would. */
function runEachBatch(passes: PassManager, module: Operation, options: BatchOptions): Operation[] | undefined {
  const isSeparable =
    module.info === ModuleOp && passes.passes.length > 1 && passes.passes.every((pass) => pass.isSeparable);
  const ops = isSeparable ? module.regions[0].entry.ops : [];
  const batches = ops.length >= FEWEST_BATCHES && ops.every((op) => op.resultCount === 0) ? batchesOf(ops) : [];
  if (batches.length < FEWEST_BATCHES) return undefined;
  const outcomes: Outcome[] = [];
  for (const batch of batches) {
    const outcome = runBatch(passes, module, batch, options);
    if (!outcome) return undefined;
    outcomes.push(outcome);
  }
  return joined(outcomes);
}

/** Runs passes on a module, in batches where that gives the same, and verifies the result. */
export function runInBatches(passes: PassManager, module: Operation, options: BatchOptions): void {
  const ops = runEachBatch(passes, module, options);
  if (ops) {
    const body = module.regions[0].entry;
    while (body.first) body.first.remove();
    for (const op of ops) body.insert(op);
  } else {
    passes.run(module, options);
    verify(module);
  }
}
