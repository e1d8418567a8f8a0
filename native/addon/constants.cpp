// Exact scalar constants, and aggregates built in bulk.
#include "marshal.h"

namespace memref {

/// The low `width` bits of a bigint, in two's complement.
static llvm::APInt lowBits(Napi::BigInt value, unsigned width) {
  List<uint64_t> words(std::max<size_t>(value.WordCount(), 1));
  size_t count = words.size();
  int isNegative = 0;
  value.ToWords(&isNegative, &count, words.data());
  llvm::APInt magnitude(width, words);
  return isNegative ? -magnitude : magnitude;
}

static unsigned scalarWidth(llvm::Type *type) {
  require(type->isIntegerTy() || type->isFloatingPointTy(), "expected an integer or floating-point type");
  return type->getScalarSizeInBits();
}

static llvm::Constant *fromBits(llvm::Type *type, const llvm::APInt &bits) {
  if (type->isIntegerTy()) return llvm::ConstantInt::get(type, bits);
  return llvm::ConstantFP::get(type->getContext(), llvm::APFloat(type->getFltSemantics(), bits));
}

static uint64_t memberCount(llvm::Type *type) {
  if (auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) return vector->getNumElements();
  if (auto *array = llvm::dyn_cast<llvm::ArrayType>(type)) return array->getNumElements();
  return as<llvm::StructType>(type)->getNumElements();
}

static llvm::Type *memberType(llvm::Type *type, uint64_t index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

static llvm::Constant *aggregateConstant(llvm::Type *type, List<llvm::Constant *> members) {
  require(members.size() == memberCount(type), "the number of members does not match the type");
  for (size_t i = 0; i < members.size(); ++i)
    require(members[i]->getType() == memberType(type, i), "a member's type does not match the aggregate's");
  if (type->isVectorTy()) return llvm::ConstantVector::get(members);
  if (auto *array = llvm::dyn_cast<llvm::ArrayType>(type)) return llvm::ConstantArray::get(array, members);
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), members);
}

/// Whether LLVM stores constants of this type as one run of bytes, without an object for each element.
static bool isFlat(llvm::Type *type) {
  return (type->isArrayTy() || type->isVectorTy()) &&
         llvm::ConstantDataSequential::isElementTypeCompatible(memberType(type, 0));
}

static llvm::Constant *flatConstant(llvm::Type *type, llvm::StringRef bytes) {
  auto make = type->isVectorTy() ? llvm::ConstantDataVector::getRaw : llvm::ConstantDataArray::getRaw;
  return make(bytes, memberCount(type), memberType(type, 0));
}

static llvm::StringRef take(Bytes &bytes, uint64_t count) {
  require(count <= bytes.size(), "the data is too short for the type");
  llvm::StringRef taken(reinterpret_cast<const char *>(bytes.data()), count);
  bytes = bytes.drop_front(count);
  return taken;
}

/// Consumes one value of `type` from the front of `bytes`.
static llvm::Constant *takeConstant(llvm::Type *type, Bytes &bytes) {
  if (isFlat(type)) return flatConstant(type, take(bytes, memberCount(type) * (scalarWidth(memberType(type, 0)) / 8)));
  if (type->isAggregateType() || type->isVectorTy()) {
    List<llvm::Constant *> members;
    for (uint64_t i = 0, count = memberCount(type); i < count; ++i)
      members.push_back(takeConstant(memberType(type, i), bytes));
    return aggregateConstant(type, std::move(members));
  }
  unsigned width = scalarWidth(type);
  List<uint64_t> words((width + 63) / 64);
  llvm::StringRef taken = take(bytes, (width + 7) / 8);
  memcpy(words.data(), taken.data(), taken.size());
  return fromBits(type, llvm::APInt(width, words));
}

static llvm::Constant *dataConstant(llvm::Type *type, Bytes bytes) {
  llvm::Constant *constant = takeConstant(type, bytes);
  require(bytes.empty(), "the data is too long for the type");
  return constant;
}

static llvm::Constant *splatConstant(llvm::Type *type, llvm::Constant *element) {
  if (type == element->getType()) return element;
  require(type->isArrayTy() || type->isVectorTy(), "the element's type is not that of the array or vector");
  uint64_t count = memberCount(type);
  llvm::Constant *member = splatConstant(memberType(type, 0), element);
  if (count == 0 || member->isNullValue()) return llvm::Constant::getNullValue(type);

  // LLVM uniques constants, so the rows of a nested splat are all one object.
  auto *integer = llvm::dyn_cast<llvm::ConstantInt>(member);
  auto *real = llvm::dyn_cast<llvm::ConstantFP>(member);
  if (!isFlat(type) || !(integer || real)) return aggregateConstant(type, List<llvm::Constant *>(count, member));

  llvm::APInt bits = integer ? integer->getValue() : real->getValueAPF().bitcastToAPInt();
  size_t size = bits.getBitWidth() / 8;
  std::string bytes(count * size, '\0');
  for (size_t at = 0; at < bytes.size(); at += size) memcpy(&bytes[at], bits.getRawData(), size);
  return flatConstant(type, bytes);
}

void addConstants(Exports &exports) {
  exports.add("scalarConstant", [](llvm::Type *type, Napi::BigInt bits) {
    return fromBits(type, lowBits(bits, scalarWidth(type)));
  });
  exports.add("poison", [](llvm::Type *type) { return llvm::PoisonValue::get(type); });
  exports.add("aggregateConstant", aggregateConstant);
  exports.add("dataConstant", dataConstant);
  exports.add("splatConstant", splatConstant);
  exports.add("blockAddress", [](llvm::BasicBlock *block) { return llvm::BlockAddress::get(block); });
}

} // namespace memref
