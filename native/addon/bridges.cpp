// The code that joins a function of any type to JavaScript. Both directions use one array of 8-byte slots, which holds
// the arguments and afterwards the results: a slot for each scalar, in the order of the structs, arrays and vectors.
#include "marshal.h"

namespace memref {

static List<llvm::Type *> membersOf(llvm::Type *type) {
  if (auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return List<llvm::Type *>(vector->getNumElements(), vector->getElementType());
  if (type->isArrayTy()) return List<llvm::Type *>(type->getArrayNumElements(), type->getArrayElementType());
  return List<llvm::Type *>(type->subtype_begin(), type->subtype_end());
}

static bool isScalar(llvm::Type *type) { return type->isIntOrPtrTy() || type->isFloatingPointTy(); }

static unsigned countSlots(llvm::ArrayRef<llvm::Type *> types) {
  unsigned count = 0;
  for (llvm::Type *type : types) count += isScalar(type) ? 1 : countSlots(membersOf(type));
  return count;
}

static unsigned slotsNeeded(llvm::Function *function) {
  return std::max(countSlots(function->getFunctionType()->params()), countSlots(function->getReturnType()));
}

/// Moves values into or out of consecutive slots.
struct Cursor {
  Builder &builder;
  llvm::Value *slots;
  unsigned position = 0;

  llvm::Value *next() { return builder.CreateConstGEP1_32(builder.getInt64Ty(), slots, position++); }

  llvm::Value *load(llvm::Type *type) {
    if (isScalar(type)) {
      llvm::Value *bits = builder.CreateLoad(builder.getInt64Ty(), next());
      if (type->isPointerTy()) return builder.CreateIntToPtr(bits, type);
      return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(type->getScalarSizeInBits())), type);
    }
    llvm::Value *whole = llvm::UndefValue::get(type);
    for (auto member : llvm::enumerate(membersOf(type))) {
      llvm::Value *part = load(member.value());
      whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part, member.index())
                                 : builder.CreateInsertValue(whole, part, member.index());
    }
    return whole;
  }

  void store(llvm::Value *value) {
    llvm::Type *type = value->getType();
    if (isScalar(type)) {
      unsigned width = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
      llvm::Value *bits = builder.CreateBitOrPointerCast(value, builder.getIntNTy(width));
      builder.CreateStore(builder.CreateSExt(bits, builder.getInt64Ty()), next());
      return;
    }
    for (unsigned i = 0, count = membersOf(type).size(); i < count; ++i)
      store(type->isVectorTy() ? builder.CreateExtractElement(value, i) : builder.CreateExtractValue(value, i));
  }
};

static llvm::Value *addEntryPoint(llvm::Function *function, std::string name) {
  Builder builder(function->getContext());
  auto *type = llvm::FunctionType::get(builder.getVoidTy(), {builder.getInt64Ty()->getPointerTo()}, false);
  auto *entry = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, function->getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(function->getContext(), "", entry));

  Cursor source{builder, entry->getArg(0)};
  List<llvm::Value *> arguments;
  for (llvm::Argument &parameter : function->args()) arguments.push_back(source.load(parameter.getType()));
  llvm::CallInst *call = builder.CreateCall(function, arguments);
  call->setCallingConv(function->getCallingConv());
  // Inlining would compile the function twice, and could leave it without its CPU features.
  call->setIsNoInline();
  Cursor{builder, entry->getArg(0)}.store(call);
  builder.CreateRetVoid();
  return entry;
}

static void defineCallback(llvm::Function *function, int id) {
  function->deleteBody();
  function->setLinkage(llvm::Function::InternalLinkage);
  // A callback named `exp` need not do what the C library does.
  function->addFnAttr(llvm::Attribute::NoBuiltin);
  Builder builder(llvm::BasicBlock::Create(function->getContext(), "", function));
  llvm::Value *slots = builder.CreateAlloca(builder.getInt64Ty(), builder.getInt32(slotsNeeded(function)));

  Cursor target{builder, slots};
  for (llvm::Argument &argument : function->args()) target.store(&argument);
  // Whoever loads the code stores here what tells this module's callbacks from another's.
  llvm::Module &module = *function->getParent();
  auto *binding = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal("memref-llvm.callbacks", slots->getType()));
  binding->setInitializer(llvm::Constant::getNullValue(slots->getType()));
  llvm::FunctionCallee callBack = module.getOrInsertFunction("memrefCallBack", builder.getVoidTy(), slots->getType(),
                                                             builder.getInt32Ty(), slots->getType());
  builder.CreateCall(callBack, {builder.CreateLoad(slots->getType(), binding), builder.getInt32(id), slots});
  if (function->getReturnType()->isVoidTy()) builder.CreateRetVoid();
  else builder.CreateRet(Cursor{builder, slots}.load(function->getReturnType()));
}

/// Turns each call of `function` into `isEnabled ? callback(...) : function(...)`, and gives what sets `isEnabled`.
static std::optional<llvm::Value *> addOptionalCallback(llvm::Function *function, int id) {
  if (function->isVarArg()) return std::nullopt;
  llvm::Module &module = *function->getParent();
  Builder builder(module.getContext());
  auto linkage = llvm::Function::InternalLinkage;
  auto define = [&](llvm::FunctionType *type, const char *name) {
    auto *defined = llvm::Function::Create(type, linkage, name, module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", defined));
    return defined;
  };
  auto *isEnabled =
      new llvm::GlobalVariable(module, builder.getInt1Ty(), false, linkage, builder.getFalse(), "memref-llvm.enabled");
  llvm::Function *callback = define(function->getFunctionType(), "memref-llvm.callback");
  defineCallback(callback, id);

  llvm::Function *choice = define(function->getFunctionType(), "memref-llvm.choice");
  function->replaceAllUsesWith(choice);
  llvm::Value *callee = builder.CreateSelect(builder.CreateLoad(builder.getInt1Ty(), isEnabled), callback, function);
  List<llvm::Value *> arguments;
  for (llvm::Argument &argument : choice->args()) arguments.push_back(&argument);
  llvm::CallInst *call = builder.CreateCall(function->getFunctionType(), callee, arguments);
  call->setAttributes(function->getAttributes().removeFnAttributes(module.getContext()));
  for (llvm::Function *each : {callback, choice}) each->setAttributes(call->getAttributes());
  if (call->getType()->isVoidTy()) builder.CreateRetVoid();
  else builder.CreateRet(call);

  llvm::Function *enable = define(llvm::FunctionType::get(builder.getVoidTy(), false), "memref-llvm.enable");
  builder.CreateStore(builder.getTrue(), isEnabled);
  builder.CreateRetVoid();
  return enable;
}

void addBridges(Exports &exports) {
  exports.add("addEntryPoint", addEntryPoint);
  exports.add("defineCallback", defineCallback);
  exports.add("addOptionalCallback", addOptionalCallback);
}

} // namespace memref
