import * as affine from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as func from "../../../dialects/func/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  Builder,
  count,
  InsertionPoint,
  MemRefType,
  type Operation,
  type OpInfo,
  SKIP,
  SymbolTables,
  symbolName,
  type ViewOf,
} from "../../../ir/index.ts";
import { booleanOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { BumpAllocator, bufferBytes, elementBytes } from "./allocator.ts";
import { EscapeAnalysis, type Interval, Timeline } from "./lifetimes.ts";

/** What `malloc` gives, and so what a program may count on without asking. */
const LEAST_ALIGNMENT = 16n;

/** The ops whose regions run one at a time. In any other, such as a parallel loop, each run needs a buffer of its own. */
const SEQUENTIAL: ReadonlySet<OpInfo> = new Set<OpInfo>([
  scf.ForOp,
  scf.IfOp,
  scf.WhileOp,
  scf.IndexSwitchOp,
  scf.ExecuteRegionOp,
  affine.AffineForOp,
  affine.AffineIfOp,
  memref.AllocaScopeOp,
]);

interface Tenant {
  readonly allocation: ViewOf<typeof memref.AllocOp>;
  readonly deallocations: readonly Operation[];
  readonly size: bigint;
  readonly alignment: bigint;
  readonly lifetime: Interval;
}

const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);

function tenantsOf(owner: ViewOf<typeof func.FuncOp>, escapes: EscapeAnalysis): Tenant[] {
  const timeline = new Timeline(owner.op);
  const tenants: Tenant[] = [];
  owner.body.walk((op) => {
    const allocation = memref.AllocOp.match(op);
    if (!allocation) return SEQUENTIAL.has(op.info) ? undefined : SKIP;
    const { type } = allocation.memref;
    const size = type.layout || type.memorySpace ? undefined : bufferBytes(type);
    const users = size === undefined ? undefined : escapes.usersOf(allocation.memref);
    if (size === undefined || !users) return undefined;
    const element = elementBytes(type.elementType) ?? 1n;
    const alignment = [LEAST_ALIGNMENT, element & -element, BigInt(allocation.alignment ?? 1)].reduce(larger);
    const isFree = (user: Operation): boolean => user.info === memref.DeallocOp;
    const lifetime = timeline.lifetime(
      op,
      users.filter((user) => !isFree(user)),
    );
    return tenants.push({ allocation, deallocations: users.filter(isFree), size, alignment, lifetime });
  });
  return tenants;
}

/** Gives each buffer, largest first, the lowest offset at which it meets none that is in use at the same time. */
function assignOffsets(tenants: readonly Tenant[]): { tenant: Tenant; offset: bigint }[] {
  const byOffset: { tenant: Tenant; offset: bigint }[] = [];
  for (const tenant of tenants.toSorted((a, b) => Number(b.size - a.size))) {
    const { size, alignment, lifetime } = tenant;
    let free = 0n;
    for (const { tenant: other, offset } of byOffset) {
      if (other.lifetime.last < lifetime.first || lifetime.last < other.lifetime.first) continue;
      if (new BumpAllocator(free, offset).allocate(size, alignment) !== undefined) break;
      free = larger(free, offset + other.size);
    }
    const offset = new BumpAllocator(free).allocate(size, alignment) ?? free;
    byOffset.splice(byOffset.findLastIndex((placed) => placed.offset <= offset) + 1, 0, { tenant, offset });
  }
  return byOffset;
}

/** Packs the buffers of one function into an arena, and says what that came to. */
function planFunction(owner: ViewOf<typeof func.FuncOp>, escapes: EscapeAnalysis): string | undefined {
  const tenants = tenantsOf(owner, escapes);
  const placements = assignOffsets(tenants);
  const size = placements.reduce((end, { tenant, offset }) => larger(end, offset + tenant.size), 0n);
  if (tenants.length < 2 || size > Number.MAX_SAFE_INTEGER) return undefined;

  const { context, loc } = owner.op;
  const alignment = Number(tenants.map((tenant) => tenant.alignment).reduce(larger));
  const entry = new Builder(context, InsertionPoint.atStart(owner.body.entry), loc);
  const arena = entry.value(memref.AllocOp, { memref: MemRefType.get([Number(size)], context.i8), alignment });
  for (const { tenant, offset } of placements) {
    const { op, memref: buffer } = tenant.allocation;
    const b = Builder.before(op);
    buffer.replaceAllUsesWith(
      b.value(memref.ViewOp, { source: arena, byte_shift: arith.constantIndex(b, offset), result: buffer.type }),
    );
    for (const gone of [...tenant.deallocations, op]) gone.erase();
  }
  for (const { last } of owner.body.blocks) {
    if (last?.info === func.ReturnOp) Builder.before(last).create(memref.DeallocOp, { memref: arena });
  }
  const before = tenants.reduce((total, tenant) => total + tenant.size, 0n);
  return `${symbolName(owner.sym_name)}: ${count(tenants.length, "buffer")} of ${before} bytes in all now share an arena of ${size} bytes`;
}

export const planMemory = definePass("plan-memory", {
  summary:
    "Packs each function's statically sized allocations that do not escape into one arena, where those that are never in use together share addresses.",
  options: { report: booleanOption("Remark on the bytes before and after, for each function.", true) },
  anchor: "builtin.module",
  run(module, { report }) {
    const escapes = new EscapeAnalysis(new SymbolTables());
    module.walk((op) => {
      const owner = func.FuncOp.match(op);
      const message = owner && planFunction(owner, escapes);
      if (message && report) op.context.report({ severity: "remark", location: op.loc, message, notes: [] });
    });
  },
});
