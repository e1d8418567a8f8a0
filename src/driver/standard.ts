// What the tools and `compile` know without being told.
import { builtInDialects } from "../dialects/index.ts";
import * as spirv from "../extensions/spirv/index.ts";
import * as tt from "../extensions/tt/index.ts";
import * as ttir from "../extensions/ttir/index.ts";
import type { Dialect } from "../ir/index.ts";
import type { AnyPassDefinition } from "../passes/framework/pass.ts";
import { builtInPasses } from "../passes/index.ts";

/** Every dialect that comes with the package. */
export const standardDialects: readonly Dialect[] = [...builtInDialects, tt.dialect, ttir.dialect, spirv.dialect];

/** Every pass that comes with the package. */
export const standardPasses: readonly AnyPassDefinition[] = [...builtInPasses, ttir.ttirAllocate];
