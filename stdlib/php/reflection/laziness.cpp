#include "stdlib/php/reflection/laziness.h"

#include "vm/sdk/objects.h"

namespace minphp::reflection {
namespace {

using Self = const ReflectedClass;

constexpr std::int64_t skip_initialization_on_serialize = 8;
constexpr std::int64_t skip_destructor = 16;

// `number` is that of the initialiser's argument, which the options follow.
std::optional<Laziness> laziness_from(Call& call, bool is_proxy, std::size_t number, const Callable& initializer,
                                      std::int64_t options) {
  if ((options & ~(skip_initialization_on_serialize | skip_destructor)) != 0) {
    call.argument_error("ReflectionException", number + 1, {"contains invalid flags"});
    return std::nullopt;
  }
  return Laziness{.is_proxy = is_proxy,
                  .skips_serializing = (options & skip_initialization_on_serialize) != 0,
                  .initializer = call.argument(number),
                  .closure = Closure::from_callable(call.vm(), initializer)};
}

Result<ObjectRef> new_lazy(Call& call, Self& self, bool is_proxy, const Callable& initializer, std::int64_t options) {
  const std::optional<Laziness> laziness = laziness_from(call, is_proxy, 1, initializer, options);
  if (!laziness) return Failed{};
  if ((options & skip_destructor) != 0)
    return call.argument_error("ReflectionException", 2, {"does not accept ReflectionClass::SKIP_DESTRUCTOR"});
  return make_lazy(call.vm(), *self.klass, *laziness);
}

Result<void> reset(Call& call, Self& self, Object& object, bool is_proxy, const Callable& initializer,
                   std::int64_t options) {
  if (!check_instance(call, *self.klass, object)) return Failed{};
  const std::optional<Laziness> laziness = laziness_from(call, is_proxy, 2, initializer, options);
  if (!laziness) return Failed{};
  if (laziness_of(object)) return refuse(call, "Object is already lazy");
  reset_as_lazy(call.vm(), object, *self.klass, *laziness, (options & skip_destructor) == 0);
  return {};
}

}  // namespace

bool check_instance(Call& call, const Class& klass, const Object& object) {
  if (object.is_instance_of(klass)) return true;
  call.type_error(1, "must be of type ", klass.display_name(), ", ", object.klass().display_name(), " given");
  return false;
}

Result<ObjectRef> new_lazy_ghost(Call& call, Self& self, const Callable& initializer, std::int64_t options) {
  return new_lazy(call, self, false, initializer, options);
}

Result<ObjectRef> new_lazy_proxy(Call& call, Self& self, const Callable& factory, std::int64_t options) {
  return new_lazy(call, self, true, factory, options);
}

Result<void> reset_as_lazy_ghost(Call& call, Self& self, Object& object, const Callable& initializer,
                                 std::int64_t options) {
  return reset(call, self, object, false, initializer, options);
}

Result<void> reset_as_lazy_proxy(Call& call, Self& self, Object& object, const Callable& factory,
                                 std::int64_t options) {
  return reset(call, self, object, true, factory, options);
}

ObjectRef initialize_lazy_object(Call& call, Self& self, Object& object) {
  if (!check_instance(call, *self.klass, object)) return nullptr;
  return object.is_lazy() ? initialize_lazy(call.vm(), object) : ObjectRef(&object);
}

bool is_uninitialized_lazy_object(Call& call, Self& self, Object& object) {
  return check_instance(call, *self.klass, object) && laziness_of(object).has_value();
}

ObjectRef mark_lazy_object_as_initialized(Call& call, Self& self, Object& object) {
  if (!check_instance(call, *self.klass, object)) return nullptr;
  mark_initialized(object);
  return ObjectRef(object.is_lazy() ? real_instance_of(object) : &object);
}

Value get_lazy_initializer(Call& call, Self& self, Object& object) {
  if (!check_instance(call, *self.klass, object)) return {};
  const std::optional<Laziness> laziness = laziness_of(object);
  return laziness ? laziness->initializer : Value(nullptr);
}

}  // namespace minphp::reflection
