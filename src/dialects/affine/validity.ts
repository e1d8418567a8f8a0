// Which values an affine op may use. A symbol is fixed throughout an affine scope, such as a function's body; a
// dimension may also depend on the counters of affine loops. Ops are known by name here, as their verifiers need this file.
import {
  constantInteger,
  DYNAMIC,
  isConstantOp,
  isEffectFree,
  isSpeculatable,
  MemRefType,
  type Operation,
  type Region,
  Trait,
  type Value,
} from "../../ir/index.ts";
import * as memref from "../memref/index.ts";
import { mergeMixed } from "../mixed-values.ts";
import type { AppliedMap } from "./applied-map.ts";

/** The region of the nearest affine scope around `op`. */
export function affineScopeOf(op: Operation | undefined): Region | undefined {
  let region = op?.parentRegion;
  while (region?.parentOp && !region.parentOp.hasTrait(Trait.AffineScope)) region = region.parentOp.parentRegion;
  return region?.parentOp && region;
}

/** Whether `value` counts the iterations of an `affine.for` or an `affine.parallel`. */
function isInductionVariable(value: Value): boolean {
  const loop = value.definingOp ? undefined : value.block?.parentOp?.name;
  return loop === "affine.parallel" || (loop === "affine.for" && value.index === 0);
}

function isAtTopOfScope(value: Value): boolean {
  return value.block?.parentOp?.hasTrait(Trait.AffineScope) ?? false;
}

/** The values that decide a size that `memref.dim` reads, if they can be told. */
function sizeSources({ source, index }: { source: Value; index: Value }): readonly Value[] | undefined {
  if (isAtTopOfScope(source)) return [];
  for (let cast = memref.CastOp.producerOf(source); cast; cast = memref.CastOp.producerOf(source)) source = cast.source;
  const op = source.definingOp;
  const sizes =
    memref.AllocOp.match(op)?.dynamicSizes ?? (memref.ViewOp.match(op) ?? memref.SubViewOp.match(op))?.sizes;
  if (!sizes || !source.is(MemRefType)) return undefined;
  const size = mergeMixed(source.type.shape, sizes)[Number(constantInteger(index) ?? DYNAMIC)];
  return typeof size === "number" ? [] : size && [size];
}

/** Every op of a long chain would search all of it. Nothing goes wrong in the lowering if such a value is not valid. */
const LONGEST_SEARCH = 64;

/** What a value must be computed from to be valid: nothing more, other valid values, or (absent) something it is not. */
type Needs = (value: Value) => readonly Value[] | undefined;

/** Whether `needs` accepts `start` and, in turn, every value that it asks for. Gives nothing if there are too many to tell. */
function holdsThroughout(start: Value, needs: Needs): boolean | undefined {
  const first = needs(start);
  if (!first?.length) return first !== undefined;
  const reached = new Set(first);
  for (const value of reached) {
    const more = needs(value);
    if (!more) return false;
    for (const next of more) reached.add(next);
    if (reached.size > LONGEST_SEARCH) return undefined;
  }
  return true;
}

function symbolNeeds(value: Value, scope: Region | undefined): readonly Value[] | undefined {
  if (value.type !== value.type.context.index) return undefined;
  if (scope && value.region?.contains(scope)) return [];
  const op = value.definingOp;
  if (!op) return undefined;
  if (isConstantOp(op)) return [];
  const dim = memref.DimOp.match(op);
  if (dim) return sizeSources(dim);
  // An affine quotient of symbols is a symbol, though its divisor may be zero.
  const isFunction = isSpeculatable(op) || op.name.startsWith("affine.");
  return op.regions.length === 0 && isEffectFree(op) && isFunction ? op.operands : undefined;
}

function ownScope(value: Value): Region | undefined {
  return isAtTopOfScope(value) ? value.region : affineScopeOf(value.definingOp);
}

function symbolVerdict(value: Value, scope: Region | undefined): boolean | undefined {
  return holdsThroughout(value, (part) => symbolNeeds(part, scope));
}

const KEEPS_DIMENSIONS = new Set(["affine.apply", "affine.linearize_index", "affine.delinearize_index"]);

function dimVerdict(value: Value, scope: Region | undefined): boolean | undefined {
  let isCertain = true;
  const verdict = holdsThroughout(value, (part) => {
    if (isInductionVariable(part) || (scope && part.region === scope && part.type === part.type.context.index))
      return [];
    const op = part.definingOp;
    if (op && KEEPS_DIMENSIONS.has(op.name)) return op.operands;
    const isSymbol = symbolVerdict(part, scope);
    isCertain &&= isSymbol !== undefined;
    return isSymbol === false ? undefined : [];
  });
  return verdict && !isCertain ? undefined : verdict;
}

/** Whether `value` is known to be a valid symbol in `scope`, by default the one in which it is defined. */
export function isValidSymbol(value: Value, scope: Region | undefined = ownScope(value)): boolean {
  return symbolVerdict(value, scope) === true;
}

/** Whether `value` is known to be a valid dimension in `scope`, by default the one in which it is defined. */
export function isValidDim(value: Value, scope: Region | undefined = ownScope(value)): boolean {
  return dimVerdict(value, scope) === true;
}

/** Whether `value` is known to be a valid dimension, and not to be a valid symbol. */
export function isOnlyValidDim(value: Value, scope: Region | undefined = ownScope(value)): boolean {
  return symbolVerdict(value, scope) === false && isValidDim(value, scope);
}

/** What is wrong, if one of the operands that `op` gives to a map may not be the dimension or symbol that it stands for. */
export function checkDimsAndSymbols(op: Operation, { map, operands }: AppliedMap): string | undefined {
  const scope = operands.length > 0 ? affineScopeOf(op) : undefined;
  const i = operands.findIndex((value, at) => (at < map.dimCount ? dimVerdict : symbolVerdict)(value, scope) === false);
  if (i < 0) return undefined;
  return i < map.dimCount
    ? `needs dimension #${i} to be a symbol, the counter of an affine loop, or an affine function of those`
    : `needs symbol #${i - map.dimCount} to be fixed throughout the function: defined at its top level, or computed from such values`;
}
