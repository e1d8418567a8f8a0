// Generic metadata: enough for alias scopes, access groups, loop hints, branch weights and `nontemporal`.
#include "marshal.h"

namespace memref {

using Operands = List<llvm::Metadata *>;

static llvm::Metadata *selfReferentialNode(llvm::LLVMContext *context, Operands operands) {
  operands.insert(operands.begin(), nullptr);
  llvm::MDNode *node = llvm::MDNode::getDistinct(*context, operands);
  node->replaceOperandWith(0, node);
  return node;
}

static void setMetadata(llvm::Value *target, std::string kind, llvm::MDNode *node) {
  if (auto *global = llvm::dyn_cast<llvm::GlobalObject>(target)) global->setMetadata(kind, node);
  else as<llvm::Instruction>(target)->setMetadata(kind, node);
}

void addMetadata(Exports &exports) {
  using Context = llvm::LLVMContext;
  exports.add("metadataString", [](Context *context, std::string text) { return llvm::MDString::get(*context, text); });
  exports.add("metadataConstant", [](llvm::Constant *constant) { return llvm::ConstantAsMetadata::get(constant); });
  exports.add("metadataNode", [](Context *context, Operands operands) { return llvm::MDNode::get(*context, operands); });
  exports.add("distinctNode", [](Context *context, Operands operands) {
    return llvm::MDNode::getDistinct(*context, operands);
  });
  exports.add("selfReferentialNode", selfReferentialNode);
  exports.add("metadataAsValue", [](Context *context, llvm::Metadata *metadata) {
    return llvm::MetadataAsValue::get(*context, metadata);
  });
  exports.add("setMetadata", setMetadata);
}

} // namespace memref
