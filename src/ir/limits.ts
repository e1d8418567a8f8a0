/** How deep regions, types, attributes and affine expressions may nest. Code that recurses on them relies on this. */
export const MAX_NESTING = 500;

/** The most dimensions that a shaped type may have. */
export const MAX_RANK = 256;

/** The most bytes that a constant may take once the elements that its file leaves out are filled in. */
export const MAX_EXPANDED_BYTES: number = 256 * 2 ** 20;
