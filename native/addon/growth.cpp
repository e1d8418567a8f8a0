// Unrolling a loop whose length is not known triples its code, and compile time goes with the amount of code. This
// decides where that is worth it.
#include "marshal.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace memref {

static bool makesVector(const llvm::Instruction &instruction) { return instruction.getType()->isVectorTy(); }

static bool multipliesVectors(const llvm::Instruction &instruction) {
  if (!makesVector(instruction)) return false;
  if (auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return call->getIntrinsicID() == llvm::Intrinsic::fmuladd || call->getIntrinsicID() == llvm::Intrinsic::fma;
  return instruction.getOpcode() == llvm::Instruction::FMul || instruction.getOpcode() == llvm::Instruction::Mul;
}

/// The innermost loop of a matrix product is bound by how many instructions it has, and unrolling saves a quarter.
static bool isRegisterTile(const llvm::BasicBlock &body) { return llvm::count_if(body, multipliesVectors) >= 8; }

static void keepRolled(llvm::Instruction *backEdge) {
  llvm::LLVMContext &context = backEdge->getContext();
  auto *hint = llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.unroll.runtime.disable"));
  auto *loop = llvm::MDNode::getDistinct(context, {nullptr, hint});
  loop->replaceOperandWith(0, loop);
  backEdge->setMetadata(llvm::LLVMContext::MD_loop, loop);
}

/// In a function with vectors, the hot loops are unrolled already, and the scalar ones take the last few elements.
static void keepLoopsRolled(llvm::Function &function) {
  if (llvm::none_of(llvm::instructions(function), makesVector)) return;
  llvm::SmallPtrSet<llvm::BasicBlock *, 32> earlier;
  for (llvm::BasicBlock &block : function) {
    earlier.insert(&block);
    llvm::Instruction *branch = block.getTerminator();
    bool goesBack = llvm::any_of(llvm::successors(&block), [&](llvm::BasicBlock *next) { return earlier.count(next); });
    if (goesBack && !isRegisterTile(block) && !branch->hasMetadata(llvm::LLVMContext::MD_loop)) keepRolled(branch);
  }
}

static void limitCodeGrowth(llvm::Module *module) {
  for (llvm::Function &function : *module) {
    if (function.isDeclaration() || function.hasOptNone()) continue;
    if (function.hasFnAttribute(llvm::Attribute::Cold)) function.addFnAttr(llvm::Attribute::OptimizeForSize);
    else keepLoopsRolled(function);
  }
}

void addGrowth(Exports &exports) { exports.add("limitCodeGrowth", limitCodeGrowth); }

} // namespace memref
