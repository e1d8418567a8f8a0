// The addon's entry point, and what concerns whole contexts, modules and types.
#include "marshal.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>

namespace memref {

static std::optional<std::string> verifyModule(llvm::Module *module) {
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (!llvm::verifyModule(*module, &stream)) return std::nullopt;
  return stream.str();
}

static llvm::SmallVector<char, 0> writeBitcode(llvm::Module *module) {
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(*module);
  writer.writeStrtab();
  return bytes;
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
  exports.add("writeBitcode", writeBitcode);

  exports.add("pointerType", [](llvm::LLVMContext *context, unsigned addressSpace) {
    return llvm::PointerType::get(*context, addressSpace);
  });
  exports.add("vectorType", vectorType);
  exports.add("arrayType", [](llvm::Type *element, uint64_t length) { return llvm::ArrayType::get(element, length); });
  exports.add("packedStructType", [](llvm::LLVMContext *context, List<llvm::Type *> fields) {
    return llvm::StructType::get(*context, fields, /*isPacked=*/true);
  });
  exports.add("setPackedBody", [](llvm::StructType *type, List<llvm::Type *> fields) {
    type->setBody(fields, /*isPacked=*/true);
  });

  addConstants(exports);
  addGlobals(exports);
  addInstructions(exports);
  addMetadata(exports);
  return object;
}

NODE_API_MODULE(memref_addon, initialize)

} // namespace memref
