// The matrix products whose indexing maps the user may choose.
import { type AffineMap, count, defineOp, optional, type Verdict } from "../../ir/index.ts";
import { indexingMapsAttr, TypeFnAttr } from "./attributes.ts";
import { multiplyAccumulate } from "./bodies.ts";
import { parseIndexingMaps, printIndexingMaps } from "./common.ts";
import { type NamedDefinition, namedDeclaration } from "./named.ts";
import { checkOperandCounts, parseNamed, printNamed } from "./named-syntax.ts";
import { iteratorsFor, Structured } from "./structured.ts";
import { Subscripts } from "./subscripts.ts";

function checkProjections(maps: readonly AffineMap[]): Verdict {
  if (maps.length !== 3) return `needs 3 indexing maps, but has ${maps.length}`;
  const odd = maps.find((map) => !map.projectedDims);
  return odd && `needs indexing maps that only pick and reorder loops, but has ${odd}`;
}

const PRODUCT = { inputCount: 2, body: multiplyAccumulate, takesCast: true };

export const ContractOp = defineOp("linalg.contract", {
  summary: "Adds to its output the products of two inputs, summed over the loops that the output does not mention.",
  ...namedDeclaration("linalg.contract", PRODUCT),
  properties: { indexing_maps: indexingMapsAttr, cast: optional(TypeFnAttr) },
  verify(contract) {
    const maps = contract.indexing_maps;
    const fault = checkOperandCounts(contract, 2) ?? checkProjections(maps);
    if (fault) return fault;
    const summed = iteratorsFor(maps[2]).flatMap((iterator, loop) => (iterator === "reduction" ? [loop] : []));
    const stray = summed.find((loop) => maps.slice(0, 2).some((map) => !map.projectedDims?.includes(loop)));
    if (stray !== undefined) return `needs loop d${stray} to subscript the output, or else both inputs`;
    return summed.length > 0 ? undefined : "needs at least one loop to sum over";
  },
  parse: (parser) => ({
    indexing_maps: parseIndexingMaps(parser) ?? parser.fail("expected 'indexing_maps'"),
    ...parseNamed(parser, PRODUCT),
  }),
  print(contract, printer) {
    printIndexingMaps(printer, contract.op, contract.indexing_maps);
    printNamed(contract, printer, ["indexing_maps"]);
  },
});
Structured.implement(ContractOp, ({ inputs, outputs, indexing_maps: maps, region }) => ({
  inputs,
  outputs,
  maps,
  iterators: iteratorsFor(maps[2]),
  body: region.entry,
}));

const matmulProperties = { indexing_maps: optional(indexingMapsAttr), cast: optional(TypeFnAttr) };

/** A matrix product: `inputs`, `outputs`, `indexing_maps` and `cast`. */
export type MatmulDefinition = NamedDefinition<typeof matmulProperties>;

/** `choices` has the subscripts that each operand may have, the usual ones first; any will do for one that has a `*`. */
function defineMatmul(name: string, summary: string, loops: string, choices: readonly string[][]): MatmulDefinition {
  const usualMaps = (): AffineMap[] =>
    new Subscripts(`${choices[0][0]},${choices[1][0]}->${choices[2][0]};${loops}`).maps();
  const checkChoice = (map: AffineMap, i: number): Verdict => {
    if (map.dimCount !== loops.length) return `has ${count(loops.length, "loop")}, so it cannot have the map ${map}`;
    const written = map.projectedDims?.map((loop) => loops[loop]).join("") ?? "";
    if (choices[i].includes(written) || choices[i].includes("*")) return undefined;
    const allowed = choices[i].map((letters) => `(${[...letters].join(", ")})`).join(" or ");
    return `has the loops (${[...loops].join(", ")}), and needs the map of operand #${i} to give ${allowed}, but it is ${map}`;
  };
  const named = namedDeclaration(`linalg.${name}`, PRODUCT);
  const definition = defineOp(`linalg.${name}`, {
    summary,
    ...named,
    properties: matmulProperties,
    complete: (parts, context, loc) =>
      named.complete({ ...parts, indexing_maps: parts.indexing_maps ?? usualMaps() }, context, loc),
    verify(matmul) {
      const maps = matmul.indexing_maps ?? usualMaps();
      return checkOperandCounts(matmul, 2) ?? checkProjections(maps) ?? maps.map(checkChoice).find(Boolean);
    },
    parse: (parser) => ({
      indexing_maps: parseIndexingMaps(parser),
      ...parseNamed(parser, PRODUCT),
    }),
    print(matmul, printer) {
      if (matmul.indexing_maps) printIndexingMaps(printer, matmul.op, matmul.indexing_maps, usualMaps());
      printNamed(matmul, printer, ["indexing_maps"]);
    },
  });
  Structured.implement(definition, ({ inputs, outputs, indexing_maps, region }) => {
    const maps = indexing_maps ?? usualMaps();
    return { inputs, outputs, maps, iterators: iteratorsFor(maps[2]), body: region.entry };
  });
  return definition;
}

export const MatmulOp = defineMatmul("matmul", "Adds the product of two matrices to a third.", "mnk", [
  ["mk", "km", "k"],
  ["kn", "nk", "k"],
  ["mn", "*"],
]);

const BATCHED_INPUTS = [
  ["bmk", "bkm", "mk", "bk", "k"],
  ["bkn", "bnk", "kn", "bk", "k"],
];

export const BatchMatmulOp = defineMatmul(
  "batch_matmul",
  "Adds the product of each pair of matrices to a matrix of its own.",
  "bmnk",
  [...BATCHED_INPUTS, ["bmn"]],
);

export const BatchReduceMatmulOp = defineMatmul(
  "batch_reduce_matmul",
  "Adds the products of all pairs of matrices to one matrix.",
  "bmnk",
  [...BATCHED_INPUTS, ["mn"]],
);
