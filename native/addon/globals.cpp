// Global variables, aliases, functions' attributes and intrinsics.
#include "marshal.h"

#include <llvm/IR/Intrinsics.h>

namespace memref {

using Global = llvm::GlobalValue;

static llvm::Value *createGlobal(llvm::Module *module, llvm::Type *type, bool isConstant, unsigned linkage,
                                 std::string name, unsigned addressSpace) {
  return new llvm::GlobalVariable(*module, type, isConstant, Global::LinkageTypes(linkage), nullptr, name, nullptr,
                                  Global::NotThreadLocal, addressSpace);
}

static llvm::Value *createAlias(llvm::Module *module, llvm::Type *type, unsigned linkage, std::string name,
                                llvm::Constant *aliasee) {
  unsigned addressSpace = as<llvm::PointerType>(aliasee->getType())->getAddressSpace();
  return llvm::GlobalAlias::create(type, addressSpace, Global::LinkageTypes(linkage), name, aliasee, module);
}

static void setComdat(llvm::GlobalObject *global, std::string name, std::string selection) {
  using Comdat = llvm::Comdat;
  static const char *const names[] = {"any", "exactmatch", "largest", "nodeduplicate", "samesize"};
  Comdat *comdat = global->getParent()->getOrInsertComdat(name);
  comdat->setSelectionKind(enumNamed(selection, Comdat::Any, Comdat::SameSize, [](int each) { return names[each]; }));
  global->setComdat(comdat);
}

/// An invalid attribute if LLVM 14 does not know the name.
static llvm::Attribute makeAttribute(llvm::LLVMContext &context, const std::string &name, Napi::Value value) {
  using Attribute = llvm::Attribute;
  if (value.IsString()) return Attribute::get(context, name, read(Tag<std::string>{}, value));
  Attribute::AttrKind kind = Attribute::getAttrKindFromName(name);
  if (kind == Attribute::None) return {};
  if (Attribute::isTypeAttrKind(kind)) return Attribute::get(context, kind, read(Tag<llvm::Type *>{}, value));
  if (Attribute::isIntAttrKind(kind)) return Attribute::get(context, kind, read(Tag<uint64_t>{}, value));
  return Attribute::get(context, kind);
}

static bool addAttribute(llvm::Value *target, int position, std::string name, Napi::Value value) {
  llvm::Attribute attribute = makeAttribute(target->getContext(), name, value);
  if (!attribute.isValid()) return false;
  if (auto *function = llvm::dyn_cast<llvm::Function>(target)) function->addAttributeAtIndex(position, attribute);
  else as<llvm::CallBase>(target)->addAttributeAtIndex(position, attribute);
  return true;
}

static void extendArgument(llvm::CallBase *call, unsigned index, bool isSigned) {
  using Attribute = llvm::Attribute;
  // Where the callee is named, `paramHasAttr` asks it too.
  if (call->paramHasAttr(index, Attribute::SExt) || call->paramHasAttr(index, Attribute::ZExt)) return;
  call->addParamAttr(index, isSigned ? Attribute::SExt : Attribute::ZExt);
}

static std::optional<std::string> stringAttribute(llvm::Function *function, std::string name) {
  if (!function->hasFnAttribute(name)) return std::nullopt;
  return function->getFnAttribute(name).getValueAsString().str();
}

/// Matching the signature against the intrinsic's description both checks it and yields the overloaded types.
static std::optional<llvm::Value *> declareIntrinsic(llvm::Module *module, std::string name, llvm::FunctionType *type) {
  namespace Intrinsic = llvm::Intrinsic;
  Intrinsic::ID id = llvm::StringRef(name).startswith("llvm.") ? llvm::Function::lookupIntrinsicID(name) : 0;
  if (id == Intrinsic::not_intrinsic) return std::nullopt;

  List<Intrinsic::IITDescriptor> description;
  Intrinsic::getIntrinsicInfoTableEntries(id, description);
  llvm::ArrayRef<Intrinsic::IITDescriptor> unmatched = description;
  List<llvm::Type *> overloads;
  if (Intrinsic::matchIntrinsicSignature(type, unmatched, overloads) != Intrinsic::MatchIntrinsicTypes_Match ||
      Intrinsic::matchIntrinsicVarArg(type->isVarArg(), unmatched))
    return std::nullopt;
  return Intrinsic::getDeclaration(module, id, overloads);
}

void addGlobals(Exports &exports) {
  exports.add("createGlobal", createGlobal);
  exports.add("createAlias", createAlias);
  exports.add("setLinkage", [](Global *global, unsigned linkage) { global->setLinkage(Global::LinkageTypes(linkage)); });
  exports.add("setVisibility", [](Global *global, unsigned visibility) {
    global->setVisibility(Global::VisibilityTypes(visibility));
  });
  exports.add("setUnnamedAddress", [](Global *global, bool onlyLocally) {
    global->setUnnamedAddr(onlyLocally ? Global::UnnamedAddr::Local : Global::UnnamedAddr::Global);
  });
  exports.add("setDsoLocal", [](Global *global) { global->setDSOLocal(true); });
  exports.add("setThreadLocal", [](Global *global) { global->setThreadLocal(true); });
  exports.add("setExternallyInitialized", [](llvm::GlobalVariable *global) { global->setExternallyInitialized(true); });
  exports.add("setSection", [](llvm::GlobalObject *global, std::string section) { global->setSection(section); });
  exports.add("setComdat", setComdat);
  exports.add("setPersonality", [](llvm::Function *function, llvm::Constant *to) { function->setPersonalityFn(to); });
  exports.add("setGarbageCollector", [](llvm::Function *function, std::string name) { function->setGC(name); });
  exports.add("addAttribute", addAttribute);
  exports.add("extendArgument", extendArgument);
  exports.add("stringAttribute", stringAttribute);
  exports.add("isDeclaration", [](Global *global) { return global->isDeclarationForLinker(); });
  exports.add("nameOf", [](Global *global) { return global->getName().str(); });
  exports.add("setName", [](Global *global, std::string name) { global->setName(name); });
  exports.add("valueTypeOf", [](Global *global) { return global->getValueType(); });
  exports.add("isStrong", [](Global *global) { return global->isStrongDefinitionForLinker(); });
  exports.add("isLocal", [](Global *global) { return global->hasLocalLinkage(); });
  exports.add("declareIntrinsic", declareIntrinsic);
}

} // namespace memref
