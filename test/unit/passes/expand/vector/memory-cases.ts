// What each op on memrefs means, element by element.
import { at, type Program, positions, range, size, vectorType } from "./program.ts";

/** A view into the middle of a buffer. Printing the whole buffer shows any write that strays. */
function buffer(g: Program, shape: number[], lastStride = g.pick([1, 1, 2, -1])) {
  const strides = shape.map((_, dim) => lastStride * size(shape.slice(dim + 1).map((extent) => extent + 1)));
  const span = 2 * size(shape.map((extent) => extent + 1)) + 4;
  const offset = lastStride < 0 ? span - 3 : 2;
  const { name: contents, type: flatType, data } = g.vector([span], 10, 99);
  const whole = g.value(`memref.alloca() : memref<${span}xi32>`);
  const origin = `${whole}[${g.index(0)}] : memref<${span}xi32>, ${flatType}`;
  g.lines.push(`vector.store ${contents}, ${origin}`);
  const hide = (extent: number) => (g.int(0, 2) === 0 ? g.index(extent) : extent);
  const [sizes, steps] = [shape.map(hide), strides.map((stride) => (stride === 1 ? 1 : hide(stride)))];
  const spell = (entry: string | number) => (typeof entry === "string" ? "?" : entry);
  const type = `memref<${[...sizes.map(spell), "i32"].join("x")}, strided<[${steps.map(spell)}], offset: ${offset}>>`;
  const name = g.value(
    `memref.reinterpret_cast ${whole} to offset: [${offset}], sizes: [${sizes}], strides: [${steps}] : memref<${span}xi32> to ${type}`,
  );
  return {
    type,
    data,
    address: (start: number[]) => `${name}[${start.map((i) => g.index(i))}]`,
    cell: (p: number[]) => p.reduce((sum, i, dim) => sum + i * strides[dim], offset),
    check: () => g.check(g.value(`vector.load ${origin}`), flatType, [span], ([i]) => data[i]),
  };
}

function transfer(g: Program, mayBroadcast: boolean, isLarge: boolean) {
  const extents = isLarge ? [8, 9, 2] : g.shape(0);
  const memory = buffer(g, extents);
  const start = extents.map((extent) => g.int(0, isLarge ? 1 : extent - 1));
  const along = g.shuffled(range(extents.length)).slice(isLarge ? 0 : g.int(0, 1));
  const dims = g.shuffled([...along, ...range(mayBroadcast ? g.int(0, 1) : 0).map(() => -1)]);
  const shape = dims.map((dim) => (isLarge && dim >= 0 ? [9, 8, 2][dim] : g.int(1, 4)));
  const inBounds = dims.map((dim, i) => (dim < 0 || start[dim] + shape[i] <= extents[dim]) && g.int(0, 1) > 0);
  const map = `affine_map<(${extents.map((_, dim) => `d${dim}`)}) -> (${dims.map((dim) => (dim < 0 ? 0 : `d${dim}`))})>`;
  const maskDims = along.toSorted().map((dim) => dims.indexOf(dim));
  const masks = range(g.int(0, 2)).map(() => g.mask(maskDims.length > 0 ? maskDims.map((dim) => shape[dim]) : [1]));
  const [own, outer] = g.shuffled([masks.at(0), masks.at(1)]);
  return {
    memory,
    shape,
    address: memory.address(start),
    options: `${own ? `, ${own.name}` : ""} {permutation_map = ${map}, in_bounds = [${inBounds}]}`,
    masked: (op: string, arrow = "") => (outer ? `vector.mask ${outer.name} { ${op} } : ${outer.type} ${arrow}` : op),
    /** Where an element of the vector lies, unless it is masked off or out of bounds. */
    cell(p: number[]) {
      const q = start.map((i, dim) => i + (p[dims.indexOf(dim)] ?? 0));
      const isOn = masks.every((mask) =>
        at(
          mask,
          maskDims.map((dim) => p[dim]),
        ),
      );
      return isOn && q.every((i, dim) => i < extents[dim]) ? memory.cell(q) : undefined;
    },
  };
}

function transferRead(g: Program, isLarge = false) {
  const { memory, shape, address, options, masked, cell } = transfer(g, true, isLarge);
  const [padding, type] = [g.vectorOrScalar([]), vectorType(shape)];
  const read = masked(
    `vector.transfer_read ${address}, ${padding.name}${options} : ${memory.type}, ${type}`,
    `-> ${type}`,
  );
  g.check(g.value(read), type, shape, (p) => memory.data[cell(p) ?? -1] ?? padding.data[0]);
}

function transferWrite(g: Program, isLarge = false) {
  const { memory, shape, address, options, masked, cell } = transfer(g, false, isLarge);
  const v = g.vector(shape);
  g.lines.push(masked(`vector.transfer_write ${v.name}, ${address}${options} : ${v.type}, ${memory.type}`));
  for (const p of positions(shape)) {
    const target = cell(p);
    if (target !== undefined) memory.data[target] = at(v, p);
  }
  memory.check();
}

/** A vector, and a buffer that has room for it at `start`. */
function block(g: Program, minRank: number, lastStride?: number) {
  const v = g.vector(g.shape(minRank, 2));
  const start = range(v.shape.length + g.int(0, 1)).map(() => g.int(0, 1));
  const added = start.length - v.shape.length;
  const memory = buffer(
    g,
    start.map((i, dim) => i + (v.shape[dim - added] ?? 1)),
    lastStride,
  );
  return {
    v,
    memory,
    address: memory.address(start),
    cell: (p: number[]) => memory.cell(start.map((i, dim) => i + (p[dim - added] ?? 0))),
  };
}

/** Checks a masked read and the matching write. `cell` says where an element lies. */
function checkMaskedPair(
  g: Program,
  [read, write]: string[],
  { v, memory, address, cell }: ReturnType<typeof block>,
  mask: ReturnType<Program["mask"]>,
  indexType = "",
) {
  const rest = `${address}, ${mask.name}, ${v.name} : ${memory.type}, ${indexType}${mask.type}, ${v.type}`;
  g.checkOp(`vector.${read} ${rest} into`, v.type, v.shape, (p) => (at(mask, p) ? memory.data[cell(p)] : at(v, p)));
  g.lines.push(`vector.${write} ${rest}`);
  for (const p of positions(v.shape)) if (at(mask, p)) memory.data[cell(p)] = at(v, p);
  memory.check();
}

export const memoryCases: Record<string, (g: Program) => void> = {
  transfer_read: transferRead,
  transfer_write: transferWrite,
  load_and_store(g) {
    const { v, memory, address, cell } = block(g, 0, 1);
    g.checkOp(`vector.load ${address} : ${memory.type},`, v.type, v.shape, (p) => memory.data[cell(p)]);
    g.lines.push(`vector.store ${v.name}, ${address} : ${memory.type}, ${v.type}`);
    for (const p of positions(v.shape)) memory.data[cell(p)] = at(v, p);
    memory.check();
  },
  maskedload_and_maskedstore(g) {
    const access = block(g, 1);
    checkMaskedPair(g, ["maskedload", "maskedstore"], access, g.mask(access.v.shape));
  },
  gather_and_scatter(g) {
    const [v, memory] = [g.vector(g.shape(1, 2)), buffer(g, [2, 7])];
    const indices = g.vector(v.shape, -2, 4, g.pick(["i8", "i32", "index"]));
    const address = `${memory.address([1, 2])}[${indices.name}]`;
    const cell = (p: number[]) => memory.cell([1, 2 + at(indices, p)]);
    checkMaskedPair(g, ["gather", "scatter"], { v, memory, address, cell }, g.mask(v.shape), `${indices.type}, `);
  },
  expandload_and_compressstore(g) {
    const [v, memory] = [g.vector(g.shape(1, 2)), buffer(g, [17])];
    const mask = g.mask(v.shape);
    const selected = positions(v.shape)
      .filter((p) => at(mask, p))
      .map(String);
    const cell = (p: number[]) => memory.cell([1 + selected.indexOf(String(p))]);
    checkMaskedPair(g, ["expandload", "compressstore"], { v, memory, address: memory.address([1]), cell }, mask);
  },
};

/** Transfers with enough rows to become loops. */
export const largeCases: Record<string, (g: Program) => void> = {
  large_transfer_read: (g) => transferRead(g, true),
  large_transfer_write: (g) => transferWrite(g, true),
};
