// Errors on their way between C++ and PHP.
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "embed/core.h"
#include "vm/builtins/call.h"
#include "vm/semantics/exceptions.h"

namespace minphp::api {

std::string Error::to_string() const {
  std::string text = class_name.empty() ? message : concat(class_name, ": ", message);
  if (!file.empty()) text += concat(" in ", file, ":", line);
  if (!trace.empty()) text += concat("\nStack trace:\n", trace);
  return text;
}

Exception::Exception(Error error) : error_(std::move(error)), text_(error_.to_string()) {}

const char* Exception::what() const noexcept { return text_.c_str(); }

Error wrong_type(std::string_view expected, const Value& given) { return detail::mismatch(expected, given).error(); }

namespace detail {
namespace {

constexpr std::string_view subject = "Value ";

Error error_of(Error::Kind kind, std::string class_name, std::string message) {
  Error error(std::move(class_name), std::move(message));
  error.kind = kind;
  return error;
}

// A script can put anything into these properties, and converting it could run more of the script.
std::string text_in(Object& throwable, ThrowableSlot slot) {
  const php::Value& value = slot_of(throwable, slot);
  return value.is_string() ? std::string(value.as_string().view()) : "";
}

std::int64_t number_in(Object& throwable, ThrowableSlot slot) {
  const php::Value& value = slot_of(throwable, slot);
  return value.is_int() ? value.as_int() : 0;
}

// An exception that passes through many host functions is described for each, so in full that would take quadratic
// time.
std::string text_of_trace(Vm& vm, const Array& trace) {
  constexpr std::uint32_t most_calls = 32;
  if (vm.frame == nullptr || trace.size() <= most_calls) return std::string(format_trace(vm, trace).view());
  const Array innermost(vm.heap, most_calls);
  for (auto call = trace.begin(); innermost.size() < most_calls; ++call) innermost->append((*call).value);
  return concat(format_trace(vm, innermost, false), "...");
}

Error describe_throwable(Vm& vm, Object& throwable) {
  Error error(std::string(throwable.klass().display_name()), text_in(throwable, ThrowableSlot::Message),
              number_in(throwable, ThrowableSlot::Code));
  error.file = text_in(throwable, ThrowableSlot::File);
  error.line = static_cast<int>(number_in(throwable, ThrowableSlot::Line));
  const php::Value trace = unfolded_trace(throwable);
  if (trace.is_array()) error.trace = text_of_trace(vm, trace.as_array());
  return error;
}

Error::Kind kind_of(const php::Diagnostic& fatal) {
  // A script can raise E_USER_ERROR with any text.
  if (fatal.level != level::error) return Error::Kind::Fatal;
  if (fatal.message.starts_with("Maximum execution time")) return Error::Kind::TimeLimit;
  if (fatal.message.starts_with("Allowed memory size")) return Error::Kind::MemoryLimit;
  if (fatal.message.starts_with("Execution was interrupted")) return Error::Kind::Interrupted;
  if (fatal.message.starts_with("Maximum of ")) return Error::Kind::StepLimit;
  if (fatal.message.starts_with("Maximum output")) return Error::Kind::OutputLimit;
  if (fatal.message.starts_with("The job was cancelled")) return Error::Kind::Cancelled;
  return Error::Kind::Fatal;
}

// "must be of type int", from an error of this file's or a host's own.
std::string predicate_of(const Error& error) {
  return error.message.starts_with(subject) ? error.message.substr(subject.size()) : "is invalid: " + error.message;
}

Error or_misuse(const Error* error) {
  return error != nullptr ? *error : error_of(Error::Kind::Usage, "Error", "The Result holds no error");
}

std::string_view float_name(std::size_t bytes) { return bytes == sizeof(float) ? "a 32-bit float" : "a 64-bit float"; }

std::string subscript(const Value& key) {
  const php::Value& name = inner(key);
  return name.is_int() ? concat("[", name.as_int(), "]") : concat("['", name.as_string(), "']");
}

}  // namespace

Failure::Failure(Error error) : error_(new Error(std::move(error))) {}
Error* Failure::copy(const Error& error) { return new Error(error); }
void Failure::destroy(Error* error) noexcept { delete error; }
void Failure::throw_exception(const Error* error) { throw Exception(or_misuse(error)); }

void Failure::abort_with(const Error* error) {
  std::fprintf(stderr, "minphp: a Result was used without being checked: %s\n", or_misuse(error).to_string().c_str());
  std::abort();
}

Failure usage_error(std::string message) { return error_of(Error::Kind::Usage, "Error", std::move(message)); }
Failure engine_is_gone() { return usage_error("The handle has no engine: it is empty, or the engine is gone"); }
Failure foreign_value() { return usage_error("The value belongs to another engine"); }
Failure moved_from() { return usage_error("The handle has been moved from"); }
Failure engine_is_unwinding() { return usage_error("The script is ending or unwinding, and runs nothing more here"); }
Failure job_is_unfinished() { return usage_error("The job has not finished"); }

Failure mismatch(std::string_view expected, const Value& given) {
  if (Access::is_moved_from(given)) return moved_from();
  if (Access::link(given) != nullptr && !is_alive(Access::link(given))) return engine_is_gone();
  return error_of(Error::Kind::Conversion, "TypeError",
                  concat(subject, "must be of type ", expected, ", ", given.type_name(), " given"));
}

Failure unfit(std::string_view predicate) {
  return error_of(Error::Kind::Conversion, "ValueError", concat(subject, predicate));
}

Failure out_of_range(std::int64_t lowest, std::int64_t highest) {
  return unfit(concat("must be between ", lowest, " and ", highest));
}

Failure float_overflow(std::size_t float_bytes) {
  return unfit(concat("must be within the range of ", float_name(float_bytes)));
}

Failure inexact_int(std::size_t float_bytes) {
  return unfit(concat("must be a number that ", float_name(float_bytes), " holds exactly"));
}

Failure wrong_size(std::size_t expected, std::size_t given) {
  return unfit(concat("must have ", expected, expected == 1 ? " element, " : " elements, ", given, " given"));
}

Failure inside(const Value& key, const Error& error) {
  // To add each step of a very long path would take quadratic time.
  constexpr std::size_t longest_message = 1000;
  constexpr std::string_view shortened = "Value at ...";
  if (error.kind != Error::Kind::Conversion || error.message.starts_with(shortened)) return error;
  const std::string rest = predicate_of(error);
  const bool has_path = rest.starts_with("at [");
  Error outer = error;
  outer.message = has_path && rest.size() > longest_message
                      ? concat(shortened, rest.substr(3))
                      : concat(subject, "at ", subscript(key), has_path ? rest.substr(3) : " " + rest);
  return outer;
}

Failure in_key(const Value& key, const Error& error) {
  if (error.kind != Error::Kind::Conversion) return error;
  Error about_key = error;
  about_key.message = concat(subject, "has a key that ", predicate_of(error));
  return inside(key, about_key);
}

Failure conversion_limit(std::string message) {
  return error_of(Error::Kind::MemoryLimit, "Error", std::move(message));
}

bool ends_conversion(const Error& error) {
  return error.kind != Error::Kind::Conversion && error.kind != Error::Kind::Exception &&
         error.kind != Error::Kind::Usage;
}

Slot raise_in_script(Link* link, const Error& error) {
  link->core->throw_in_script(error);
  return {};
}

Slot refuse_argument(Link* link, std::size_t number, const Error& error) {
  Vm& vm = link->core->vm;
  if (error.kind != Error::Kind::Conversion || number == 0 || vm.failed()) return raise_in_script(link, error);
  // A property's setter and a closure have no parameters to name.
  if (vm.frame == nullptr || vm.frame->function->host_data == nullptr) return raise_in_script(link, error);
  Call(vm, *vm.frame).argument_error(error.class_name, number, {predicate_of(error)});
  return {};
}

Error Core::pending_error() {
  if (vm.failures.kind == php::Failure::Exception) {
    PendingFailure pending = vm.take_failure();
    Error error = describe_throwable(vm, *pending.exception);
    vm.restore_failure(std::move(pending));
    return error;
  }
  if (vm.failures.kind == php::Failure::Fatal && vm.diagnostics.fatal_error) {
    Error error = error_of(kind_of(*vm.diagnostics.fatal_error), "", vm.diagnostics.fatal_error->message);
    error.file = vm.diagnostics.fatal_error->file;
    error.line = static_cast<int>(vm.diagnostics.fatal_error->line);
    error.trace = fatal_trace_;
    return error;
  }
  if (vm.failures.kind == php::Failure::Unwind) return engine_is_unwinding().error();
  Error error = error_of(Error::Kind::Exit, "", concat("The script exited with status ", vm.failures.exit_status));
  error.code = vm.failures.exit_status;
  return error;
}

void Core::throw_in_script(const Error& error) {
  if (vm.failed() && vm.failures.kind != php::Failure::Exception) return;
  if (lent_exception && error.origin == lent_origin) {
    vm.throw_object(std::exchange(lent_exception, nullptr));
    return;
  }
  php::Class* klass = error.class_name.empty() ? nullptr : vm.registry.find_class(error.class_name);
  if (klass == nullptr || !klass->has(php::Class::IsThrowable) ||
      klass->is(modifier::is_interface | modifier::is_abstract)) {
    klass = &vm.registry.builtin_class("Error");
  }
  if (ObjectRef throwable = make_throwable(vm, *klass, error.message, error.code)) vm.throw_object(throwable);
}

void Core::throw_caught_in_script() {
  if (postpone_unwinding()) return;
  Error error("RuntimeException", "Unknown C++ exception");
  try {
    throw;
  } catch (const Exception& exception) {
    error = exception.error();
  } catch (const std::invalid_argument& exception) {
    error = {"InvalidArgumentException", exception.what()};
  } catch (const std::out_of_range& exception) {
    error = {"OutOfRangeException", exception.what()};
  } catch (const std::logic_error& exception) {
    error = {"LogicException", exception.what()};
  } catch (const std::exception& exception) {
    error.message = exception.what();
  } catch (...) {
    // It says nothing about itself.
  }
  throw_in_script(error);
}

}  // namespace detail
}  // namespace minphp::api
