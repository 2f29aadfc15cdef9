#include "vm/loading/hidden_functions.h"

#include <map>

#include "lang/compiler/compile.h"
#include "vm/semantics/frames.h"

namespace minphp {
namespace {

// Hidden code names no built-in, and is too short to need a limit.
class BareEnvironment final : public CompileEnvironment {
 public:
  [[nodiscard]] std::optional<KnownBuiltin> find_builtin(std::string_view /*name*/) const override { return {}; }
  [[nodiscard]] bool native_stack_is_low() override { return false; }
};

struct HiddenCode : LastingState {
  std::map<const HiddenFunction*, const FunctionCode*> compiled;
};

const FunctionCode& code_of(Vm& vm, const HiddenFunction& hidden) {
  const FunctionCode*& code = vm.state<HiddenCode>().compiled[&hidden];
  if (code == nullptr) {
    BareEnvironment environment;
    const CompiledFile& file = vm.registry.retain(compile(hidden.source, {.kind = SourceKind::Code}, environment));
    assert(file.functions.size() == 2 && "there is the top-level code, and then the one function");
    code = file.functions.back().get();
  }
  return *code;
}

}  // namespace

Function& hidden_copy(Vm& vm, const HiddenFunction& hidden, Function& partner) {
  for (Function* copy = partner.hidden_copies; copy != nullptr; copy = copy->hidden_copies) {
    if (copy->host_data == &hidden) return *copy;
  }
  Function& copy = vm.registry.make_function(code_of(vm, hidden), nullptr, partner.unit);
  copy.is_hidden = true;
  copy.host_data = const_cast<HiddenFunction*>(&hidden);
  copy.hidden_copies = std::exchange(partner.hidden_copies, &copy);
  prepare(vm, copy);
  return copy;
}

bool suits_hidden_function(const Callable& callback) {
  return !callback.is_magic() && !callback.unpacked().function.takes_references;
}

Failed continue_in(const Call& call, const HiddenFunction& hidden, const Callable& callback,
                   std::span<Value> arguments) {
  Vm& vm = call.vm();
  Function& function = hidden_copy(vm, hidden, callback.unpacked().function);
  assert(function.fixed_count == 2 + arguments.size() && "each parameter gets an argument");
  if (!vm.stack.has_room(function.frame_bytes)) vm.stack.make_room(vm.heap, function.frame_bytes);
  Frame& frame = *push_frame(vm, &call.frame(), function, function.frame_bytes, function.fixed_count, nullptr,
                             Frame::ServesInstruction);
  frame.pc = function.entry;
  frame.self.set_tag(tag::undefined);
  Value* slot = frame.slots();
  new (slot++) Value(callback.target);
  new (slot++) Value(callback.receiver);
  for (Value& argument : arguments) (slot++)->initialize(std::move(argument));
  complete_quickly(vm, frame, function, function.fixed_count, nullptr);
  return {};
}

}  // namespace minphp
