// The instructions that llvm-bindings' IRBuilder cannot create, and the flags it cannot set.
#include "marshal.h"

#include <llvm/IR/InlineAsm.h>

namespace memref {

static llvm::AtomicOrdering ordering(const std::string &name) {
  using Ordering = llvm::AtomicOrdering;
  return enumNamed(name, Ordering::Unordered, Ordering::LAST, [](Ordering each) { return llvm::toIRString(each); });
}

static llvm::SyncScope::ID syncScope(llvm::LLVMContext &context, const std::string &name) {
  return context.getOrInsertSyncScopeID(name);
}

static llvm::Value *createFCmp(Builder *builder, std::string predicate, llvm::Value *lhs, llvm::Value *rhs) {
  using Cmp = llvm::CmpInst;
  auto code = enumNamed(predicate, Cmp::FIRST_FCMP_PREDICATE, Cmp::LAST_FCMP_PREDICATE, Cmp::getPredicateName);
  return builder->CreateFCmp(code, lhs, rhs);
}

static llvm::Value *createAtomicRMW(Builder *builder, std::string operation, llvm::Value *address, llvm::Value *value,
                                    std::string order, std::string scope) {
  using RMW = llvm::AtomicRMWInst;
  auto code = enumNamed(operation, RMW::FIRST_BINOP, RMW::LAST_BINOP, RMW::getOperationName);
  return builder->CreateAtomicRMW(code, address, value, llvm::None, ordering(order),
                                  syncScope(builder->getContext(), scope));
}

static llvm::Value *createCmpXchg(Builder *builder, llvm::Value *address, llvm::Value *expected, llvm::Value *desired,
                                  std::string onSuccess, std::string onFailure, std::string scope, bool isWeak) {
  auto *exchange = builder->CreateAtomicCmpXchg(address, expected, desired, llvm::None, ordering(onSuccess),
                                                ordering(onFailure), syncScope(builder->getContext(), scope));
  exchange->setWeak(isWeak);
  return exchange;
}

static llvm::Value *createShuffleVector(Builder *builder, llvm::Value *lhs, llvm::Value *rhs, List<int> mask) {
  require(!mask.empty() && llvm::ShuffleVectorInst::isValidOperands(lhs, rhs, mask), "the mask does not fit the vectors");
  return builder->CreateShuffleVector(lhs, rhs, mask);
}

static std::optional<llvm::Value *> inlineAsm(llvm::FunctionType *type, std::string text, std::string constraints,
                                              bool hasSideEffects, bool alignsStack, bool isIntel) {
  if (!llvm::InlineAsm::Verify(type, constraints)) return std::nullopt;
  auto dialect = isIntel ? llvm::InlineAsm::AD_Intel : llvm::InlineAsm::AD_ATT;
  return llvm::InlineAsm::get(type, text, constraints, hasSideEffects, alignsStack, dialect);
}

static llvm::Value *createAssume(Builder *builder, llvm::Value *condition, List<std::string> tags,
                                 List<List<llvm::Value *>> operands) {
  require(tags.size() == operands.size(), "expected a list of operands for each tag");
  List<llvm::OperandBundleDef> bundles;
  for (size_t i = 0; i < tags.size(); ++i) bundles.emplace_back(tags[i], llvm::ArrayRef<llvm::Value *>(operands[i]));
  return builder->CreateAssumption(condition, bundles);
}

/// Applies `update` to `value` as whichever of the classes it is.
template <typename... Classes, typename Update> static void updateAs(llvm::Value *value, Update update) {
  bool matched = ((llvm::isa<Classes>(value) && (update(llvm::cast<Classes>(value)), true)) || ...);
  require(matched, "this kind of value has no such property");
}

static void setAlignment(llvm::Value *value, uint64_t bytes) {
  require(llvm::isPowerOf2_64(bytes) && bytes <= llvm::Value::MaximumAlignment, "expected a power of two up to 2^32");
  updateAs<llvm::LoadInst, llvm::StoreInst, llvm::AllocaInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst,
           llvm::GlobalObject>(value, [&](auto *target) { target->setAlignment(llvm::Align(bytes)); });
}

static void setVolatile(llvm::Value *value) {
  updateAs<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(
      value, [](auto *access) { access->setVolatile(true); });
}

static void setAtomic(llvm::Value *value, std::string order, std::string scope) {
  updateAs<llvm::LoadInst, llvm::StoreInst>(
      value, [&](auto *access) { access->setAtomic(ordering(order), syncScope(value->getContext(), scope)); });
}

/// IRBuilder folds operations on constants, and the result then has no flags to set.
template <typename Operator> static llvm::Instruction *unfolded(llvm::Value *value) {
  return llvm::isa<Operator>(value) ? llvm::dyn_cast<llvm::Instruction>(value) : nullptr;
}

static void setNoWrap(llvm::Value *value, bool noSignedWrap, bool noUnsignedWrap) {
  if (auto *instruction = unfolded<llvm::OverflowingBinaryOperator>(value)) {
    instruction->setHasNoSignedWrap(noSignedWrap);
    instruction->setHasNoUnsignedWrap(noUnsignedWrap);
  }
}

static void setExact(llvm::Value *value) {
  if (auto *instruction = unfolded<llvm::PossiblyExactOperator>(value)) instruction->setIsExact(true);
}

static void setFastMath(llvm::Value *value, unsigned mask) {
  auto *instruction = unfolded<llvm::FPMathOperator>(value);
  if (!instruction) return;
  llvm::FastMathFlags flags;
  flags.setNoNaNs(mask & 1);
  flags.setNoInfs(mask & 2);
  flags.setNoSignedZeros(mask & 4);
  flags.setAllowReciprocal(mask & 8);
  flags.setAllowContract(mask & 16);
  flags.setApproxFunc(mask & 32);
  flags.setAllowReassoc(mask & 64);
  instruction->copyFastMathFlags(flags);
}

static void setTailCallKind(llvm::CallInst *call, std::string kind) {
  using Call = llvm::CallInst;
  static const char *const names[] = {"none", "tail", "musttail", "notail"};
  call->setTailCallKind(enumNamed(kind, Call::TCK_None, Call::TCK_LAST, [](int each) { return names[each]; }));
}

void addInstructions(Exports &exports) {
  exports.add("createFCmp", createFCmp);
  exports.add("createAtomicRMW", createAtomicRMW);
  exports.add("createCmpXchg", createCmpXchg);
  exports.add("createFence", [](Builder *builder, std::string order, std::string scope) {
    return builder->CreateFence(ordering(order), syncScope(builder->getContext(), scope));
  });
  exports.add("createExtractElement", [](Builder *builder, llvm::Value *vector, llvm::Value *index) {
    require(llvm::ExtractElementInst::isValidOperands(vector, index), "expected a vector and an integer");
    return builder->CreateExtractElement(vector, index);
  });
  exports.add("createInsertElement", [](Builder *builder, llvm::Value *vector, llvm::Value *element, llvm::Value *index) {
    require(llvm::InsertElementInst::isValidOperands(vector, element, index), "expected a vector, an element and an integer");
    return builder->CreateInsertElement(vector, element, index);
  });
  exports.add("createShuffleVector", createShuffleVector);
  exports.add("createFreeze", [](Builder *builder, llvm::Value *value) { return builder->CreateFreeze(value); });
  exports.add("createVAArg", [](Builder *builder, llvm::Value *list, llvm::Type *type) {
    return builder->CreateVAArg(list, type);
  });
  exports.add("createAssume", createAssume);
  exports.add("addDestination", [](llvm::IndirectBrInst *branch, llvm::BasicBlock *to) { branch->addDestination(to); });
  exports.add("inlineAsm", inlineAsm);

  exports.add("setAlignment", setAlignment);
  exports.add("setVolatile", setVolatile);
  exports.add("setAtomic", setAtomic);
  exports.add("setNoWrap", setNoWrap);
  exports.add("setExact", setExact);
  exports.add("setFastMath", setFastMath);
  exports.add("setTailCallKind", setTailCallKind);
  exports.add("setCallingConvention", [](llvm::Value *value, unsigned convention) {
    updateAs<llvm::Function, llvm::CallBase>(value, [&](auto *target) { target->setCallingConv(convention); });
  });
}

} // namespace memref
