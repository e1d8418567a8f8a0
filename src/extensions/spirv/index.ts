// How SPIR-V binds a function's arguments to descriptor sets.
import {
  type AttributeSite,
  type Dialect,
  defineAttribute,
  defineDialect,
  defineEnumAttribute,
  enumeration,
  enumParameter,
  optional,
  uint32Parameter,
  type Verdict,
} from "../../api/declare.ts";
import { FloatType, IndexType, IntegerType, type NamedAttribute } from "../../api/ir.ts";

const storageClasses = enumeration("a storage class", {
  UniformConstant: 0,
  Input: 1,
  Uniform: 2,
  Output: 3,
  Workgroup: 4,
  CrossWorkgroup: 5,
  Private: 6,
  Function: 7,
  Generic: 8,
  PushConstant: 9,
  AtomicCounter: 10,
  Image: 11,
  StorageBuffer: 12,
  CallableDataKHR: 5328,
  IncomingCallableDataKHR: 5329,
  RayPayloadKHR: 5338,
  HitAttributeKHR: 5339,
  IncomingRayPayloadKHR: 5342,
  ShaderRecordBufferKHR: 5343,
  PhysicalStorageBuffer: 5349,
  TaskPayloadWorkgroupEXT: 5402,
  CodeSectionINTEL: 5605,
  DeviceOnlyINTEL: 5936,
  HostOnlyINTEL: 5937,
});

/** `#spirv.storage_class<Uniform>` */
export const StorageClassAttr = defineEnumAttribute("spirv.storage_class", storageClasses);

/** `#spirv.interface_var_abi<(0, 1), StorageBuffer>` */
export const InterfaceVarABIAttr = defineAttribute("spirv.interface_var_abi", {
  summary: "The descriptor set and binding of one argument and, for a scalar, its storage class.",
  parameters: {
    descriptorSet: uint32Parameter,
    binding: uint32Parameter,
    storageClass: optional(enumParameter(storageClasses)),
  },
  format: "`<` `(` $descriptorSet `,` $binding `)` (`,` $storageClass^)? `>`",
});

/** The descriptor set, binding and storage class of one argument. */
export type InterfaceVarABI = InstanceType<typeof InterfaceVarABIAttr>;

/** What SPIR-V allows on an op. This dialect only carries them along. */
const OP_ATTRIBUTES: readonly string[] = ["spirv.entry_point_abi", "spirv.target_env"];

function verifyAttribute([name, value]: NamedAttribute, site: AttributeSite): Verdict {
  if (site.on === "op" && OP_ATTRIBUTES.includes(name)) return undefined;
  const place = site.on === "op" ? "itself" : `${site.on} #${site.index}`;
  if (name !== InterfaceVarABIAttr.kind) return `has '${name}' on ${place}, where SPIR-V has no such attribute`;
  if (site.on !== "argument") return `has '${name}' on ${place}, but it belongs on a function's argument`;
  if (!(value instanceof InterfaceVarABIAttr)) return `needs '${name}' to be a #${name}, but it is ${value}`;
  const isScalar = [IntegerType, IndexType, FloatType].some((kind) => site.type instanceof kind);
  return value.storageClass && !isScalar
    ? `gives ${place} a storage class, which only a scalar can have, but it is ${site.type}`
    : undefined;
}

/** SPIR-V's bindings of arguments. */
export const dialect: Dialect = defineDialect("spirv", {
  attributes: [InterfaceVarABIAttr, StorageClassAttr],
  isPartial: true,
  verifyAttribute,
});
