// A program may declare C's `malloc` with an i64, or `puts` without a result. Machine code does not mind, but a call in
// WebAssembly must have its callee's very type.
#include "marshal.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace memref {

/// An integer in `width` bits. One that they cannot hold, either with a sign or without, traps.
static llvm::Value *resize(llvm::CallInst *call, llvm::Value *value, unsigned width) {
  Builder builder(call);
  llvm::Type *type = value->getType();
  if (width == 0 || !type->isIntegerTy()) return value;
  llvm::Value *resized = builder.CreateSExtOrTrunc(value, builder.getIntNTy(width));
  if (type->getIntegerBitWidth() <= width) return resized;
  llvm::Value *isLost = builder.CreateAnd(builder.CreateICmpNE(builder.CreateSExt(resized, type), value),
                                          builder.CreateICmpNE(builder.CreateZExt(resized, type), value));
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(isLost, call, true));
  builder.CreateIntrinsic(llvm::Intrinsic::trap, {}, {});
  return resized;
}

static void retypeCalls(llvm::Function *function, List<unsigned> widths, std::optional<llvm::Type *> result) {
  llvm::FunctionType *declared = function->getFunctionType();
  List<llvm::Type *> parameters(declared->param_begin(), declared->param_end());
  for (auto each : llvm::zip(parameters, widths))
    if (std::get<1>(each) && std::get<0>(each)->isIntegerTy())
      std::get<0>(each) = llvm::IntegerType::get(function->getContext(), std::get<1>(each));
  auto *type = llvm::FunctionType::get(result.value_or(declared->getReturnType()), parameters, declared->isVarArg());
  if (type == declared) return;
  auto *actual = llvm::Function::Create(type, function->getLinkage(), "", function->getParent());
  actual->takeName(function);

  List<llvm::CallInst *> calls;
  for (llvm::Use &use : function->uses())
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(use.getUser()))
      if (call->isCallee(&use) && call->getFunctionType() == declared) calls.push_back(call);
  for (llvm::CallInst *call : calls) {
    List<llvm::Value *> arguments(call->args());
    for (auto each : llvm::zip(arguments, widths)) std::get<0>(each) = resize(call, std::get<0>(each), std::get<1>(each));
    Builder builder(call);
    llvm::Value *value = builder.CreateCall(actual, arguments);
    if (!call->getType()->isVoidTy()) call->replaceAllUsesWith(builder.CreateSExtOrTrunc(value, call->getType()));
    call->eraseFromParent();
  }
  function->replaceAllUsesWith(llvm::ConstantExpr::getBitCast(actual, function->getType()));
  function->eraseFromParent();
}

void addSignatures(Exports &exports) { exports.add("retypeCalls", retypeCalls); }

} // namespace memref
