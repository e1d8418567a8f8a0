/** How deep regions, types, attributes and affine expressions may nest. Code that recurses on them relies on this. */
export const MAX_NESTING = 500;

/** The most dimensions that a shaped type may have. */
export const MAX_RANK = 256;
