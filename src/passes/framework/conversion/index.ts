export * from "./driver.ts";
export * from "./rewriter.ts";
export * from "./target.ts";
export * from "./type-converter.ts";
