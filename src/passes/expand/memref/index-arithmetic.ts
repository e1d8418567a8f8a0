export { IndexArithmetic } from "../arith/indices.ts";
