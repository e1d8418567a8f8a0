import * as memref from "../../../dialects/memref/index.ts";
import {
  type Attribute,
  type Builder,
  InsertionPoint,
  MemRefType,
  type Operation,
  SymbolTables,
  type TensorType,
  type Value,
} from "../../../ir/index.ts";

/** The globals that hold tensor constants: one for each value in each module. They share the attribute, and so its bytes. */
export class ConstantGlobals {
  private readonly symbols = new SymbolTables();
  private readonly names = new Map<Operation, Map<Attribute, string>>();

  /** Builds the buffer of a constant. */
  bufferOf(b: Builder, { shape, elementType }: TensorType, value: Attribute, alignment: number | undefined): Value {
    const user = b.block.parentOp;
    const table = user && this.symbols.around(user);
    if (!table) throw new Error("a constant needs a module around it");
    const type = MemRefType.get(shape, elementType);
    const names = this.names.get(table.op) ?? new Map<Attribute, string>();
    const name =
      names.get(value) ?? table.freshName(`__constant_${[...shape, elementType].join("x").replace(/\W/g, "_")}`);
    if (!names.has(value)) {
      const parts = {
        sym_name: name,
        sym_visibility: "private",
        type,
        initial_value: value,
        constant: true,
        alignment,
      };
      table.add(b.at(InsertionPoint.atStart(table.op.regions[0].entry), () => b.create(memref.GlobalOp, parts)).op);
      this.names.set(table.op, names.set(value, name));
    }
    return b.value(memref.GetGlobalOp, { name, result: type });
  }
}
