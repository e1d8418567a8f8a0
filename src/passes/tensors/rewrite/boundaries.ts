// Signatures, calls and returns. Callers are rewritten first, so that a private function can take the layouts that they have.
import * as bufferization from "../../../dialects/bufferization/index.ts";
import * as func from "../../../dialects/func/index.ts";
import {
  AffineMapAttr,
  type BaseMemRefType,
  Callable,
  type DictionaryAttr,
  FunctionType,
  InsertionPoint,
  isMemRefType,
  isTensorType,
  MemRefType,
  type Operation,
  StridedLayoutAttr,
  type Type,
  type Use,
} from "../../../ir/index.ts";
import type { CallGraph, Func } from "../../analysis/calls.ts";
import type { BufferizationModel, OperandAccess } from "../bufferizable.ts";
import type { Conventions } from "../in-place/conventions.ts";
import { isTensor } from "../in-place/uses.ts";
import { dropResults } from "./body-rewriting.ts";
import type { BufferRewriter } from "./buffer-rewriter.ts";
import { anyLayoutType, commonType, rowMajorType } from "./layouts.ts";

/** The layouts that tensor arguments get. Results are always row-major. */
export interface ArgumentLayouts {
  /** Whether a function that others may call takes any strides, or only row-major buffers. */
  readonly areStrided: boolean;
  /** Whether a function whose calls are all known takes just what they pass. */
  readonly areInferred: boolean;
}

const ARGUMENT_MARKS = [bufferization.WRITABLE, bufferization.ACCESS, bufferization.BUFFER_LAYOUT];

function unlessEmpty(list: readonly DictionaryAttr[] | undefined): readonly DictionaryAttr[] | undefined {
  return list?.some(({ isEmpty }) => !isEmpty) ? list : undefined;
}

/** Bufferizes the ops of the `func` dialect. */
export class Boundaries {
  /** The calls that have been rewritten, with the operands that were tensors. */
  private readonly passed = new Map<Operation, readonly Use[]>();

  constructor(
    private readonly calls: CallGraph,
    private readonly conventions: Conventions,
    private readonly layouts: ArgumentLayouts,
  ) {}

  /** The type that a value of a function type with tensors gets. Any other type is its own. */
  convertFunctionType(type: Type): Type {
    if (!(type instanceof FunctionType)) return type;
    const inputs = type.inputs.map((input) => this.argumentType(input));
    return FunctionType.get(
      type.context,
      inputs,
      type.results.map((result) => this.resultType(result)),
    );
  }

  private argumentType(type: Type): Type {
    if (!isTensorType(type)) return this.convertFunctionType(type);
    return this.layouts.areStrided ? anyLayoutType(type) : rowMajorType(type);
  }

  private resultType(type: Type): Type {
    return isTensorType(type) ? rowMajorType(type) : this.convertFunctionType(type);
  }

  /** How a call or a return bufferizes. */
  modelOf(op: Operation): BufferizationModel | undefined {
    const parent = op.info === func.ReturnOp ? func.FuncOp.match(op.parentOp) : undefined;
    if (parent) return this.returnModel(op, parent);
    return op.info === func.CallOp || op.info === func.CallIndirectOp ? this.callModel(op) : undefined;
  }

  private returnModel(op: Operation, function_: Func): BufferizationModel {
    const tensors = op.operandUses.filter(({ value }) => isTensor(value));
    return {
      access: () => ({ reads: true }),
      rewrite: (b) => {
        const dropped = new Set(this.conventions.of(function_).returnedAs.values());
        for (const use of tensors) if (!dropped.has(use.index)) use.set(b.rowMajor(use.value, undefined));
        op.setOperands(op.operands.filter((_, i) => !dropped.has(i)));
      },
    };
  }

  private callModel(op: Operation): BufferizationModel {
    const callee = this.calls.calleeOf(op);
    const convention = callee && this.conventions.of(callee);
    const tensors = op.operandUses.filter(({ value }) => isTensor(value));
    const access = ({ index }: Use): OperandAccess => {
      const returned = convention?.returnedAs.get(index);
      const result = returned === undefined ? undefined : op.result(returned);
      return { reads: true, ...convention?.arguments[index], result };
    };
    const rewrite = (): void => {
      const dropped = new Set(convention?.returnedAs.values());
      for (const use of tensors) access(use).result?.replaceAllUsesWith(use.value);
      for (const result of op.results) result.type = this.resultType(result.type);
      dropResults(op, ({ index }) => dropped.has(index));
      const call = func.CallOp.match(op);
      if (call) call.res_attrs = unlessEmpty(call.res_attrs?.filter((_, i) => !dropped.has(i)));
      this.passed.set(op, tensors);
    };
    return { access, rewrite };
  }

  /** `expected` guesses the type of an operand in a function that has not been rewritten yet. */
  rewriteSignature(function_: Func, b: BufferRewriter, expected: (use: Use) => BaseMemRefType): void {
    const { function_type, body, arg_attrs, res_attrs } = function_;
    const calls =
      this.layouts.areInferred && !this.calls.hasUnknownCallers(function_) ? this.calls.callsOf(function_) : [];
    const inputs = function_type.inputs.map((type, i) => {
      const usual = this.argumentType(type);
      const layout = this.calls.isAddressTaken(function_) ? undefined : arg_attrs?.[i].get(bufferization.BUFFER_LAYOUT);
      if (!isTensorType(type)) return usual;
      if (usual instanceof MemRefType && (layout instanceof AffineMapAttr || layout instanceof StridedLayoutAttr))
        return usual.with({ layout });
      const given = calls.map(({ operandUses }) => operandUses[i]);
      const types = given.map((use) => (isMemRefType(use.value.type) ? use.value.type : expected(use)));
      return types.length > 0 ? types.reduce(commonType) : usual;
    });
    const dropped = new Set(this.conventions.of(function_).returnedAs.values());
    const isKept = (_: unknown, i: number): boolean => !dropped.has(i);
    Callable.of(function_.op)?.setSignature({
      inputs,
      results: function_type.results.filter(isKept).map((type) => this.resultType(type)),
      arg_attrs: unlessEmpty(
        arg_attrs?.map((marks) => ARGUMENT_MARKS.reduce((rest, name) => rest.with(name, undefined), marks)),
      ),
      res_attrs: unlessEmpty(res_attrs?.filter(isKept)),
    });
    for (const argument of body.first?.arguments.filter(isTensor) ?? []) {
      argument.type = inputs[argument.index];
      if (!argument.is(MemRefType) || argument.type.strided) continue;
      // No view can be taken of a layout that has no strides.
      const { uses } = argument;
      b.moveTo(function_.op);
      b.point = InsertionPoint.atStart(body.entry);
      const copy = b.rowMajor(argument, undefined);
      for (const use of uses) use.set(copy);
    }
  }

  /** Once all signatures are known, makes each call pass what its callee takes. */
  passOperands(b: BufferRewriter): void {
    for (const [op, operands] of this.passed) {
      const callee = this.calls.calleeOf(op);
      const inputs = callee?.function_type.inputs ?? [
        op.operand(0).type,
        ...func.CallIndirectOp.view(op).callee.type.inputs,
      ];
      for (const use of operands) {
        const [buffer, type] = [use.value, inputs[use.index]];
        if (!isMemRefType(type)) continue;
        b.moveTo(op);
        const cast = b.castIfFits(buffer, type);
        use.set(cast ?? b.convert(buffer, type));
        b.point = InsertionPoint.after(op);
        if (!cast && callee && this.conventions.of(callee).arguments[use.index].writes) b.copy(use.value, buffer);
      }
    }
  }
}
