// The class Generator.
#include "vm/builtins/builtin.h"
#include "vm/semantics/generator.h"

namespace minphp {
namespace {

template <auto method>
auto forward(Call& call) -> decltype((call.state<Generator>().*method)(call.vm())) {
  return (call.state<Generator>().*method)(call.vm());
}

Value send(Call& call, const Value& value) { return call.state<Generator>().send(call.vm(), value); }
Value throw_into(Call& call, Object& exception) {
  return call.state<Generator>().throw_into(call.vm(), ObjectRef(&exception));
}
Array debug_info(Call& call) {
  return call.state<Generator>().properties_for(call.vm(), call.self(), PropertyPurpose::Debug);
}

constexpr auto methods = builtin_table(
    builtin<forward<&Generator::rewind>>("rewind(): void"),
    builtin<forward<&Generator::valid>>("valid(): bool").is(Intrinsic::GeneratorValid),
    builtin<forward<&Generator::current>>("current(): mixed").is(Intrinsic::GeneratorCurrent),
    builtin<forward<&Generator::key>>("key(): mixed").is(Intrinsic::GeneratorKey),
    builtin<forward<&Generator::next>>("next(): void").is(Intrinsic::GeneratorNext),
    builtin<send>("send(mixed $value): mixed").is(Intrinsic::GeneratorSend),
    builtin<throw_into>("throw(Throwable $exception): mixed"),
    builtin<forward<&Generator::get_return>>("getReturn(): mixed"), builtin<debug_info>("__debugInfo(): array"));

constexpr auto classes =
    builtin_table(builtin_class<Generator>("final class Generator implements Iterator; sealed unserializable", methods)
                      .is(ClassRole::Generator),
                  builtin_class("class ClosedGeneratorException extends Exception"));

}  // namespace

extern constexpr Builtins generator_builtins{.classes = classes};

}  // namespace minphp
