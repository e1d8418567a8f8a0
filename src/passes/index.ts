import { checkedPasses } from "./checked/registered.ts";
import { expandPasses } from "./expand/registered.ts";
import type { AnyPassDefinition } from "./framework/pass.ts";
import { optimizePasses } from "./optimize/registered.ts";
import { simplifyPasses } from "./simplify/registered.ts";
import { tensorPasses } from "./tensors/registered.ts";
import { toLLVMPasses } from "./to-llvm/registered.ts";

/** The passes of this layer. */
export const builtInPasses: readonly AnyPassDefinition[] = [
  ...simplifyPasses,
  ...expandPasses,
  ...tensorPasses,
  ...checkedPasses,
  ...optimizePasses,
  ...toLLVMPasses,
];
