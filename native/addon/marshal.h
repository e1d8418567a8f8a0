// Turns plain C++ functions over LLVM's types into JavaScript functions over llvm-bindings' wrappers.
// The wrappers' classes (Value, Type, Module, ...) are in the global namespace; LLVM's own are in llvm::.
#pragma once

#include <IR/index.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace memref {

template <typename T> using List = llvm::SmallVector<T, 8>;
using Bytes = llvm::ArrayRef<uint8_t>;
using Builder = llvm::IRBuilder<>;

/// Reaches JavaScript as a TypeError. A release build of LLVM checks nothing, so we check what would crash.
struct Misuse : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char *expectation) {
  if (!condition) throw Misuse(expectation);
}

/// A checked llvm::cast.
template <typename To, typename From> To *as(From *from) {
  auto *to = llvm::dyn_cast_or_null<To>(from);
  require(to, "an argument is the wrong kind of LLVM object");
  return to;
}

/// The enumerator in [first, last] that LLVM's assembly spells `name`.
template <typename Enum, typename Spell> Enum enumNamed(const std::string &name, Enum first, Enum last, Spell spell) {
  for (int value = int(first); value <= int(last); ++value)
    if (name == spell(Enum(value))) return Enum(value);
  throw Misuse("LLVM 14 has no '" + name + "' of this kind");
}

template <typename T> struct Tag {};

inline Napi::Value read(Tag<Napi::Value>, Napi::Value js) { return js; }
inline Napi::BigInt read(Tag<Napi::BigInt>, Napi::Value js) { return js.As<Napi::BigInt>(); }
inline bool read(Tag<bool>, Napi::Value js) { return js.As<Napi::Boolean>(); }
inline int read(Tag<int>, Napi::Value js) { return js.As<Napi::Number>(); }
inline unsigned read(Tag<unsigned>, Napi::Value js) { return js.As<Napi::Number>(); }
inline uint64_t read(Tag<uint64_t>, Napi::Value js) { return js.As<Napi::Number>().Int64Value(); }
inline std::string read(Tag<std::string>, Napi::Value js) { return js.As<Napi::String>(); }
inline Builder *read(Tag<Builder *>, Napi::Value js) { return ::IRBuilder::Extract(js); }
inline llvm::Module *read(Tag<llvm::Module *>, Napi::Value js) { return ::Module::Extract(js); }
inline llvm::LLVMContext *read(Tag<llvm::LLVMContext *>, Napi::Value js) { return &::LLVMContext::Extract(js); }

inline Bytes read(Tag<Bytes>, Napi::Value js) {
  auto array = js.As<Napi::Uint8Array>();
  return {array.Data(), array.ByteLength()};
}

template <typename T> T *read(Tag<T *>, Napi::Value js) {
  if constexpr (std::is_base_of_v<llvm::Value, T>) return as<T>(::Value::Extract(js));
  else if constexpr (std::is_base_of_v<llvm::Type, T>) return as<T>(::Type::Extract(js));
  else return as<T>(::Metadata::Extract(js));
}

template <typename T> List<T> read(Tag<List<T>>, Napi::Value js) {
  auto array = js.As<Napi::Array>();
  List<T> list;
  for (uint32_t i = 0, length = array.Length(); i < length; ++i) list.push_back(read(Tag<T>{}, array.Get(i)));
  return list;
}

template <typename T> std::optional<T> read(Tag<std::optional<T>>, Napi::Value js) {
  return js.IsUndefined() ? std::nullopt : std::optional<T>(read(Tag<T>{}, js));
}

inline Napi::Value write(Napi::Env env, bool value) { return Napi::Boolean::New(env, value); }
inline Napi::Value write(Napi::Env env, double value) { return Napi::Number::New(env, value); }
inline Napi::Value write(Napi::Env env, const std::string &text) { return Napi::String::New(env, text); }
inline Napi::Value write(Napi::Env env, llvm::Value *value) { return ::Value::New(env, value); }
inline Napi::Value write(Napi::Env env, llvm::Type *type) { return ::Type::New(env, type); }
inline Napi::Value write(Napi::Env env, llvm::Metadata *metadata) { return ::Metadata::New(env, metadata); }
inline Napi::Value write(Napi::Env env, llvm::Module *module) { return ::Module::New(env, module); }

inline Napi::Value write(Napi::Env env, const llvm::SmallVectorImpl<char> &bytes) {
  return Napi::Buffer<char>::Copy(env, bytes.data(), bytes.size());
}

template <typename T> Napi::Value write(Napi::Env env, const std::vector<T> &list) {
  auto array = Napi::Array::New(env, list.size());
  for (uint32_t i = 0; i < list.size(); ++i) array.Set(i, write(env, list[i]));
  return array;
}

template <typename T> Napi::Value write(Napi::Env env, const std::optional<T> &value) {
  return value ? write(env, *value) : env.Undefined();
}

template <typename Result, typename... Parameters, size_t... I>
Napi::Value call(Result (*function)(Parameters...), const Napi::CallbackInfo &info, std::index_sequence<I...>) {
  if constexpr (std::is_void_v<Result>) {
    function(read(Tag<Parameters>{}, info[I])...);
    return info.Env().Undefined();
  } else {
    return write(info.Env(), function(read(Tag<Parameters>{}, info[I])...));
  }
}

/// The addon's exports. src/llvm/addon.ts declares and documents each of them.
class Exports {
public:
  explicit Exports(Napi::Object object) : object(object) {}

  /// Exports a function, or a lambda that captures nothing.
  template <typename Callable> void add(const char *name, Callable callable) { addPointer(name, +callable); }

private:
  template <typename Result, typename... Parameters> void addPointer(const char *name, Result (*function)(Parameters...)) {
    auto entry = [function, name](const Napi::CallbackInfo &info) {
      try {
        return call(function, info, std::index_sequence_for<Parameters...>{});
      } catch (const Misuse &misuse) {
        throw Napi::TypeError::New(info.Env(), std::string(name) + ": " + misuse.what());
      }
    };
    object.Set(name, Napi::Function::New(object.Env(), entry, name));
  }

  Napi::Object object;
};

void addBridges(Exports &exports);
void addConstants(Exports &exports);
void addGlobals(Exports &exports);
void addGrowth(Exports &exports);
void addInstructions(Exports &exports);
void addMetadata(Exports &exports);
void addSignatures(Exports &exports);

} // namespace memref
