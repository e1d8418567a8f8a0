// Which functions call which.
import * as func from "../../dialects/func/index.ts";
import {
  ArrayAttr,
  type Attribute,
  CallLike,
  DictionaryAttr,
  type Operation,
  SymbolRefAttr,
  SymbolTables,
  type ViewOf,
  visibilityOf,
} from "../../ir/index.ts";

/** A `func.func`. */
export type Func = ViewOf<typeof func.FuncOp>;

function referencesIn(attribute: Attribute | undefined): SymbolRefAttr[] {
  if (attribute instanceof ArrayAttr) return attribute.elements.flatMap(referencesIn);
  if (attribute instanceof DictionaryAttr) return attribute.entries.flatMap(([, value]) => referencesIn(value));
  return attribute instanceof SymbolRefAttr ? [attribute] : [];
}

/** The symbols that `op` names in its properties and attributes. */
export function symbolsNamedBy(op: Operation): SymbolRefAttr[] {
  return [...op.properties, op.attributes].flatMap(referencesIn);
}

/** Whether code outside the module defines a function, or may call it. */
export function isVisible({ op, body }: Func): boolean {
  return body.isEmpty || visibilityOf(op) !== "private" || op.getAttribute(func.EMIT_C_INTERFACE) !== undefined;
}

class Node {
  readonly callsIn: Operation[] = [];
  readonly callsOf: Operation[] = [];
  readonly callees: Node[] = [];
  isAddressTaken = false;
  isRecursive = false;

  constructor(readonly function_: Func) {}
}

/** Tarjan's algorithm, with a stack of its own because a chain of calls has no limit. */
function componentsOf(nodes: readonly Node[]): Node[][] {
  const components: Node[][] = [];
  const open: Node[] = [];
  /** A node's place in `open`, or infinity once its component is whole. */
  const places = new Map<Node, number>();
  const enter = (node: Node): { node: Node; place: number; lowest: number; next: number } => {
    const place = open.push(node) - 1;
    places.set(node, place);
    return { node, place, lowest: place, next: 0 };
  };
  for (const root of nodes) {
    const path = places.has(root) ? [] : [enter(root)];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const callee = step.node.callees.at(step.next);
      if (callee && !places.has(callee)) path.push(enter(callee));
      else if (callee) {
        step.lowest = Math.min(step.lowest, places.get(callee) ?? Infinity);
        step.next++;
      } else {
        path.pop();
        places.set(step.node, step.lowest);
        if (step.lowest < step.place) continue;
        const component = open.splice(step.place);
        for (const node of component) {
          places.set(node, Infinity);
          node.isRecursive = component.length > 1 || node.callees.includes(node);
        }
        components.push(component);
      }
    }
  }
  return components;
}

/** The functions inside an op and the direct calls between them, as they stood when the graph was made. */
export class CallGraph {
  /** The groups of functions that call each other, each after all that it calls. Declarations are among them. */
  readonly components: readonly (readonly Func[])[];
  private readonly nodes = new Map<Operation | undefined, Node>();

  constructor(
    root: Operation,
    private readonly symbols: SymbolTables = new SymbolTables(),
  ) {
    const users: Operation[] = [];
    root.walk((op) => {
      if (op.info === func.FuncOp) this.nodes.set(op, new Node(func.FuncOp.view(op)));
      if (op.properties.length > 0 || op.attributes.entries.length > 0) users.push(op);
    });
    for (const op of users) {
      const callee = this.nodes.get(this.calleeOf(op)?.op);
      if (callee) {
        const caller = this.nodes.get(op.findAncestor(({ info }) => info === func.FuncOp));
        callee.callsOf.push(op);
        caller?.callsIn.push(op);
        caller?.callees.push(callee);
        continue;
      }
      for (const { path } of symbolsNamedBy(op)) {
        const named = this.nodes.get(symbols.lookup(op, path[0], ...path.slice(1)));
        if (named) named.isAddressTaken = true;
      }
    }
    this.components = componentsOf([...this.nodes.values()]).map((nodes) => nodes.map((node) => node.function_));
  }

  /** The function that `op` calls by name, if it is such a call. It may be newer than the graph. */
  calleeOf(op: Operation): Func | undefined {
    const callee = CallLike.of(op)?.callee;
    return typeof callee === "string" ? func.FuncOp.match(this.symbols.lookup(op, callee)) : undefined;
  }

  /** The calls that a function makes. */
  callsIn({ op }: Func): readonly Operation[] {
    return this.nodes.get(op)?.callsIn ?? [];
  }

  /** The calls that name a function. */
  callsOf({ op }: Func): readonly Operation[] {
    return this.nodes.get(op)?.callsOf ?? [];
  }

  /** Whether a function calls itself, directly or through others. */
  isRecursive({ op }: Func): boolean {
    return this.nodes.get(op)?.isRecursive ?? false;
  }

  /** Whether a function may be called otherwise than by `callsOf`: from outside, or through its address. */
  hasUnknownCallers(function_: Func): boolean {
    return isVisible(function_) || this.isAddressTaken(function_);
  }

  /** Whether an op other than a call names a function. */
  isAddressTaken({ op }: Func): boolean {
    return this.nodes.get(op)?.isAddressTaken ?? true;
  }
}
