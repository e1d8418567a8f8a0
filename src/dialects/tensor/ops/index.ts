export * from "./assembly.ts";
export * from "./creation.ts";
export * from "./elements.ts";
export * from "./indexing.ts";
export * from "./reshapes.ts";
export * from "./slices.ts";
