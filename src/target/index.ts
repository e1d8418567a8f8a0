export * from "./data-layout.ts";
export * from "./target.ts";
