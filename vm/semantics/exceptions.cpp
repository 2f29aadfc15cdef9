#include "vm/semantics/exceptions.h"

#include "vm/engine/vm.h"
#include "vm/semantics/instances.h"

namespace minphp {

ObjectRef make_throwable(Vm& vm, Class& klass, std::string_view message, std::int64_t code) {
  ObjectRef throwable = instantiate(vm, klass);
  if (!throwable) return nullptr;
  slot_of(*throwable, ThrowableSlot::Message) = String(vm.heap, message);
  if (code != 0) slot_of(*throwable, ThrowableSlot::Code) = code;
  return throwable;
}

Failed throw_builtin(Vm& vm, std::string_view builtin_class, TextPieces message) {
  if (vm.failures.kind >= Failure::Exit || !admit_message(vm.heap, message)) return {};
  PendingFailure older = vm.take_failure();
  vm.throw_object(make_throwable(vm, vm.registry.builtin_class(builtin_class), join_pieces(message)));
  vm.restore_failure(std::move(older));
  return {};
}

}  // namespace minphp
