// What the lowerings of the dialects build on.
export * from "./addressing.ts";
export * from "./declarations.ts";
export { type DescriptorFields, MemRefDescriptor } from "./descriptor.ts";
export * from "./instructions.ts";
export * from "./pattern.ts";
export { stackSlot } from "./stack-slots.ts";
export * from "./struct-builder.ts";
export * from "./type-converter.ts";
export { StoredDescriptor, UnrankedMemRefDescriptor } from "./unranked-descriptor.ts";
