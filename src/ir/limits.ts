/**
 * How deep regions, types, attributes and parentheses may nest. Code that recurses on them relies on this. The parser
 * takes up to 2 KB of stack for a level until V8 has optimised it, and Node.js has just under 1 MB.
 */
export const MAX_NESTING = 256;

/** The height of an affine expression's tree. A long sum is as high as it has terms. */
export const MAX_EXPRESSION_DEPTH = 500;

/** The most dimensions that a shaped type may have. */
export const MAX_RANK = 256;

/** The most bytes that a constant may take once the elements that its file leaves out are filled in. */
export const MAX_EXPANDED_BYTES: number = 256 * 2 ** 20;

/**
 * The most parts that a type or attribute may have, beyond one for each byte of its file. Aliases and bytecode share
 * parts, so a few lines can describe a tree that no printer would finish.
 */
export const MAX_EXTRA_PARTS = 2 ** 20;
