import { type Dialect, defineDialect } from "../../api/declare.ts";
import { implementLLVMLowering } from "../../api/lowering.ts";
import { globalOperandsToArguments } from "./global-operands.ts";
import { GetGlobalOperandOp } from "./ops.ts";

export { ttirAllocate } from "./allocate.ts";
export { GetGlobalOperandOp };

/** The operands of a Tenstorrent kernel's launch. */
export const dialect: Dialect = defineDialect("ttir", { ops: [GetGlobalOperandOp], isPartial: true });

implementLLVMLowering(dialect, { expand: globalOperandsToArguments });
