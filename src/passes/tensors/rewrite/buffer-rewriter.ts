// What ops on tensors are rewritten with.
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { type Mixed, splitMixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  type Attribute,
  type BaseMemRefType,
  CompileError,
  type Context,
  DYNAMIC,
  errorAt,
  InsertionPoint,
  isMemRefType,
  MemRefType,
  noteAt,
  type Operation,
  Rewriter,
  type TensorType,
  type Type,
  type Value,
} from "../../../ir/index.ts";
import { eraseDeadOps } from "../../framework/rewrite/erase-dead.ts";
import { anchorOf } from "../bufferizable.ts";
import type { Obstacle } from "../in-place/places.ts";
import { ConstantGlobals } from "./constant-globals.ts";
import { fitsLayout, rowMajorType } from "./layouts.ts";

/** How new buffers are made. */
export interface BufferOptions {
  /** In bytes; 0 leaves it open. */
  readonly alignment: number;
  /** Whether to remark on each copy. */
  readonly explain: boolean;
}

/** The buffer that `value` is a cast of, through any number of casts. */
export function withoutCasts(value: Value): Value {
  for (let cast = memref.CastOp.producerOf(value); cast; cast = memref.CastOp.producerOf(value)) value = cast.source;
  return value;
}

function isBuffer(value: Value): value is Value<BaseMemRefType> {
  return isMemRefType(value.type);
}

/** A rewriter that also allocates and copies. It frees nothing: deallocation is a later pass. */
export class BufferRewriter extends Rewriter {
  private readonly made: Operation[] = [];
  private readonly globals = new ConstantGlobals();
  /** The name of the op that is being rewritten. */
  private subject = "";

  constructor(
    context: Context,
    readonly options: BufferOptions,
  ) {
    super(context);
  }

  override insert(op: Operation): Operation {
    this.made.push(op);
    return super.insert(op);
  }

  /** Goes on building just before `op`, and on its behalf. */
  moveTo(op: Operation): void {
    this.point = InsertionPoint.before(anchorOf(op));
    this.loc = op.loc;
    this.subject = op.name;
  }

  /** Erases the views, sizes and allocations that turned out not to be needed. */
  eraseUnused(): void {
    eraseDeadOps(this.made, (op) => op.regions.length === 0);
  }

  /** An operand that was a tensor, as the buffer that it has become. */
  buffer(operand: Value): Value<BaseMemRefType> {
    if (!isBuffer(operand)) throw new TypeError(`a value of type ${operand.type} is not a buffer`);
    return operand;
  }

  /** An operand that was a ranked tensor, as the buffer that it has become. */
  ranked(operand: Value): Value<MemRefType> {
    if (!operand.is(MemRefType)) throw new TypeError(`a value of type ${operand.type} is not a ranked buffer`);
    return operand;
  }

  /** A new row-major buffer. */
  allocate(sizes: readonly Mixed[], elementType: Type, memorySpace?: Attribute): Value<MemRefType> {
    const { statics, dynamics } = splitMixed(sizes);
    return this.allocateAs(MemRefType.get(statics, elementType, undefined, memorySpace), dynamics);
  }

  private allocateAs(type: MemRefType, dynamicSizes: readonly Value[]): Value<MemRefType> {
    const alignment = this.options.alignment || undefined;
    return this.value(memref.AllocOp, { memref: type, dynamicSizes, symbolOperands: [], alignment });
  }

  /** A new row-major buffer with the sizes of `model`, in the memory space of `home`. */
  allocateLike(model: Value, home: BaseMemRefType = this.buffer(model).type): Value {
    const { memorySpace } = home;
    const { elementType } = this.buffer(model).type;
    if (model.is(MemRefType)) return this.allocate(memref.mixedSizes(this, model), elementType, memorySpace);
    const origin = withoutCasts(model);
    const type = rowMajorType(model.type, memorySpace);
    if (origin.is(MemRefType)) return memref.castTo(this, this.allocateLike(origin, home), type);

    const rank = this.value(memref.RankOp, { memref: model });
    const shape = this.allocate([rank], this.context.index);
    const loop = { ...scf.countTo(this, rank), initArgs: [arith.constantIndex(this, 1)] };
    const [count] = scf.buildFor(this, loop, (dim, [product]) => {
      const size = this.value(memref.DimOp, { source: model, index: dim });
      this.create(memref.StoreOp, { value: size, memref: shape, indices: [dim] });
      return [this.value(arith.MulIOp, { lhs: product, rhs: size })];
    }).results;
    return this.value(memref.ReshapeOp, {
      source: this.allocate([count], elementType, memorySpace),
      shape,
      result: type,
    });
  }

  /** A buffer that holds a constant, and must not be written. */
  constantBuffer(type: TensorType, elements: Attribute): Value {
    return this.globals.bufferOf(this, type, elements, this.options.alignment || undefined);
  }

  /** Copies the elements of one buffer to another, and gives that. */
  copy(source: Value, target: Value): Value {
    const [from, to] = [withoutCasts(source), withoutCasts(target)];
    // Before their casts the two may have ranks, and a copy is much quicker then.
    const isClearer = !source.is(MemRefType) && memref.shapesAgree(this.buffer(from).type, this.buffer(to).type);
    if (from !== to) this.create(memref.CopyOp, isClearer ? { source: from, target: to } : { source, target });
    return target;
  }

  /** Says why a buffer is being copied, if that is asked for. */
  explainCopy({ type }: Value, { reason, note }: Obstacle): void {
    if (!this.options.explain) return;
    const tensor = String(rowMajorType(type)).replace("memref", "tensor");
    const message = `${tensor} is copied for '${this.subject}', because ${reason}`;
    this.context.report({ severity: "remark", location: this.loc, message, notes: note ? [noteAt(...note)] : [] });
  }

  /** The same buffer as a `type`, if its layout is certain to fit. */
  castIfFits(buffer: Value, type: BaseMemRefType): Value | undefined {
    const fitting = [buffer, withoutCasts(buffer)].find((each) => fitsLayout(this.buffer(each).type, type));
    return fitting && memref.castTo(this, fitting, type);
  }

  /** The elements of `buffer` as a `type`: in the same buffer if its layout fits, and otherwise in a copy. */
  convert(buffer: Value, type: BaseMemRefType): Value {
    const cast = this.castIfFits(buffer, type);
    if (cast) return cast;
    this.explainCopy(buffer, { reason: `it lies in ${buffer.type}, where ${type} is needed` });
    return this.copyAs(buffer, type);
  }

  /** A copy of `buffer` that has the given type. */
  copyAs(buffer: Value, type: BaseMemRefType): Value {
    if (!(type instanceof MemRefType))
      return memref.castTo(this, this.copy(buffer, this.allocateLike(buffer, type)), type);
    const plain = type.with({ layout: undefined });
    const exact = fitsLayout(plain, type) ? plain : type;
    if (exact.layout && memref.layoutMap(exact).symbolCount > 0)
      throw new CompileError(errorAt(this.loc, `'${this.subject}' needs a copy, but ${type} cannot be allocated`));
    const sizes = type.shape.flatMap((size, dim) => (size === DYNAMIC ? memref.dimValue(this, buffer, dim) : []));
    return memref.castTo(this, this.copy(buffer, this.allocateAs(exact, sizes)), type);
  }

  /** The elements of `buffer` in row-major order, without gaps: in a copy, unless they are certain to be so already. */
  rowMajor(buffer: Value, memorySpace: Attribute | undefined): Value {
    const type = rowMajorType(buffer.type, memorySpace);
    if (type instanceof MemRefType) return this.convert(buffer, type);
    const origin = withoutCasts(buffer);
    if (origin.is(MemRefType)) return memref.castTo(this, this.rowMajor(origin, memorySpace), type);
    if (buffer.type === type && memref.ReshapeOp.producerOf(origin)) return buffer;
    this.explainCopy(buffer, { reason: "it must be row-major, and an unranked type does not say whether it is" });
    return this.copyAs(buffer, type);
  }
}
