// The addon's entry point, and what concerns whole contexts, modules and types.
#include "marshal.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>

#include <map>

namespace memref {

static std::optional<std::string> verifyModule(llvm::Module *module) {
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (!llvm::verifyModule(*module, &stream)) return std::nullopt;
  return stream.str();
}

static std::optional<std::string> firstInvalidFunction(llvm::Module *module) {
  for (llvm::Function &function : *module)
    if (llvm::verifyFunction(function)) return function.getName().str();
  return std::nullopt;
}

static llvm::SmallVector<char, 0> writeBitcode(llvm::Module *module) {
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(*module);
  writer.writeStrtab();
  return bytes;
}

static llvm::Module *readBitcode(Bytes bytes, llvm::LLVMContext *context) {
  auto module = llvm::parseBitcodeFile({llvm::toStringRef(bytes), "module"}, *context);
  if (!module) throw Misuse(llvm::toString(module.takeError()));
  return module->release();
}

static std::vector<std::string> functionNames(llvm::Module *module) {
  std::vector<std::string> names;
  for (llvm::Function &function : *module)
    if (function.hasName() && !function.isIntrinsic()) names.push_back(function.getName().str());
  return names;
}

static std::vector<llvm::Value *> definitions(llvm::Module *module) {
  std::vector<llvm::Value *> defined;
  for (llvm::GlobalValue &global : module->global_values())
    if (!global.isDeclarationForLinker()) defined.push_back(&global);
  return defined;
}

/// An entry of the list is a priority, a function and a global that goes with it.
static std::multimap<uint64_t, llvm::Function *> functionsByPriority(llvm::GlobalVariable *list) {
  std::multimap<uint64_t, llvm::Function *> byPriority;
  for (unsigned i = 0; list && list->hasInitializer() && i < list->getValueType()->getArrayNumElements(); ++i) {
    llvm::Constant *entry = list->getInitializer()->getAggregateElement(i);
    if (auto *function = llvm::dyn_cast<llvm::Function>(entry->getAggregateElement(1)))
      byPriority.emplace(entry->getAggregateElement(0u)->getUniqueInteger().getZExtValue(), function);
  }
  return byPriority;
}

static std::vector<llvm::Value *> listedFunctions(llvm::Module *module, std::string listName) {
  auto byPriority = functionsByPriority(module->getNamedGlobal(listName));
  auto functions = llvm::make_second_range(byPriority);
  return {functions.begin(), functions.end()};
}

static void useInitArrays(llvm::Module *module) {
  constexpr uint64_t defaultPriority = 65535;
  std::vector<llvm::Constant *> slots;
  for (auto [listName, section] : {std::pair{"llvm.global_ctors", ".init_array"}, {"llvm.global_dtors", ".fini_array"}}) {
    llvm::GlobalVariable *list = module->getNamedGlobal(listName);
    for (auto [priority, function] : functionsByPriority(list)) {
      auto *slot = new llvm::GlobalVariable(*module, function->getType(), false, llvm::GlobalValue::PrivateLinkage,
                                            function, "listed");
      slot->setSection(section + (priority == defaultPriority ? "" : "." + std::to_string(priority)));
      slot->setAlignment(module->getDataLayout().getPointerABIAlignment(0));
      slots.push_back(slot);
    }
    if (list) list->eraseFromParent();
  }
  if (slots.empty()) return;

  // Nothing refers to the slots, so they join the list of what LLVM must keep.
  if (llvm::GlobalVariable *kept = module->getNamedGlobal("llvm.compiler.used")) {
    if (kept->hasInitializer())
      for (llvm::Value *each : kept->getInitializer()->operands()) slots.push_back(as<llvm::Constant>(each));
    kept->eraseFromParent();
  }
  auto *type = llvm::ArrayType::get(slots[0]->getType(), slots.size());
  auto *kept = new llvm::GlobalVariable(*module, type, false, llvm::GlobalValue::AppendingLinkage,
                                        llvm::ConstantArray::get(type, slots), "llvm.compiler.used");
  kept->setSection("llvm.metadata");
}

static bool isDivisible(llvm::Module *module) {
  for (llvm::Function &function : *module) {
    // These give a function sections that are grouped with others, or linked to them.
    if (function.hasPersonalityFn() || function.hasFnAttribute("patchable-function-entry") || function.hasGC()) return false;
    for (llvm::BasicBlock &block : function)
      for (llvm::Instruction &each : block)
        if (auto *call = llvm::dyn_cast<llvm::CallBase>(&each); block.hasAddressTaken() || (call && call->isInlineAsm()))
          return false;
  }
  return module->alias_empty() && module->ifunc_empty() && module->getComdatSymbolTable().empty() &&
         module->getModuleInlineAsm().empty() && !module->getNamedMetadata("llvm.dbg.cu");
}

static double globalsSize(llvm::Module *module) {
  double size = 0;
  for (llvm::GlobalVariable &global : module->globals())
    if (global.hasInitializer()) size += module->getDataLayout().getTypeAllocSize(global.getValueType());
  return size;
}

static llvm::Type *vectorType(llvm::Type *element, unsigned length) {
  require(length > 0 && llvm::VectorType::isValidElementType(element), "a vector holds one or more scalars");
  return llvm::FixedVectorType::get(element, length);
}

static Napi::Object initialize(Napi::Env, Napi::Object object) {
  Exports exports(object);
  exports.add("enableOpaquePointers", [](llvm::LLVMContext *context) { context->enableOpaquePointers(); });
  exports.add("disposeContext", [](llvm::LLVMContext *context) { delete context; });
  exports.add("disposeBuilder", [](Builder *builder) { delete builder; });
  exports.add("verifyModule", verifyModule);
  exports.add("firstInvalidFunction", firstInvalidFunction);
  exports.add("writeBitcode", writeBitcode);
  exports.add("readBitcode", readBitcode);
  exports.add("hasTypedPointers", [](llvm::Module *module) { return module->getContext().supportsTypedPointers(); });
  exports.add("functionNames", functionNames);
  exports.add("definitions", definitions);
  exports.add("listedFunctions", listedFunctions);
  exports.add("useInitArrays", useInitArrays);
  exports.add("isDivisible", isDivisible);
  exports.add("globalsSize", globalsSize);

  exports.add("pointerType", [](llvm::LLVMContext *context, unsigned addressSpace) {
    return llvm::PointerType::get(*context, addressSpace);
  });
  exports.add("integerWidth", [](llvm::IntegerType *type) { return double(type->getBitWidth()); });
  exports.add("vectorType", vectorType);
  exports.add("arrayType", [](llvm::Type *element, uint64_t length) { return llvm::ArrayType::get(element, length); });
  exports.add("packedStructType", [](llvm::LLVMContext *context, List<llvm::Type *> fields) {
    return llvm::StructType::get(*context, fields, /*isPacked=*/true);
  });
  exports.add("setPackedBody", [](llvm::StructType *type, List<llvm::Type *> fields) {
    type->setBody(fields, /*isPacked=*/true);
  });

  addBridges(exports);
  addConstants(exports);
  addGlobals(exports);
  addGrowth(exports);
  addInstructions(exports);
  addMetadata(exports);
  addSignatures(exports);
  return object;
}

NODE_API_MODULE(memref_addon, initialize)

} // namespace memref
