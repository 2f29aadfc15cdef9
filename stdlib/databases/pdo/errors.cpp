#include "stdlib/databases/pdo/errors.h"

namespace minphp::pdo {
namespace {

constexpr std::size_t state_size = 5;
constexpr std::string_view sql_states[] = {
#include "stdlib/databases/pdo/sql_states.def"
};

std::string heading(std::string_view state) {
  for (const std::string_view row : sql_states) {
    if (row.substr(0, state_size) == state) return concat("SQLSTATE[", state, "]:", row.substr(state_size));
  }
  return concat("SQLSTATE[", state, "]: <<Unknown error>>");
}

void throw_exception(Vm& vm, std::string_view message, Value code, Array info) {
  Class& klass = vm.registry.builtin_class("PDOException");
  ObjectRef exception = make_throwable(vm, klass, message);
  if (!exception) return;
  slot_of(*exception, ThrowableSlot::Code) = std::move(code);
  exception->slot(klass.properties.find("errorInfo")->slot) = std::move(info);
  vm.throw_object(std::move(exception));
}

}  // namespace

bool LastError::set(std::string_view state) {
  phase_ = Phase::Set;
  state_ = state;
  code_.reset();
  return false;
}

bool LastError::set(std::string_view state, std::int64_t code, std::string_view message) {
  set(state);
  code_ = code;
  message_ = message;
  return false;
}

bool LastError::raise(Call& call, ErrorMode mode, std::string_view state, std::string_view detail) {
  set(state);
  if (call.failed()) return false;
  const std::string message = concat(heading(state), detail.empty() ? "" : ": ", detail);
  if (mode == ErrorMode::Exception) {
    const std::array<Value, 2> info{call.string(state), 0};
    throw_exception(call.vm(), message, info[0], Array::list(call.heap(), info));
  } else {
    call.warning(message);
  }
  return false;
}

void LastError::report(Call& call, ErrorMode mode) const {
  if (!is_set() || mode == ErrorMode::Silent || call.failed()) return;
  std::string message = heading(state_);
  if (code_) message += *code_ != 0 ? concat(": ", *code_, " ", message_) : concat(": ", message_);
  if (mode == ErrorMode::Warning) return call.warning(message);
  const Value own_state = state(call.heap());
  throw_exception(call.vm(), message, own_state, code_ ? info(call.heap()) : Array::list(call.heap(), {&own_state, 1}));
}

void LastError::throw_for_connecting(Vm& vm) const {
  if (vm.failed()) return;
  const std::int64_t code = code_.value_or(0);
  throw_exception(vm, concat("SQLSTATE[", state_, "] [", code, "] ", message_), code, info(vm.heap));
}

Value LastError::state(Heap& heap) const {
  if (phase_ == Phase::Unused) return nullptr;
  return String(heap, is_set() ? std::string_view(state_) : "00000");
}

Array LastError::info(Heap& heap) const {
  std::array<Value, 3> fields{phase_ == Phase::Unused ? Value(String::empty_string()) : state(heap), nullptr, nullptr};
  if (is_set() && code_) {
    fields[1] = *code_;
    fields[2] = String(heap, message_);
  }
  return Array::list(heap, fields);
}

}  // namespace minphp::pdo
