import assert from "node:assert/strict";
import { test } from "node:test";

// Runs the same tests on the oldest libLLVM that we support, which comes with llvm-bindings' own dependencies.
process.env.MEMREF_LLVM_LIBRARY = "libLLVM-14.so";
const { llvmVersion } = await import("../../../src/llvm/library.ts");

test("MEMREF_LLVM_LIBRARY picks the library", () => assert.equal(llvmVersion(), 14));

await import("./addon.test.ts");
await import("./jit.test.ts");
