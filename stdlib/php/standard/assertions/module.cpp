// The deprecated ways to steer assert(): assert_options() and the assert. settings.
#include <array>

#include "stdlib/support/failed_assertion.h"
#include "stdlib/support/setting_messages.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum Option : std::uint8_t { Active = 1, Callback, Bail, Warning, Exception };

constexpr std::string_view setting_of(Option option) {
  constexpr std::array names{"assert.active", "assert.callback", "assert.bail", "assert.warning", "assert.exception"};
  return names[option - Active];
}

struct AssertionState final : PlainState<AssertionState> {
  Value callback;  // from assert_options(); undefined while the setting names it
  bool is_in_assert_options = false;
};

bool is_on(Vm& vm, Option option) { return setting_is_on(*vm.settings.get(setting_of(option))); }

Value callback_of(Vm& vm) {
  if (const Value& given = vm.state<AssertionState>().callback; given.is_set()) return given;
  const std::string_view name = *vm.settings.get(setting_of(Callback));
  return name.empty() ? Value(nullptr) : Value(String(vm.heap, name));
}

void call_back(Call& call, const Value& callback, const Value& description) {
  Vm& vm = call.vm();
  std::string problem;
  const Callable callable = resolve_callable(vm, callback, &problem);
  if (!callable) {
    if (!vm.failed()) vm.throw_error("Invalid callback ", callable_name(vm, callback), ", ", problem);
    return;
  }
  const SourcePosition position = vm.position();
  const std::array<Value, 4> arguments{call.string(position.file), position.line, nullptr, description};
  callable.apply(vm, Array::list(vm.heap, std::span(arguments).first(description.is_string() ? 4 : 3)));
}

// The exception becomes a warning, since the script ends without giving it to any catch block.
Failed bail(Vm& vm) {
  if (vm.failures.kind == Failure::Exception) {
    const ObjectRef thrown = vm.take_failure().exception;
    const String text = to_string(vm, Value(thrown));
    const String file = to_string(vm, slot_of(*thrown, ThrowableSlot::File));
    const auto line = static_cast<std::uint32_t>(to_int(vm, slot_of(*thrown, ThrowableSlot::Line)));
    if (!vm.failed()) vm.raise_at(level::warning, concat("Uncaught ", text, "\n  thrown"), {file.view(), line});
  }
  return vm.failed() ? Failed{} : vm.exit(vm.failures.exit_status);
}

Result<bool> fail(Call& call, const Value& description) {
  Vm& vm = call.vm();
  if (!is_on(vm, Active)) return true;
  if (description.is_object()) return throw_assertion_error(vm, description);
  if (const Value callback = callback_of(vm); callback.is_set()) call_back(call, callback, description);
  if (vm.failed() && vm.failures.kind != Failure::Exception) return Failed{};
  PendingFailure earlier = vm.take_failure();
  if (is_on(vm, Exception)) {
    throw_assertion_error(vm, description);
  } else if (is_on(vm, Warning)) {
    call.warning(description.is_string() ? description.as_string().view() : "Assertion", " failed");
  }
  vm.restore_failure(std::move(earlier));
  if (is_on(vm, Bail)) return bail(vm);
  return false;
}

template <Option option>
bool apply(Vm& vm, std::string_view value) {
  vm.state<AssertionOptions>().fail = fail;
  auto& state = vm.state<AssertionState>();
  const bool is_default = option == Callback ? value.empty() : setting_is_on(value) == (option != Bail);
  if (!std::exchange(state.is_in_assert_options, false) && !is_default) {
    raise_about_setting(vm, level::deprecated, setting_of(option), " INI setting is deprecated");
  }
  if (option == Callback) state.callback = {};
  return true;
}

Result<Value> assert_options(Call& call, std::int64_t number, const Value& value) {
  Vm& vm = call.vm();
  if (number < Active || number > Exception) return call.value_error(1, "must be an ASSERT_* constant");
  const auto option = static_cast<Option>(number);
  Value before = option == Callback ? callback_of(vm) : Value(is_on(vm, option) ? 1 : 0);
  if (value.is_undefined()) return before;
  if (option == Callback) {
    vm.state<AssertionOptions>().fail = fail;
    vm.state<AssertionState>().callback = value;
    return before;
  }
  const String text = to_string(vm, value);
  if (call.failed()) return Failed{};
  vm.state<AssertionState>().is_in_assert_options = true;
  vm.settings.set(setting_of(option), text, Settings::Origin::Script);
  return before;
}

constexpr auto functions = builtin_table(
    builtin<assert_options>("assert_options(int $option, mixed $value = UNKNOWN): mixed deprecated since 8.3"));

consteval BuiltinConstant option_constant(std::string_view name, Option option) {
  return constant(name, option).deprecated(" since 8.3, as assert_options() is deprecated");
}

constexpr auto constants =
    builtin_table(option_constant("ASSERT_ACTIVE", Active), option_constant("ASSERT_CALLBACK", Callback),
                  option_constant("ASSERT_BAIL", Bail), option_constant("ASSERT_WARNING", Warning),
                  option_constant("ASSERT_EXCEPTION", Exception));

template <Option option>
consteval BuiltinSetting option_setting(std::string_view default_value) {
  return setting(setting_of(option), default_value, apply<option>);
}

constexpr auto settings =
    builtin_table(option_setting<Active>("1"), option_setting<Bail>("0"), option_setting<Warning>("1"),
                  option_setting<Callback>({}), option_setting<Exception>("1"));

constexpr Builtins builtins{.functions = functions, .constants = constants, .settings = settings};
constexpr std::array parts{&builtins};

}  // namespace

extern constexpr Module assertions_module{"standard", parts};

}  // namespace minphp
