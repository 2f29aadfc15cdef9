// The constant tables that describe built-ins. All engines share them, and starting one registers nothing.
// vm/builtins/builtin.h has the functions that make their rows.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/text.h"
#include "vm/model/class_role.h"
#include "vm/model/function.h"
#include "vm/model/signature.h"

namespace minphp {

struct StateType;

// A function, or a member of a class. builtin<>() makes one that may do anything but touch its caller's frame, and the
// methods below state more:  builtin<length>("strlen(string $string): int").pure().is(Intrinsic::Strlen)
struct Builtin {
  std::string_view signature;
  BuiltinBody function = nullptr;
  std::uint32_t hash = 0;
  bool takes_references = false;
  BuiltinFacts facts;

  // See BuiltinFacts::is_pure(). Converting an argument of any type can warn or call __toString, and so is not pure.
  [[nodiscard]] consteval Builtin pure() const { return only(effect::may_throw); }
  [[nodiscard]] consteval Builtin pure_but_warns() const { return only(effect::may_throw | effect::may_warn); }
  // Replaces the default effects.
  [[nodiscard]] consteval Builtin only(Effects effects) const {
    Builtin row = *this;
    row.facts.effects = with_implied(effects);
    return row;
  }
  // Call::direct_caller() needs one of these. Any built-in may make a trace, or ask for its caller's class.
  [[nodiscard]] consteval Builtin reads_caller() const { return only(facts.effects | effect::may_read_locals); }
  [[nodiscard]] consteval Builtin writes_caller() const {
    return only(facts.effects | effect::may_read_locals | effect::may_write_locals);
  }
  [[nodiscard]] consteval Builtin is(Intrinsic intrinsic) const {
    Builtin row = *this;
    row.facts.intrinsic = intrinsic;
    return row;
  }
  // For a function that only tells whether its argument has one of these types.
  [[nodiscard]] consteval Builtin tests_type(std::uint16_t types) const {
    Builtin row = only(0).is(Intrinsic::IsType);
    row.facts.tested_types = types;
    return row;
  }
  [[nodiscard]] consteval Builtin php_inlines(std::uint8_t fewest_arguments, std::uint8_t most_arguments) const {
    Builtin row = *this;
    row.facts.php_inlines = {fewest_arguments, most_arguments};
    return row;
  }
  [[nodiscard]] consteval Builtin php_frameless(std::uint8_t fewest_arguments, std::uint8_t most_arguments) const {
    Builtin row = *this;
    row.facts.php_frameless = {fewest_arguments, most_arguments};
    return row;
  }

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
  const StateType* state_type = nullptr;
  std::uint32_t hash = 0;
  ClassRole role = ClassRole::None;

  [[nodiscard]] bool is_named(std::string_view other) const { return equals_ignoring_case(name, other); }
  [[nodiscard]] consteval BuiltinClass is(ClassRole own) const {
    BuiltinClass row = *this;
    row.role = own;
    return row;
  }
};

struct BuiltinConstant {
  std::string_view name;
  std::uint32_t hash = 0;
  Type type = Type::Null;
  bool is_folded = false;
  std::int64_t integer = 0;  // or a float's bits
  std::string_view text;
  Value (*compute)(Vm& vm) = nullptr;
  std::string_view deprecation;  // what follows "is deprecated", if it is

  [[nodiscard]] bool is_named(std::string_view other) const { return name == other; }
  // Lets the compiler put in the value, an int or a string, which must then be the same in every engine.
  [[nodiscard]] consteval BuiltinConstant folded() const {
    BuiltinConstant row = *this;
    row.is_folded = true;
    return row;
  }
  [[nodiscard]] constexpr BuiltinConstant deprecated(std::string_view advice) const {
    BuiltinConstant row = *this;
    row.deprecation = advice;
    return row;
  }
};

// Who may change a setting, as PHP's INI_ constants. The host may change any, and a script only one that has `user`.
namespace setting_access {
inline constexpr std::uint8_t user = 1;
inline constexpr std::uint8_t per_directory = 2;
inline constexpr std::uint8_t system = 4;
inline constexpr std::uint8_t all = 7;
}  // namespace setting_access

struct BuiltinSetting {
  std::string_view name;
  std::uint32_t hash = 0;
  std::string_view default_value;                           // `{}` for what ini_get_all() gives as null
  bool (*apply)(Vm& vm, std::string_view value) = nullptr;  // false refuses the value; may be null
  std::uint8_t access = setting_access::all;

  [[nodiscard]] bool is_named(std::string_view other) const { return name == other; }
  // For one that ini_set() cannot change. `levels` is its access in PHP: 4, 6 or 2.
  [[nodiscard]] consteval BuiltinSetting host_only(std::uint8_t levels = setting_access::system) const {
    BuiltinSetting row = *this;
    row.access = levels;
    return row;
  }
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
