#include "stdlib/support/arguments.h"

#include "vm/sdk/scripts.h"

namespace minphp {

bool path_argument(Call& call, std::size_t number, std::string_view path) {
  if (path.find('\0') == std::string_view::npos) return true;
  call.value_error(number, "must not contain any null bytes");
  return false;
}

void warn_about(Call& call, std::string_view subject, TextPieces message) {
  if (call.failed()) return;
  call.vm().warning(call.frame().function->qualified_name(), "(", subject, "): ", join_pieces(message));
}

Value call_function(Vm& vm, std::string_view name, Arguments arguments) {
  // A host on minphp::core may have left its module out.
  if (find_builtin(vm, &Builtins::functions, name) == nullptr) {
    vm.throw_error("Call to undefined function ", name, "()");
    return {};
  }
  return Callable(builtin_function(vm, name)).call(vm, arguments);
}

}  // namespace minphp
