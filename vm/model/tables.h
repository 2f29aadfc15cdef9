// The constant tables that describe built-ins. All engines share them, and starting one registers nothing.
// vm/builtins/builtin.h has the functions that make their rows.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/text.h"
#include "vm/model/function.h"
#include "vm/model/signature.h"

namespace minphp {

struct NativeType;

// A function, or a member of a class.
struct Builtin {
  std::string_view signature;
  NativeFunction function = nullptr;
  std::uint32_t hash = 0;
  bool takes_references = false;

  [[nodiscard]] constexpr std::string_view name() const {
    SignatureReader reader(signature);
    reader.modifiers();
    return reader.word();
  }
  [[nodiscard]] bool is_named(std::string_view other) const { return equals_ignoring_case(name(), other); }
};

struct BuiltinClass {
  std::string_view header;
  std::string_view name;
  std::span<const Builtin> members;
  const NativeType* native_type = nullptr;
  std::uint32_t hash = 0;

  [[nodiscard]] bool is_named(std::string_view other) const { return equals_ignoring_case(name, other); }
};

struct BuiltinConstant {
  std::string_view name;
  std::uint32_t hash = 0;
  Type type = Type::Null;
  std::int64_t integer = 0;  // or a float's bits
  std::string_view text;
  Value (*compute)(Vm& vm) = nullptr;
  std::string_view deprecation;  // what follows "is deprecated", if it is

  [[nodiscard]] bool is_named(std::string_view other) const { return name == other; }
  [[nodiscard]] constexpr BuiltinConstant deprecated(std::string_view advice) const {
    BuiltinConstant row = *this;
    row.deprecation = advice;
    return row;
  }
};

struct BuiltinSetting {
  std::string_view name;
  std::uint32_t hash = 0;
  std::string_view default_value;
  bool (*apply)(Vm& vm, std::string_view value) = nullptr;  // false refuses the value; may be null

  [[nodiscard]] bool is_named(std::string_view other) const { return name == other; }
};

// Another name for a class or a function. A short name is a last resort, which a script's own declaration beats.
struct BuiltinAlias {
  std::string_view name;
  std::uint32_t hash = 0;
  std::string_view target;
  bool is_short_name = false;

  [[nodiscard]] bool is_named(std::string_view other) const { return equals_ignoring_case(name, other); }
};

// What one source file contributes.
struct Builtins {
  std::span<const Builtin> functions;
  std::span<const BuiltinClass> classes;
  std::span<const BuiltinConstant> constants;
  std::span<const BuiltinSetting> settings;
  std::span<const BuiltinAlias> class_aliases;
  std::span<const BuiltinAlias> function_aliases;
};

struct Module {
  std::string_view extension;  // as extension_loaded() knows it; several modules may share one
  std::span<const Builtins* const> parts;
};

}  // namespace minphp
