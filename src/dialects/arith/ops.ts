export * from "./cast-ops.ts";
export * from "./comparison-ops.ts";
export * from "./constants.ts";
export * from "./float-ops.ts";
export * from "./integer-ops.ts";
