// ReflectionReference.
#include "stdlib/php/reflection/reflection.h"

namespace minphp::reflection {
namespace {

struct ReflectedReference : Reflected<ReflectedReference> {
  [[nodiscard]] bool is_empty() const { return !reference; }
  void trace(Tracer& tracer) const override { tracer(reference); }

  Ref<Reference> reference;
};

// One that nothing shares is as good as a value, unless it holds its own array.
bool counts_as_reference(const Value& element, const Array& array) {
  if (!element.is_reference()) return false;
  const Value& value = element.dereferenced();
  return !element.counted()->is_unique() || (value.is_array() && value.as_array().get() == array.get());
}

Result<ObjectRef> from_array_element(Call& call, const Array& array, const Value& key) {
  const Value* const element = key.is_int() ? array->find(key.as_int()) : array->find_verbatim(key.as_string().get());
  if (element == nullptr) return refuse(call, "Array key not found");
  if (!counts_as_reference(*element, array)) return nullptr;
  ObjectRef reflector = instantiate(call.vm(), "ReflectionReference");
  if (reflector) reflector->state<ReflectedReference>().reference = Ref<Reference>(&element->as_reference());
  return reflector;
}

// As long as PHP's, which is a hash of an address. The reference's number in the engine gives nothing away.
String get_id(Call& call, const ReflectedReference& self) {
  constexpr std::size_t id_bytes = 20;
  const std::string number = concat(self.reference->value.extra());
  return call.string(std::string(id_bytes - number.size(), '0') + number);
}

Failed refuse_construction(Call& call) { return refuse(call, "Use ReflectionReference::fromArrayElement() instead"); }

Failed refuse_cloning(Call& call) { return refuse(call, "ReflectionReference cannot be cloned"); }

constexpr auto members = builtin_table(
    builtin<from_array_element>("static fromArrayElement(array $array, string|int $key): ?ReflectionReference"),
    method<get_id>("getId(): string"), builtin<refuse_cloning>("private __clone(): void"),
    builtin<refuse_construction>("private __construct()"));

constexpr auto classes =
    builtin_table(builtin_class<ReflectedReference>("final class ReflectionReference; unserializable sealed", members));

}  // namespace

extern constexpr Builtins reference_builtins{.classes = classes};

}  // namespace minphp::reflection
