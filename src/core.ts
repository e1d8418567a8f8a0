// The part of the public API with nothing native in it, and nothing from Node.js: it also runs in a browser.
// Each file in src/api lists its names one by one, because every one of them is a promise to all later releases.
export * from "./api/declare.ts";
export * as affine from "./api/dialects/affine.ts";
export * as arith from "./api/dialects/arith.ts";
export * as bufferization from "./api/dialects/bufferization.ts";
export * as cf from "./api/dialects/cf.ts";
export * as func from "./api/dialects/func.ts";
export * as indexOps from "./api/dialects/index-ops.ts";
export * as linalg from "./api/dialects/linalg.ts";
export * as llvm from "./api/dialects/llvm.ts";
export * as math from "./api/dialects/math.ts";
export * as memref from "./api/dialects/memref.ts";
export * as scf from "./api/dialects/scf.ts";
export * as tensor from "./api/dialects/tensor.ts";
export * as ub from "./api/dialects/ub.ts";
export * as vector from "./api/dialects/vector.ts";
export * from "./api/ir.ts";
export * from "./api/lowering.ts";
export * from "./api/passes.ts";
export { standardDialects, standardPasses } from "./driver/standard.ts";
export * as spirv from "./extensions/spirv/exports.ts";
export * as tt from "./extensions/tt/exports.ts";
export * as ttir from "./extensions/ttir/exports.ts";
