import * as llvm from "../../../dialects/llvm/index.ts";
import {
  DenseElementsAttr,
  DYNAMIC,
  IntegerType,
  isScalarType,
  type MemRefType,
  powerOfTwoCeiling,
  type Type,
  tabulate,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { laneNumbers } from "../../expand/vector/elements.ts";
import { elementAddress, indexConstant, type LLVMRewriter, MemRefDescriptor, resizeInteger } from "../index.ts";
import { splat } from "./elements.ts";

/** The bits from one scalar of an array to the next. */
function storageBits(type: Type): number {
  const width = isScalarType(type) ? type.width : 64;
  return width > 128 ? 128 * Math.ceil(width / 128) : Math.max(8, powerOfTwoCeiling(width));
}

/** Where a row lies. */
export interface RowPlace {
  readonly type: MemRefType;
  /** The converted memref and indices. */
  readonly base: Value;
  readonly indices: readonly Value[];
  /** The dimension along which the row runs; the last by default. */
  readonly dim?: number;
  readonly width: number;
  readonly alignment?: number;
  /** Whether a row without a stated alignment is taken to have that of its vector type, and not of one element. */
  readonly isVectorAligned?: boolean;
}

/** Reads and writes one row of a memref of scalars, with the cheapest instruction that its stride and mask allow. */
export class RowAccess {
  /** The address of the first lane. */
  private readonly start: Value;
  private readonly alignment: number;
  private readonly descriptor: MemRefDescriptor;
  private readonly dim: number;
  private readonly stride: number;
  private readonly rowType: VectorType;
  /** LLVM packs the lanes of a `vector<8xi1>` into one byte, but a memref gives each element a byte of its own. */
  private readonly storedType: VectorType;

  constructor(
    private readonly rewriter: LLVMRewriter,
    { type, base, indices, dim = type.rank - 1, width, alignment, isVectorAligned }: RowPlace,
  ) {
    this.descriptor = new MemRefDescriptor(base, type);
    this.start = elementAddress(rewriter, type, this.descriptor, indices);
    this.dim = dim;
    this.stride = type.strided?.strides[dim] ?? 1;
    const element = rewriter.convertType(type.elementType);
    const bits = storageBits(element);
    this.rowType = VectorType.get([width], element);
    this.storedType =
      element instanceof IntegerType ? VectorType.get([width], IntegerType.get(rewriter.context, bits)) : this.rowType;
    this.alignment = alignment ?? (isVectorAligned ? powerOfTwoCeiling((width * bits) / 8) : Math.min(bits / 8, 16));
  }

  /** Whether the lanes are neighbours in memory. */
  private get isContiguous(): boolean {
    return this.stride === 1 || this.rowType.elementCount === 1;
  }

  /** A row as memory holds it. */
  private toStored(arg: Value): Value {
    return resizeInteger(this.rewriter, arg, this.storedType, "unsigned");
  }

  /** The opposite of `toStored`. */
  private fromStored(arg: Value): Value {
    return resizeInteger(this.rewriter, arg, this.rowType, "unsigned");
  }

  private get offsetsType(): VectorType {
    return this.rowType.with({ elementType: this.rewriter.converter.indexType });
  }

  /** The address of each lane, given its index along the row's dimension. */
  private addresses(indices: Value): Value {
    const { rewriter, stride, start } = this;
    let offsets = indices;
    if (stride !== 1) {
      const factor =
        stride === DYNAMIC
          ? this.descriptor.stride(rewriter, this.dim)
          : indexConstant(rewriter, rewriter.converter.indexType, stride);
      offsets = rewriter.value(llvm.MulOp, {
        lhs: resizeInteger(rewriter, indices, this.offsetsType, "signed"),
        rhs: splat(rewriter, this.offsetsType, factor),
      });
    }
    return llvm.buildGEP(rewriter, this.storedType.elementType, start, [offsets]);
  }

  private constant(value: DenseElementsAttr): Value {
    return this.rewriter.value(llvm.ConstantOp, { value, res: value.type });
  }

  private allLanes(): Value {
    return this.constant(
      DenseElementsAttr.fromBits(this.rowType.with({ elementType: this.rewriter.context.i1 }), [1n]),
    );
  }

  /** Reads the lanes at a vector of indices. */
  gather(indices: Value, mask: Value, others: Value | undefined): Value {
    const { rewriter, alignment } = this;
    const pass_thru = others ? [this.toStored(others)] : [];
    return this.fromStored(
      rewriter.value(llvm.masked_gather, {
        ptrs: this.addresses(indices),
        mask,
        pass_thru,
        alignment,
        res: this.storedType,
      }),
    );
  }

  /** Writes the lanes at a vector of indices. */
  scatter(indices: Value, mask: Value, row: Value): void {
    this.rewriter.create(llvm.masked_scatter, {
      value: this.toStored(row),
      ptrs: this.addresses(indices),
      mask,
      alignment: this.alignment,
    });
  }

  /** For each lane, how many of the lanes before it are set in `mask`. Each step doubles the number of lanes summed. */
  private ranks(mask: Value): Value {
    const { rewriter, offsetsType: res } = this;
    const zeros = this.constant(DenseElementsAttr.fromBits(res, [0n]));
    const shifted = (v2: Value, by: number): Value =>
      rewriter.value(llvm.ShuffleVectorOp, {
        v1: zeros,
        v2,
        mask: tabulate(res.elementCount, (lane) => res.elementCount + lane - by),
      });
    let sums = shifted(rewriter.value(llvm.ZExtOp, { arg: mask, res }), 1);
    for (let by = 1; by < res.elementCount; by *= 2)
      sums = rewriter.value(llvm.AddOp, { lhs: sums, rhs: shifted(sums, by) });
    return sums;
  }

  /** Reads consecutive elements into the lanes that `mask` selects. */
  expand(mask: Value, others: Value): Value {
    if (!this.isContiguous) return this.gather(this.ranks(mask), mask, others);
    return this.fromStored(
      this.rewriter.value(llvm.masked_expandload, { ptr: this.start, mask, passthru: this.toStored(others) }),
    );
  }

  /** Writes the lanes that `mask` selects as consecutive elements. */
  compress(mask: Value, row: Value): void {
    if (!this.isContiguous) this.scatter(this.ranks(mask), mask, row);
    else this.rewriter.create(llvm.masked_compressstore, { value: this.toStored(row), ptr: this.start, mask });
  }

  /** Reads the row. The lanes that are masked off come from `others`. */
  read({ mask, others, nontemporal }: { mask?: Value; others?: Value; nontemporal?: boolean }): Value {
    const { rewriter, start, alignment, storedType: res } = this;
    if (!this.isContiguous)
      return this.gather(this.constant(laneNumbers(this.offsetsType)), mask ?? this.allLanes(), others);
    if (!mask) return this.fromStored(rewriter.value(llvm.LoadOp, { addr: start, alignment, nontemporal, res }));
    return this.fromStored(
      rewriter.value(llvm.MaskedLoadOp, {
        data: start,
        mask,
        pass_thru: others && this.toStored(others),
        alignment,
        res,
      }),
    );
  }

  /** Writes the lanes of the row that are not masked off. */
  write(row: Value, { mask, nontemporal }: { mask?: Value; nontemporal?: boolean }): void {
    const { rewriter, start, alignment } = this;
    if (!this.isContiguous) this.scatter(this.constant(laneNumbers(this.offsetsType)), mask ?? this.allLanes(), row);
    else if (mask) rewriter.create(llvm.MaskedStoreOp, { value: this.toStored(row), data: start, mask, alignment });
    else rewriter.create(llvm.StoreOp, { value: this.toStored(row), addr: start, alignment, nontemporal });
  }
}
