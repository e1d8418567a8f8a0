// The addon's entry point, and what concerns whole contexts, modules and types.
#include "marshal.h"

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

static llvm::Module *copyModule(llvm::Module *module, llvm::LLVMContext *context) {
  if (!module->getContext().supportsTypedPointers()) context->enableOpaquePointers();
  auto bytes = writeBitcode(module);
  auto copy = llvm::parseBitcodeFile({{bytes.data(), bytes.size()}, module->getName()}, *context);
  if (!copy) throw Misuse(llvm::toString(copy.takeError()));
  return copy->release();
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
static std::vector<llvm::Value *> listedFunctions(llvm::Module *module, std::string listName) {
  std::multimap<uint64_t, llvm::Value *> byPriority;
  llvm::GlobalVariable *list = module->getNamedGlobal(listName);
  for (unsigned i = 0; list && list->hasInitializer() && i < list->getValueType()->getArrayNumElements(); ++i) {
    llvm::Constant *entry = list->getInitializer()->getAggregateElement(i);
    if (auto *function = llvm::dyn_cast<llvm::Function>(entry->getAggregateElement(1)))
      byPriority.emplace(entry->getAggregateElement(0u)->getUniqueInteger().getZExtValue(), function);
  }
  auto functions = llvm::make_second_range(byPriority);
  return {functions.begin(), functions.end()};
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
  exports.add("copyModule", copyModule);
  exports.add("functionNames", functionNames);
  exports.add("definitions", definitions);
  exports.add("listedFunctions", listedFunctions);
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
  addInstructions(exports);
  addMetadata(exports);
  return object;
}

NODE_API_MODULE(memref_addon, initialize)

} // namespace memref
