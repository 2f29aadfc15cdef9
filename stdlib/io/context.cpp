#include "stdlib/io/context.h"

#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

struct DefaultContext final : PlainState<DefaultContext> {
  explicit DefaultContext(Vm& vm) : context(make_resource<StreamContext>(vm)) {}

  Ref<StreamContext> context;
};

}  // namespace

void StreamContext::set_option(Key wrapper, Key name, const Value& value) {
  Value& group = options.edit(vm_.heap).find_or_add(wrapper);
  if (!group.is_array()) group = Array();
  group.edit_array(vm_.heap).set(name, value.dereferenced());
}

bool StreamContext::set_options(const Array& groups) {
  for (const auto [wrapper, group] : groups) {
    if (!wrapper.is_string() || !group.dereferenced().is_array()) {
      vm_.throw_new("ValueError", R"(Options should have the form ["wrappername"]["optionname"] = $value)");
      return false;
    }
    const Array held = group.dereferenced().as_array();
    for (const auto [name, value] : held) {
      if (name.is_string()) set_option(wrapper, name, value);
    }
  }
  return true;
}

bool StreamContext::set_parameters(Call& call, const Array& parameters) {
  if (const Value* given = parameters->find_text("notification")) {
    const Value callback = given->dereferenced();
    std::string problem;
    if (!resolve_callable(vm_, callback, &problem)) {
      if (!call.failed()) call.type_error(1, "must be an array with valid callbacks as values, ", problem);
      return false;
    }
    notification = callback;
  }
  const Value* given = parameters->find_text("options");
  if (given == nullptr) return true;
  if (given->dereferenced().is_array()) return set_options(Array(given->dereferenced().as_array()));
  vm_.type_error("Invalid stream/context parameter");
  return false;
}

void notify(Vm& vm, const Ref<Resource>& context, const Notice& notice) {
  const Value callback = context ? static_cast<const StreamContext&>(*context).notification : Value();
  if (callback.is_undefined() || vm.failed()) return;
  std::string problem;
  const Callable callable = resolve_callable(vm, callback, &problem);
  if (callable) {
    callable.call(vm, {static_cast<std::int64_t>(notice.code), notice.is_error ? 2 : 0,
                       notice.message ? Value(String(vm.heap, *notice.message)) : Value(nullptr), notice.message_code,
                       notice.transferred, notice.total});
  } else if (!vm.failed()) {
    vm.throw_error("Invalid callback ", callable_name(vm, callback), ", ", problem);
  }
}

Ref<StreamContext> default_context(Vm& vm) { return vm.state<DefaultContext>().context; }

Ref<Resource> context_argument(Call& call, Resource* given) {
  if (given == nullptr) return default_context(call.vm());
  if (given->type_name() == context_type) return Ref<Resource>(given);
  invalid_resource(call, "Stream-Context");
  return nullptr;
}

Value context_option(const Ref<Resource>& context, std::string_view wrapper, std::string_view name) {
  const Value* group = context ? static_cast<const StreamContext&>(*context).options->find_text(wrapper) : nullptr;
  const Value* option = group != nullptr ? group->as_array()->find_text(name) : nullptr;
  return option != nullptr ? *option : Value();
}

}  // namespace minphp
