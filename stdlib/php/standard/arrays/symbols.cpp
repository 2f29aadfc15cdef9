// Between arrays and variables: extract and compact.
#include <algorithm>

#include "vm/sdk/builtin.h"
#include "vm/sdk/syntax.h"

namespace minphp {
namespace {

enum class Policy : std::uint8_t { Overwrite, Skip, PrefixSame, PrefixAll, PrefixInvalid, PrefixIfExists, IfExists };
constexpr std::int64_t extracts_references = 256;

// The variables of the code that called. Until something has needed the frame's symbol table, they are just those that
// the function names, and searching those few costs less than making the table.
class Variables {
 public:
  Variables(Vm& vm, Frame& frame) : vm_(vm), frame_(frame) {}

  // Null if the name has no cell.
  [[nodiscard]] Value* find(const String& name) const {
    constexpr std::size_t most_searched = 32;
    const FunctionCode& code = *frame_.function->code;
    if ((frame_.has(Frame::HasExtras) && frame_.extras->symbols != nullptr) || code.locals.size() > most_searched)
      return symbols_of(vm_, frame_).find(name);
    for (std::size_t slot = 0; slot < code.locals.size(); ++slot) {
      if (code.locals[slot] == name && slot != code.rest_slot()) return &frame_.slots()[slot];
    }
    return nullptr;
  }
  [[nodiscard]] Value& find_or_add(const String& name) const {
    Value* const cell = find(name);
    return cell != nullptr ? *cell : symbols_of(vm_, frame_).find_or_add(name);
  }

 private:
  Vm& vm_;
  Frame& frame_;
};

enum class Naming : std::uint8_t { Skipped, Plain, Prefixed };

Naming naming_for(Policy policy, Key key, const Variables& symbols) {
  if (key.is_int())
    return policy == Policy::PrefixAll || policy == Policy::PrefixInvalid ? Naming::Prefixed : Naming::Skipped;
  if (policy == Policy::Overwrite) return Naming::Plain;
  const String name(key.as_string());
  const Value* cell = symbols.find(name);
  const bool is_defined = cell != nullptr && !cell->is_undefined();
  const bool is_taken = is_defined || name == "this";
  switch (policy) {
    case Policy::Skip:
      return is_taken ? Naming::Skipped : Naming::Plain;
    case Policy::PrefixSame:
      return is_taken ? Naming::Prefixed : Naming::Plain;
    case Policy::PrefixAll:
      return name.empty() ? Naming::Skipped : Naming::Prefixed;
    case Policy::PrefixInvalid:
      return is_label(name) && name != "this" ? Naming::Plain : Naming::Prefixed;
    case Policy::PrefixIfExists:
      return is_defined ? Naming::Prefixed : cell != nullptr ? Naming::Plain : Naming::Skipped;
    default:
      return is_defined ? Naming::Plain : Naming::Skipped;
  }
}

Result<std::int64_t> extract(Call& call, const Value& source, std::int64_t flags, std::string_view prefix) {
  Vm& vm = call.vm();
  const bool binds = (flags & extracts_references) != 0;
  const std::int64_t type = flags & ~extracts_references;
  if (type < 0 || type > static_cast<std::int64_t>(Policy::IfExists)) {
    return call.value_error(2, "must be a valid extract type");
  }
  const auto policy = static_cast<Policy>(type);
  if (policy > Policy::Skip && policy < Policy::IfExists && call.argument_count() < 3) {
    return call.value_error(3, "is required when using this extract type");
  }
  if (!prefix.empty() && !is_label(prefix)) return call.value_error(3, "must be a valid identifier");
  Frame* const caller = call.direct_caller();
  if (caller == nullptr) return Failed{};
  const Variables symbols(vm, *caller);

  if (binds) {
    ArrayData& elements = call.argument(1).dereferenced().edit_array(vm.heap);
    for (const auto [key, value] : elements) value.make_reference(vm.heap);
  }
  const Array array = source.dereferenced().as_array();
  std::int64_t count = 0;
  for (const auto [key, value] : array) {
    const Naming naming = naming_for(policy, key, symbols);
    if (naming == Naming::Skipped) continue;
    String name = key.to_string(vm.heap);
    if (naming == Naming::Prefixed) name = call.string(concat(prefix, "_", name));
    if (!is_label(name)) continue;
    if (name == "this") return vm.throw_error("Cannot re-assign $this");
    Value& cell = symbols.find_or_add(name);
    if (binds) {
      cell = value;
    } else {
      assign(vm, cell, value.dereferenced());
    }
    if (vm.failed()) return Failed{};
    ++count;
  }
  return count;
}

struct Compaction {
  Call& call;
  Frame& caller;
  Variables symbols{call.vm(), caller};
  Array variables = Array::for_fields(call.heap(), call.argument_count());

  void add_named(const String& name) {
    const Value* cell = symbols.find(name);
    if (cell != nullptr && !cell->is_undefined()) {
      variables->set_field(name, cell->dereferenced());
    } else if (name != "this") {
      call.warning("Undefined variable $", name);
    } else if (caller.self.is_object()) {
      variables->set_field(name, caller.self);
    }
  }

  void add(std::size_t argument, const Value& names) {
    if (names.is_string()) return add_named(names.as_string());
    if (!names.is_array()) {
      return call.warning("Argument #", argument, " must be string or array of strings, ", value_name(names), " given");
    }
    const RecursionGuard guard(*names.as_array());
    if (guard.is_recursive()) return void(call.vm().throw_error("Recursion detected"));
    if (call.vm().stack_guard.overflows()) return;
    for (auto at = names.as_array().begin(); at != nullptr && !call.failed() && call.vm().tick(); ++at) {
      add(argument, Value((*at).value.dereferenced()));
    }
  }
};

Result<Array> compact(Call& call, const Value& first, Variadic rest) {
  Frame* const caller = call.direct_caller();
  if (caller == nullptr) return Failed{};
  Compaction compaction{call, *caller};
  compaction.add(1, first);
  for (std::size_t index = 0; index < rest.size() && !call.failed(); ++index) compaction.add(index + 2, rest[index]);
  return compaction.variables;
}

constexpr auto functions =
    builtin_table(builtin<extract>(R"(extract(array &?$array, int $flags = EXTR_OVERWRITE, string $prefix = ""): int)")
                      .writes_caller(),
                  builtin<compact>("compact($var_name, ...$var_names): array").reads_caller());

constexpr auto constants = builtin_table(
    constant("EXTR_OVERWRITE", Policy::Overwrite), constant("EXTR_SKIP", Policy::Skip),
    constant("EXTR_PREFIX_SAME", Policy::PrefixSame), constant("EXTR_PREFIX_ALL", Policy::PrefixAll),
    constant("EXTR_PREFIX_INVALID", Policy::PrefixInvalid), constant("EXTR_PREFIX_IF_EXISTS", Policy::PrefixIfExists),
    constant("EXTR_IF_EXISTS", Policy::IfExists), constant("EXTR_REFS", extracts_references));

}  // namespace

extern constexpr Builtins array_symbol_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
