// The interfaces, attributes and constants that the language itself relies on.
#include "vm/language/module.h"
#include "vm/builtins/builtin.h"
#include "vm/semantics/properties.h"

namespace minphp {

extern const Builtins closure_builtins;
extern const Builtins fiber_builtins;
extern const Builtins generator_builtins;
extern const Builtins setting_builtins;
extern const Builtins throwable_builtins;

namespace {

// Gives each argument to the property in the same position, as promotion would.
void assign_arguments(Call& call) {
  Object& self = call.self();
  for (std::uint32_t i = 0; i < call.frame().function->fixed_count && !call.failed(); ++i) {
    write_property(call.vm(), self, self.klass().slots[i]->name, call.argument(i + 1), &self.klass());
  }
}

void construct_from_one(Call& call, const Value& /*first*/) { assign_arguments(call); }
void construct_from_two(Call& call, const Value& /*first*/, const Value& /*second*/) { assign_arguments(call); }

struct SensitiveValue : BuiltinState {
  void copy_from(Vm& /*vm*/, Object& /*original*/) {}
  Array properties_for(Vm& /*vm*/, Object& /*self*/, PropertyPurpose /*purpose*/) override { return {}; }
};

Value sensitive_value(Call& call) { return call.self().slot(0); }
Array no_debug_info(Call& /*call*/) { return {}; }

constexpr auto aggregate = builtin_table(member("getIterator(): tentative Traversable"));
constexpr auto iterator = builtin_table(member("current(): tentative mixed"), member("next(): tentative void"),
                                        member("key(): tentative mixed"), member("valid(): tentative bool"),
                                        member("rewind(): tentative void"));
constexpr auto array_access = builtin_table(member("offsetExists(mixed $offset): tentative bool"),
                                            member("offsetGet(mixed $offset): tentative mixed"),
                                            member("offsetSet(mixed $offset, mixed $value): tentative void"),
                                            member("offsetUnset(mixed $offset): tentative void"));
constexpr auto serializable = builtin_table(member("serialize()"), member("unserialize(string $data)"));
constexpr auto countable = builtin_table(member("count(): tentative int"));
constexpr auto stringable = builtin_table(member("__toString(): string"));
constexpr auto unit_enum = builtin_table(member("static cases(): array"));
constexpr auto backed_enum = builtin_table(member("static from(string|int $value): static"),
                                           member("static tryFrom(string|int $value): ?static"));

constexpr auto attribute =
    builtin_table(member("const int TARGET_CLASS = 1"), member("const int TARGET_FUNCTION = 2"),
                  member("const int TARGET_METHOD = 4"), member("const int TARGET_PROPERTY = 8"),
                  member("const int TARGET_CLASS_CONSTANT = 16"), member("const int TARGET_PARAMETER = 32"),
                  member("const int TARGET_CONSTANT = 64"), member("const int TARGET_ALL = 127"),
                  member("const int IS_REPEATABLE = 128"), member("int $flags"),
                  builtin<construct_from_one>("__construct(int $flags = Attribute::TARGET_ALL)"));
constexpr auto marker = builtin_table(builtin<assign_arguments>("__construct()"));
constexpr auto deprecated =
    builtin_table(member("readonly ?string $message"), member("readonly ?string $since"),
                  builtin<construct_from_two>("__construct(?string $message = null, ?string $since = null)"));
constexpr auto no_discard = builtin_table(member("readonly ?string $message"),
                                          builtin<construct_from_one>("__construct(?string $message = null)"));
constexpr auto sensitive =
    builtin_table(member("private readonly mixed $value"), builtin<construct_from_one>("__construct(mixed $value)"),
                  builtin<sensitive_value>("getValue(): mixed"), builtin<no_debug_info>("__debugInfo(): array"));

constexpr auto classes = builtin_table(
    builtin_class("class stdClass; dynamic").is(ClassRole::StdClass),
    builtin_class("interface Traversable").is(ClassRole::Traversable),
    builtin_class("interface IteratorAggregate extends Traversable", aggregate).is(ClassRole::Iterating),
    builtin_class("interface Iterator extends Traversable", iterator).is(ClassRole::Iterating),
    builtin_class("interface ArrayAccess", array_access),
    builtin_class("interface Serializable", serializable).is(ClassRole::Serializable),
    builtin_class("interface Countable", countable),
    builtin_class("interface Stringable", stringable).is(ClassRole::Stringable),
    builtin_class("interface UnitEnum", unit_enum).is(ClassRole::UnitEnum),
    builtin_class("interface BackedEnum extends UnitEnum", backed_enum).is(ClassRole::BackedEnum),
    builtin_class("final class Attribute; attribute 1", attribute),
    builtin_class("final class ReturnTypeWillChange; attribute 4", marker),
    builtin_class("final class AllowDynamicProperties; attribute 1", marker),
    builtin_class("final class SensitiveParameter; sealed attribute 32", marker),
    builtin_class<SensitiveValue>("final class SensitiveParameterValue; sealed unserializable", sensitive),
    builtin_class("final class Override; sealed attribute 12", marker),
    builtin_class("final class Deprecated; sealed attribute 87", deprecated),
    builtin_class("final class NoDiscard; sealed attribute 6", no_discard),
    builtin_class("final class DelayedTargetValidation; sealed attribute 127"));

constexpr auto constants = builtin_table(
    constant("E_ERROR", level::error), constant("E_WARNING", level::warning), constant("E_PARSE", level::parse),
    constant("E_NOTICE", level::notice), constant("E_CORE_ERROR", level::core_error),
    constant("E_CORE_WARNING", level::core_warning), constant("E_COMPILE_ERROR", level::compile_error),
    constant("E_COMPILE_WARNING", level::compile_warning), constant("E_USER_ERROR", level::user_error),
    constant("E_USER_WARNING", level::user_warning), constant("E_USER_NOTICE", level::user_notice),
    constant("E_STRICT", 2048).deprecated(" since 8.4, the error level was removed"),
    constant("E_RECOVERABLE_ERROR", level::recoverable_error), constant("E_DEPRECATED", level::deprecated),
    constant("E_USER_DEPRECATED", level::user_deprecated), constant("E_ALL", level::all), constant("TRUE", true),
    constant("FALSE", false), constant("NULL", nullptr));

constexpr Builtins basic_builtins{.classes = classes, .constants = constants};
constexpr std::array parts{&basic_builtins,     &throwable_builtins, &closure_builtins,
                           &generator_builtins, &fiber_builtins,     &setting_builtins};

}  // namespace

constexpr Module language_module{"Core", parts};

}  // namespace minphp
