import type { Block } from "./block.ts";
import type { DictionaryAttr } from "./builtin/attributes.ts";
import { isTensorType } from "./builtin/shaped-types.ts";
import { TENSOR_FAULT } from "./builtin/well-formed.ts";
import type { Context } from "./context.ts";
import type { Verdict } from "./declare/declaration.ts";
import type { AttributeSite } from "./declare/dialect.ts";
import { BranchLike } from "./declare/interfaces.ts";
import { checkInvariants } from "./declare/invariants.ts";
import { Trait } from "./declare/traits.ts";
import type { ValidSignatures } from "./declare/valid-signatures.ts";
import { CompileError, count, type Diagnostic, errorAt, noteAt, opError } from "./diagnostics.ts";
import { Dominance } from "./dominance.ts";
import { UNKNOWN_LOCATION } from "./location.ts";
import type { Operation } from "./operation.ts";
import type { Region } from "./region.ts";
import { SymbolTables, symbolNameOf, visibilityOf } from "./symbols.ts";
import { symbolName } from "./text/strings.ts";
import type { Type } from "./type.ts";
import { BlockArgument, typesOf, type Value } from "./value.ts";

/** Compares two lists of types, for a message such as "passes 2 arguments, but @f takes 3". */
export function checkTypesMatch(
  verb: string,
  noun: string,
  actual: readonly Type[],
  other: string,
  expected: readonly Type[],
): Verdict {
  if (actual.length !== expected.length)
    return `${verb} ${count(actual.length, noun)}, but ${other} ${expected.length}`;
  const i = actual.findIndex((type, position) => type !== expected[position]);
  return i < 0 ? undefined : `${verb} ${actual[i]} as ${noun} #${i}, but ${other} ${expected[i]}`;
}

/** Lets each attribute's dialect, as named by its prefix, check it. */
export function checkDialectAttributes(attributes: DictionaryAttr, site: AttributeSite): Verdict {
  for (const entry of attributes.entries) {
    const verdict = entry[0].includes(".")
      ? attributes.context.dialect(entry[0])?.verifyAttribute?.(entry, site)
      : undefined;
    if (verdict) return verdict;
  }
  return undefined;
}

function haveSameTypes(a: readonly Value[], b: readonly Value[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i].type !== b[i].type) return false;
  return true;
}

function checkSuccessors(op: Operation): Verdict {
  if (op.next) return "has successors, so it must end its block";
  const branch = BranchLike.of(op);
  for (const { index, value: block } of op.successorUses) {
    if (block.region !== op.parentRegion) return "branches to a block of another region";
    const passed = branch?.operandsFor(index);
    if (passed && !haveSameTypes(passed, block.arguments))
      return checkTypesMatch("passes", "value", typesOf(passed), `successor #${index} takes`, typesOf(block.arguments));
  }
  return undefined;
}

function checkSymbol(op: Operation): Verdict {
  if (symbolNameOf(op) === undefined) return undefined;
  const visibility = visibilityOf(op);
  if (!["public", "private", "nested"].includes(visibility))
    return `must be public, private or nested, not "${visibility}"`;
  const parent = op.parentOp;
  return parent?.info.isRegistered && !parent.hasTrait(Trait.SymbolTable)
    ? `defines a symbol, which '${parent.name}' cannot hold`
    : undefined;
}

/** Where the declared rules see nothing but an op's signature, ops that share one are checked once between them. */
function checkDeclaredRules(op: Operation, valid: ValidSignatures): Verdict {
  if (op.regions.length > 0 || op.info.hooks.parents) return checkInvariants(op);
  if (valid.has(op)) return undefined;
  const verdict = checkInvariants(op);
  if (!verdict) valid.add(op);
  return verdict;
}

function checkOp(op: Operation, context: Context): Verdict {
  const { info } = op;
  const verdict =
    (op.attributes === context.emptyDictionary ? undefined : checkDialectAttributes(op.attributes, { on: "op", op })) ??
    (info.isRegistered ? checkDeclaredRules(op, context.validSignatures) : undefined) ??
    (op.next && op.hasTrait(Trait.Terminator) ? "must end its block" : undefined) ??
    (op.hasTrait(Trait.Symbol) ? checkSymbol(op) : undefined) ??
    info.hooks.verify?.(info.view(op));
  return verdict ?? (op.successorUses.length > 0 ? checkSuccessors(op) : undefined);
}

function checkTerminator(block: Block, region: Region, parent: Operation): Verdict {
  if (region.hasOneBlock && (parent.hasTrait(Trait.NoTerminator) || !parent.info.isRegistered)) return undefined;
  if (!block.last) return "has an empty block; a block needs at least a terminator";
  const expected = parent.info.declaration.implicitTerminator;
  if (expected && block.last.info !== expected && block.last.successorUses.length === 0)
    return `needs its regions to end in '${expected.name}', not '${block.last.name}'`;
  return block.terminator ? undefined : opError(block.last, "ends its block, but is not a terminator");
}

/** Few ops verify on tensors, so a tensor is the likeliest cause of a fault in an op that has one. */
function withWayOut({ operands, results }: Operation, fault: string): string {
  return typesOf([...operands, ...results]).some(isTensorType) ? `${fault}: ${TENSOR_FAULT}` : fault;
}

function definitionNote(value: Value): Diagnostic {
  return noteAt(
    value instanceof BlockArgument ? value.loc : (value.definingOp?.loc ?? UNKNOWN_LOCATION),
    "the value is defined here",
  );
}

/** Verifies an op that is isolated from above, with all inside it. Each such op reports its first fault. */
class Verifier {
  private readonly dominance = new Dominance();
  private readonly context: Context;

  constructor(
    private readonly root: Operation,
    private readonly faults: Diagnostic[],
    /** The ops that name symbols, waiting for the rest of their table. */
    private symbolUsers: Operation[],
  ) {
    this.context = root.context;
  }

  private passes(op: Operation, verdict: Verdict): boolean {
    if (verdict) this.faults.push(typeof verdict === "string" ? opError(op, withWayOut(op, verdict)) : verdict);
    return !verdict;
  }

  verify(op: Operation): boolean {
    if (!this.passes(op, checkOp(op, this.context))) return false;
    if (op.info.hooks.verifySymbolUses) this.symbolUsers.push(op);
    return op.regions.length === 0 || this.verifyInside(op);
  }

  private verifyInside(op: Operation): boolean {
    const outerUsers = this.symbolUsers;
    const isTable = op.hasTrait(Trait.SymbolTable);
    if (isTable) this.symbolUsers = [];
    const isValid =
      op.regions.every((region) => this.verifyRegion(region, op)) &&
      this.passes(op, op.info.declaration.verifyRegions?.(op.info.view(op))) &&
      (!isTable || this.verifySymbols(op));
    this.symbolUsers = outerUsers;
    return isValid;
  }

  private verifyRegion(region: Region, parent: Operation): boolean {
    if (region.first?.firstUse) return this.passes(parent, "has a branch to the entry block of a region");
    let isValid = true;
    for (let block = region.first; block; block = block.next) {
      const isReachable = this.dominance.isReachable(block);
      for (let op = block.first; op; op = op.next) {
        if (op.hasTrait(Trait.IsolatedFromAbove))
          isValid = new Verifier(op, this.faults, this.symbolUsers).verify(op) && isValid;
        else if (!this.verify(op)) return false;
        if (!this.passes(op, this.checkOperands(op, block, isReachable))) return false;
      }
      if (!this.passes(parent, checkTerminator(block, region, parent))) return false;
    }
    return isValid;
  }

  private checkOperands(op: Operation, block: Block, isReachable: boolean): Verdict {
    const { operandUses } = op;
    for (let index = 0; index < operandUses.length; index++) {
      const { value } = operandUses[index];
      const home = value.block;
      // Nearly every value is defined further up in the same block, or in the entry block of the same region.
      if (home === block ? (value.definingOp?.isBefore(op) ?? true) : home === block.region?.first) continue;
      if (home !== block && this.root.hasTrait(Trait.IsolatedFromAbove) && home && !this.root.contains(home.parentOp)) {
        return opError(op, `uses a value from outside the '${this.root.name}' around it`, definitionNote(value));
      }
      if (isReachable && !this.dominance.isAvailable(value, op)) {
        return opError(op, `uses operand #${index} where its definition does not dominate it`, definitionNote(value));
      }
    }
    return undefined;
  }

  private verifySymbols(table: Operation): boolean {
    const symbols = new SymbolTables();
    const checkUnique = (op: Operation): Verdict => {
      const name = symbolNameOf(op);
      const first = name === undefined ? op : symbols.lookup(table, name);
      if (name === undefined || !first || first === op) return undefined;
      return errorAt(op.loc, `${symbolName(name)} is defined twice`, noteAt(first.loc, "the first definition is here"));
    };
    return (
      (table.regions[0].first?.ops ?? []).every((op) => this.passes(op, checkUnique(op))) &&
      this.symbolUsers.every((op) => this.passes(op, op.info.hooks.verifySymbolUses?.(op.info.view(op), symbols)))
    );
  }
}

/** Checks `op` and everything inside it, and throws a `CompileError` if anything is wrong. */
export function verify(op: Operation): void {
  const faults: Diagnostic[] = [];
  if (!new Verifier(op, faults, []).verify(op)) throw new CompileError(...faults.slice(0, MOST_FAULTS));
}

/** More errors than this help nobody. */
const MOST_FAULTS = 100;
