// Throwable, Exception, Error and the errors that the engine throws.
#include <algorithm>

#include "vm/builtins/builtin.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/properties.h"

namespace minphp {
namespace {

constexpr std::size_t severity_slot = static_cast<std::size_t>(ThrowableSlot::Previous) + 1;

// A subclass may have redeclared the property with hooks or unset it.
Value read(Vm& vm, Object& self, ThrowableSlot slot) {
  if (slot == ThrowableSlot::Trace) unfolded_trace(self);
  const Property& property = *self.klass().slots[static_cast<std::size_t>(slot)];
  if (!property.has_hooks() && !slot_of(self, slot).is_undefined()) return slot_of(self, slot);
  return read_property(vm, self, property.name, self.klass().lineage[0]);
}

void write(Vm& vm, Object& self, ThrowableSlot slot, Value value) {
  if (vm.failed()) return;
  const Property& property = *self.klass().slots[static_cast<std::size_t>(slot)];
  if (property.has_hooks()) {
    write_property(vm, self, property.name, std::move(value), self.klass().lineage[0]);
  } else if (Value& stored = self.slot(property.slot); !stored.is_reference() && !property.is_typed()) {
    stored = std::move(value);
  } else {
    assign_to_slot(vm, property, self.slot(property.slot), value);
  }
}

void construct_throwable(Call& call, const String& message, std::int64_t code, Object* previous) {
  if (call.argument_count() > 0) write(call.vm(), call.self(), ThrowableSlot::Message, message);
  if (code != 0) write(call.vm(), call.self(), ThrowableSlot::Code, code);
  if (previous != nullptr) write(call.vm(), call.self(), ThrowableSlot::Previous, ObjectRef(previous));
}

void construct_error_exception(Call& call, const String& message, std::int64_t code, std::int64_t severity,
                               const Value& file, const Value& line, Object* previous) {
  construct_throwable(call, message, code, previous);
  if (!call.failed()) call.self().slot(severity_slot).dereferenced() = severity;
  if (file.is_set()) write(call.vm(), call.self(), ThrowableSlot::File, file);
  if (file.is_set() || line.is_set()) write(call.vm(), call.self(), ThrowableSlot::Line, line.is_set() ? line : 0);
}

template <ThrowableSlot slot>
Value get(Call& call) {
  return read(call.vm(), call.self(), slot);
}

String get_message(Call& call) { return to_string(call.vm(), get<ThrowableSlot::Message>(call)); }
Value get_severity(Call& call) { return call.self().slot(severity_slot).dereferenced(); }

String trace_text(Vm& vm, Object& self) {
  const Value trace = read(vm, self, ThrowableSlot::Trace);
  return format_trace(vm, trace.is_array() ? trace.as_array() : Array());
}

String get_trace_as_string(Call& call) { return trace_text(call.vm(), call.self()); }

// The first cause comes first.
String describe_chain(Call& call) {
  Vm& vm = call.vm();
  const Array seen = Array::hash(vm.heap);  // by id
  HeapVector<String> texts(vm.heap);
  for (Value link = ObjectRef(&call.self()); link.is_object() && vm.tick() && !vm.failed();
       link = slot_of(link.as_object(), ThrowableSlot::Previous)) {
    Object& each = link.as_object();
    if (seen->find(std::int64_t{each.id}) != nullptr) break;
    seen->add(each.id, link);
    const String given = to_string(vm, read(vm, each, ThrowableSlot::Message));
    if (!admit_message(vm.heap, {given})) break;
    std::string message(given.view());
    const bool is_about_argument = each.klass().role == ClassRole::ArgumentError;
    if (is_about_argument && message.find(", called in ") != std::string::npos) message += " and defined";
    texts.emplace_back(
        vm.heap, concat(each.klass().display_name(), message.empty() ? "" : ": ", message, " in ",
                        to_string(vm, read(vm, each, ThrowableSlot::File)), ":",
                        to_int(vm, read(vm, each, ThrowableSlot::Line)), "\nStack trace:\n", trace_text(vm, each)));
  }
  StringBuilder out(vm.heap);
  for (std::size_t i = texts.size(); i-- > 0;) out << texts[i].view() << (i > 0 ? "\n\nNext " : "");
  return (slot_of(call.self(), ThrowableSlot::Text) = out.finish()).as_string();
}

void wake_up(Call& call) {
  Value& message = call.self().slot(static_cast<std::size_t>(ThrowableSlot::Message));
  Value& code = call.self().slot(static_cast<std::size_t>(ThrowableSlot::Code));
  if (message.is_set() && !message.dereferenced().is_string()) message = {};
  if (code.is_set() && !code.dereferenced().is_int()) code = {};
}

void refuse_clone(Call& call) { call.vm().throw_new("Exception", "Cannot clone object using __clone()"); }

constexpr auto throwable = builtin_table(
    member("getMessage(): string"), member("getCode()"), member("getFile(): string"), member("getLine(): int"),
    member("getTrace(): array"), member("getPrevious(): ?Throwable"), member("getTraceAsString(): string"));

// In the order of ThrowableSlot.
constexpr auto base = builtin_table(
    member(R"(protected $message = "")"), member(R"(private string $string = "")"), member("protected $code = 0"),
    member(R"(protected string $file = "")"), member("protected int $line = 0"), member("private array $trace = []"),
    member("private ?Throwable $previous = null"), builtin<refuse_clone>("private __clone(): void"),
    builtin<construct_throwable>(R"(__construct(string $message = "", int $code = 0, ?Throwable $previous = null))"),
    builtin<wake_up>("__wakeup(): tentative void"), builtin<get_message>("final getMessage(): string"),
    builtin<get<ThrowableSlot::Code>>("final getCode()"), builtin<get<ThrowableSlot::File>>("final getFile(): string"),
    builtin<get<ThrowableSlot::Line>>("final getLine(): int"),
    builtin<get<ThrowableSlot::Trace>>("final getTrace(): array"),
    builtin<get<ThrowableSlot::Previous>>("final getPrevious(): ?Throwable"),
    builtin<get_trace_as_string>("final getTraceAsString(): string"), builtin<describe_chain>("__toString(): string"));

constexpr auto error_exception = builtin_table(
    member("protected int $severity = 1"),
    builtin<construct_error_exception>(R"(__construct(string $message = "", int $code = 0, int $severity = E_ERROR, )"
                                       "?string $filename = null, ?int $line = null, ?Throwable $previous = null)"),
    builtin<get_severity>("final getSeverity(): int"));

constexpr auto classes =
    builtin_table(builtin_class("interface Throwable extends Stringable", throwable).is(ClassRole::Throwable),
                  builtin_class("class Exception implements Throwable", base),
                  builtin_class("class ErrorException extends Exception", error_exception),
                  builtin_class("class Error implements Throwable", base),
                  builtin_class("class CompileError extends Error").is(ClassRole::CompileError),
                  builtin_class("class ParseError extends CompileError").is(ClassRole::ParseError),
                  builtin_class("class TypeError extends Error").is(ClassRole::ArgumentError),
                  builtin_class("class ArgumentCountError extends TypeError").is(ClassRole::ArgumentError),
                  builtin_class("class ValueError extends Error"), builtin_class("class ArithmeticError extends Error"),
                  builtin_class("class DivisionByZeroError extends ArithmeticError"),
                  builtin_class("class UnhandledMatchError extends Error"));

}  // namespace

extern constexpr Builtins throwable_builtins{.classes = classes};

}  // namespace minphp
