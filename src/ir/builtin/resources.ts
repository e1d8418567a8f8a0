import type { Formatter } from "../text/formatter.ts";
import { keywordOrString } from "../text/strings.ts";
import { type Hashable, hashKey } from "../uniqued.ts";
import { DenseElementsAttr, denseElementSize, denseScalarType } from "./dense.ts";
import { ElementsAttr } from "./elements.ts";
import type { ShapedType } from "./shaped-types.ts";

/** Raw data, and the power of two to which MLIR aligns it in memory. */
export interface ResourceData {
  readonly alignment: number;
  readonly bytes: Uint8Array;
}

/** Whether data can be aligned to this many bytes. */
export function isAlignment(value: number): boolean {
  return value > 0 && value <= 2 ** 31 && (value & (value - 1)) === 0;
}

/** Named data that a file keeps apart from its ops. It equals no resource but itself. */
export class Resource implements Hashable {
  /** Text gives the data after the ops that mention it, or not at all. */
  data: ResourceData | undefined = undefined;

  constructor(readonly name: string) {}

  get hash(): number {
    return hashKey(this.name);
  }

  equals(other: unknown): boolean {
    return this === other;
  }
}

/** The resources that one file mentions, in order. Two from different files may share a name, which they cannot here. */
export class ResourceNames {
  readonly names = new Map<Resource, string>();
  private readonly taken = new Set<string>();

  nameOf(resource: Resource): string {
    let name = this.names.get(resource);
    if (name !== undefined) return name;
    name = resource.name;
    for (let suffix = this.taken.size; this.taken.has(name); suffix++) name = `${resource.name}_${suffix}`;
    this.names.set(resource, name);
    this.taken.add(name);
    return name;
  }
}

/** `dense_resource<weights> : tensor<3xf32>` */
export class DenseResourceAttr extends ElementsAttr<[ShapedType, Resource]> {
  readonly kind = "builtin.dense_resource";
  readonly resource: Resource = this.key[1];

  static get(type: ShapedType, resource: Resource): DenseResourceAttr {
    return type.context.unique(DenseResourceAttr, [type, resource]);
  }

  toDense(): DenseElementsAttr | string {
    const { type } = this;
    const { name, data } = this.resource;
    if (!data) return `needs the resource '${name}', whose data is not in the file`;
    if (!type.hasStaticShape || !denseScalarType(type.elementType)) return `cannot have the type ${type}`;
    const size = denseElementSize(type) * type.elementCount;
    return data.bytes.length === size
      ? DenseElementsAttr.fromBytes(type, data.bytes)
      : `needs ${size} bytes, but the resource '${name}' has ${data.bytes.length}`;
  }

  get bulk(): number {
    return 0;
  }

  protected formatValue(formatter: Formatter): string {
    return `dense_resource<${keywordOrString(formatter.resourceName(this.resource))}>`;
  }
}
