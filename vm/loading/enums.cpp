#include "vm/loading/enums.h"

#include "vm/builtins/builtin.h"
#include "vm/semantics/constants.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

Result<Array> cases(Call& call) {
  Array list(call.heap());
  for (const auto& constant : call.called_class().own_constants) {
    if (constant->code->is_case) list->append(constant_value(call.vm(), *constant));
    if (call.failed()) return Failed{};
  }
  return list;
}

template <bool must_exist>
Result<Value> from(Call& call, const Value& given) {
  Class& klass = call.called_class();
  const TypeDeclaration backing{klass.code->backing_type};
  Value value = given;
  if (!coerce_to_type(call.vm(), TypeCheck(backing), value, nullptr, runs_strictly(call.frame().caller))) {
    return call.type_error(1, "must be of type ", backing.to_string(), ", ", value_name(value), " given");
  }
  if (!initialize_class(call.vm(), klass)) return Failed{};
  if (const Value* found = klass.cases_by_value->find(as_key(value))) return *found;
  if (!must_exist) return nullptr;
  return call.vm().throw_new("ValueError",
                             value.is_int() ? concat(value.as_int()) : concat("\"", value.as_string(), "\""),
                             " is not a valid backing value for enum ", klass.name);
}

constexpr auto methods = builtin_table(builtin<cases>("static cases(): array"),
                                       builtin<from<true>>("static from(string|int $value): static"),
                                       builtin<from<false>>("static tryFrom(string|int $value): ?static"));

}  // namespace

constexpr std::span<const Builtin> enum_methods = methods;

}  // namespace minphp
