import type { Block } from "./block.ts";
import type { DictionaryAttr } from "./builtin/attributes.ts";
import type { Context } from "./context.ts";
import type { Verdict } from "./declare/declaration.ts";
import type { AttributeSite } from "./declare/dialect.ts";
import { BranchLike } from "./declare/interfaces.ts";
import { checkInvariants, checkPlacement, checkTypeHooks } from "./declare/invariants.ts";
import { Trait } from "./declare/traits.ts";
import { CompileError, count, type Diagnostic, errorAt, noteAt, opError } from "./diagnostics.ts";
import { Dominance } from "./dominance.ts";
import { UNKNOWN_LOCATION } from "./location.ts";
import type { Operation } from "./operation.ts";
import type { Region } from "./region.ts";
import { type OpSignature, Proven } from "./signatures.ts";
import { SymbolTables, symbolNameOf, visibilityOf } from "./symbols.ts";
import { symbolName } from "./text/strings.ts";
import type { Type } from "./type.ts";
import { BlockArgument, haveTypes, typesOf, type Use, type Value } from "./value.ts";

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
  for (let i = 0; i < actual.length; i++)
    if (actual[i] !== expected[i]) return `${verb} ${actual[i]} as ${noun} #${i}, but ${other} ${expected[i]}`;
  return undefined;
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

function checkSuccessors(op: Operation): Verdict {
  if (op.next) return "has successors, so it must end its block";
  const branch = BranchLike.of(op);
  for (let index = 0; index < op.successorUses.length; index++) {
    const block = op.successorUses[index].value;
    if (block.region !== op.parentRegion) return "branches to a block of another region";
    const passed = branch?.operandsFor(index);
    const types = passed && typesOf(passed);
    if (types && !haveTypes(block.arguments, types))
      return checkTypesMatch("passes", "value", types, `successor #${index} takes`, typesOf(block.arguments));
  }
  return undefined;
}

const VISIBILITIES = ["public", "private", "nested"];

function checkSymbol(op: Operation): Verdict {
  if (symbolNameOf(op) === undefined) return undefined;
  const visibility = visibilityOf(op);
  if (!VISIBILITIES.includes(visibility)) return `must be public, private or nested, not "${visibility}"`;
  const parent = op.parentOp;
  return parent?.info.isRegistered && !parent.hasTrait(Trait.SymbolTable)
    ? `defines a symbol, which '${parent.name}' cannot hold`
    : undefined;
}

/** Whether there is nothing to check in an op besides its signature and its operands' availability. */
function isSelfContained({ info, attributes, regions, successorUses }: Operation): boolean {
  const { parents, verify, verifySymbolUses } = info.hooks;
  const hasTies = info.traits & (Trait.Symbol | Trait.IsolatedFromAbove | Trait.Terminator);
  if (hasTies || parents || verify || verifySymbolUses || regions.length + successorUses.length > 0) return false;
  return attributes.isEmpty || attributes.entries.every(([name]) => !name.includes("."));
}

/** What holds for every op with the signature of `op`, which meets its declared rules. */
function provenBy(op: Operation, signature: OpSignature): Proven {
  const { declaration, dialect } = op.info;
  if (declaration.inferResults || declaration.verifySignature) {
    const isShared = dialect?.worksBySignature && op.context.signatures.isShared && op.regions.length === 0;
    if (!isShared || checkTypeHooks(signature.standIn())) return Proven.DeclaredRules;
  }
  return isSelfContained(op) ? Proven.Everything : Proven.TypeHooks;
}

function checkDeclaration(op: Operation, signature: OpSignature): Verdict {
  const verdict = signature.proven ? checkPlacement(op) : checkInvariants(op);
  if (verdict) return verdict;
  signature.proven ||= provenBy(op, signature);
  return signature.proven < Proven.TypeHooks ? checkTypeHooks(op) : undefined;
}

function checkOp(op: Operation, signature: OpSignature, context: Context): Verdict {
  const { info } = op;
  const verdict =
    (op.attributes === context.emptyDictionary ? undefined : checkDialectAttributes(op.attributes, { on: "op", op })) ??
    (info.isRegistered ? checkDeclaration(op, signature) : undefined) ??
    (op.next && op.hasTrait(Trait.Terminator) ? "must end its block" : undefined) ??
    (op.hasTrait(Trait.Symbol) ? checkSymbol(op) : undefined) ??
    info.hooks.verify?.(info.view(op));
  return verdict ?? (op.successorUses.length > 0 ? checkSuccessors(op) : undefined);
}

function checkTerminator(block: Block, region: Region, parent: Operation): Verdict {
  const expected = parent.info.hooks.implicitTerminator;
  if (block.last?.hasTrait(Trait.Terminator) && (!expected || block.last.info === expected)) return undefined;
  if (region.hasOneBlock && (parent.hasTrait(Trait.NoTerminator) || !parent.info.isRegistered)) return undefined;
  if (!block.last) return "has an empty block; a block needs at least a terminator";
  if (expected && block.last.info !== expected && block.last.successorUses.length === 0)
    return `needs its regions to end in '${expected.name}', not '${block.last.name}'`;
  return block.terminator ? undefined : opError(block.last, "ends its block, but is not a terminator");
}

function definitionNote(value: Value): Diagnostic {
  return noteAt(
    value instanceof BlockArgument ? value.loc : (value.definingOp?.loc ?? UNKNOWN_LOCATION),
    "the value is defined here",
  );
}

function definedTwice(symbol: Operation, table: Operation, symbols: SymbolTables): Diagnostic {
  const name = symbolNameOf(symbol) ?? "";
  const note = noteAt((symbols.lookup(table, name) ?? table).loc, "the first definition is here");
  return errorAt(symbol.loc, `${symbolName(name)} is defined twice`, note);
}

/** Nearly every value is defined further up in its user's block, which must be numbered, or in the region's entry block. */
function isPlainlyAvailable({ owner, value }: Use, block: Block, region: Region): boolean {
  const { definingOp } = value;
  const home = definingOp ? definingOp.block : value.block;
  return home === block ? !definingOp || definingOp.order < owner.order : home === region.first;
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
    if (verdict) this.faults.push(typeof verdict === "string" ? opError(op, verdict) : verdict);
    return !verdict;
  }

  verify(op: Operation, signature = this.context.signatures.of(op)): boolean {
    if (!this.passes(op, checkOp(op, signature, this.context))) return false;
    if (op.info.hooks.verifySymbolUses) this.symbolUsers.push(op);
    return op.regions.length === 0 || this.verifyInside(op);
  }

  private verifyInside(op: Operation): boolean {
    const outerUsers = this.symbolUsers;
    const isTable = op.hasTrait(Trait.SymbolTable);
    if (isTable) this.symbolUsers = [];
    const isValid =
      this.verifyRegions(op) &&
      this.passes(op, op.info.hooks.verifyRegions?.(op.info.view(op))) &&
      (!isTable || this.verifySymbols(op));
    this.symbolUsers = outerUsers;
    return isValid;
  }

  private verifyRegions(op: Operation): boolean {
    for (let i = 0; i < op.regions.length; i++) if (!this.verifyRegion(op.regions[i], op)) return false;
    return true;
  }

  private verifyRegion(region: Region, parent: Operation): boolean {
    if (region.first?.firstUse) return this.passes(parent, "has a branch to the entry block of a region");
    const { signatures } = this.context;
    let isValid = true;
    for (let block = region.first; block; block = block.next) {
      block.ensureOrdered();
      for (let op = block.first; op; op = op.next) {
        const signature = signatures.of(op);
        if (signature.proven !== Proven.Everything) {
          if (op.hasTrait(Trait.IsolatedFromAbove))
            isValid = new Verifier(op, this.faults, this.symbolUsers).verify(op, signature) && isValid;
          else if (!this.verify(op, signature)) return false;
        }
        for (let use = op.firstOperand; use; use = use.nextOperand)
          if (!isPlainlyAvailable(use, block, region) && !this.passes(op, this.checkOperand(use, block))) return false;
      }
      if (!this.passes(parent, checkTerminator(block, region, parent))) return false;
    }
    return isValid;
  }

  private checkOperand({ owner: op, index, value }: Use, block: Block): Verdict {
    const { root, dominance } = this;
    const home = value.block;
    if (home && home.region !== block.region && root.hasTrait(Trait.IsolatedFromAbove) && !root.contains(home.parentOp))
      return opError(op, `uses a value from outside the '${root.name}' around it`, definitionNote(value));
    return dominance.isAvailable(value, op) || !dominance.isReachable(block)
      ? undefined
      : opError(op, `uses operand #${index} where its definition does not dominate it`, definitionNote(value));
  }

  private verifySymbols(table: Operation): boolean {
    const symbols = new SymbolTables();
    const repeated = symbols.around(table)?.firstRepeated;
    if (repeated) return this.passes(repeated, definedTwice(repeated, table, symbols));
    return this.symbolUsers.every((op) => this.passes(op, op.info.hooks.verifySymbolUses?.(op.info.view(op), symbols)));
  }
}

/** Checks `op` and everything inside it, and throws a `CompileError` if anything is wrong. */
export function verify(op: Operation): void {
  const faults: Diagnostic[] = [];
  if (!new Verifier(op, faults, []).verify(op)) throw new CompileError(...faults.slice(0, MOST_FAULTS));
}

/** More errors than this help nobody. */
const MOST_FAULTS = 100;
