import type { Dialect } from "../ir/index.ts";
import * as func from "./func/index.ts";
import * as scf from "./scf/index.ts";

/** Every dialect that comes with the package. */
export const standardDialects: readonly Dialect[] = [func.dialect, scf.dialect];
