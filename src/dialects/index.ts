import type { Dialect } from "../ir/index.ts";
import * as affine from "./affine/index.ts";
import * as arith from "./arith/index.ts";
import * as bufferization from "./bufferization/index.ts";
import * as cf from "./cf/index.ts";
import * as checked from "./checked/index.ts";
import * as dlti from "./dlti/index.ts";
import * as func from "./func/index.ts";
import * as index from "./index-ops/index.ts";
import * as linalg from "./linalg/index.ts";
import * as llvm from "./llvm/index.ts";
import * as math from "./math/index.ts";
import * as memref from "./memref/index.ts";
import * as scf from "./scf/index.ts";
import * as tensor from "./tensor/index.ts";
import * as ub from "./ub/index.ts";
import * as vector from "./vector/index.ts";

/** The dialects of this layer. */
export const builtInDialects: readonly Dialect[] = [
  ub.dialect,
  arith.dialect,
  math.dialect,
  index.dialect,
  cf.dialect,
  func.dialect,
  llvm.dialect,
  memref.dialect,
  tensor.dialect,
  bufferization.dialect,
  scf.dialect,
  affine.dialect,
  vector.dialect,
  linalg.dialect,
  checked.dialect,
  dlti.dialect,
];
