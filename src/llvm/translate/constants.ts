import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import {
  ArrayAttr,
  type Attribute,
  bitsOf,
  DenseElementsAttr,
  ElementsAttr,
  elementTypeOf,
  FloatAttr,
  IntegerAttr,
  IntegerType,
  type ScalarAttr,
  StringAttr,
  SymbolRefAttr,
  stringToBytes,
  type Type,
} from "../../ir/index.ts";
import type { Emitter } from "./emitter.ts";

/** The bits of a constant in a type of any width: `true` is 1, and other integers keep their sign. */
function widenedBits(scalar: ScalarAttr): bigint {
  return scalar instanceof IntegerAttr && scalar.type.width > 1 ? scalar.value : bitsOf(scalar);
}

/** `dense<[1, 2]> : vector<2xindex>` may stand for integers of another width. */
function withWidthOf(element: Type, dense: DenseElementsAttr): DenseElementsAttr {
  if (!(element instanceof IntegerType) || element.width === dense.scalarType.width) return dense;
  const scalars = dense.isSplat ? [dense.at(0)] : dense.toArray();
  return DenseElementsAttr.fromBits(dense.type.with({ elementType: element }), scalars.map(widenedBits));
}

/** LLVM's constant for each attribute and type, made once. */
export class ConstantTranslator {
  private readonly byType = new Map<Type, Map<Attribute | bigint | number, native.Constant>>();

  constructor(private readonly emitter: Emitter) {}

  /** The constant that an attribute describes. A number is the bits of a scalar, or of each element of a vector. */
  of(type: Type, value: Attribute | bigint | number): native.Constant {
    let constants = this.byType.get(type);
    if (!constants) this.byType.set(type, (constants = new Map()));
    let known = constants.get(value);
    if (!known) constants.set(value, (known = this.create(type, value)));
    return known;
  }

  poison(type: Type): native.Constant {
    return this.of(type, llvm.PoisonAttr.get(type.context));
  }

  /** The one element of which a splat for `type` is made. */
  splatElement(type: Type, splat: DenseElementsAttr): native.Constant {
    const { element } = llvm.flattenType(type);
    return this.emitter.addon.dataConstant(this.emitter.types.of(element), withWidthOf(element, splat).bytes);
  }

  private create(type: Type, value: Attribute | bigint | number): native.Constant {
    const { addon, api, types } = this.emitter;
    const target = types.sized(type);
    if (typeof value !== "object") {
      const scalar = addon.scalarConstant(types.of(elementTypeOf(type)), BigInt(value));
      return elementTypeOf(type) === type ? scalar : addon.splatConstant(target, scalar);
    }
    if (!llvm.isConstantOfType(value, type)) this.emitter.fail(`has a value that does not fit its type, ${type}`);
    if (value instanceof IntegerAttr || value instanceof FloatAttr) return this.of(type, widenedBits(value));
    if (value instanceof StringAttr) return addon.dataConstant(target, stringToBytes(value.value));
    if (value instanceof SymbolRefAttr) return this.emitter.addressOf(value.path.join("::"), type);
    if (value instanceof ArrayAttr) {
      const members = value.elements.map((member, i) => this.of(llvm.memberType(type, i) ?? type, member));
      return addon.aggregateConstant(target, members);
    }
    if (value instanceof ElementsAttr) {
      const dense = value.toDense();
      if (typeof dense === "string") return this.emitter.fail(`has a value that ${dense}`);
      if (dense.isSplat) return addon.splatConstant(target, this.splatElement(type, dense));
      return addon.dataConstant(target, withWidthOf(llvm.flattenType(type).element, dense).bytes);
    }
    if (llvm.ZeroAttr.is(value)) return api.Constant.getNullValue(target);
    return llvm.UndefAttr.is(value) ? api.UndefValue.get(target) : addon.poison(target);
  }
}
