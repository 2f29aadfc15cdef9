#include "vm/semantics/traces.h"

#include <algorithm>
#include <array>
#include <bit>

#include "lang/bytecode/opcode.h"
#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/generator.h"
#include "vm/semantics/instances.h"

namespace minphp {
namespace {

struct TraceWords : LastingState {
  explicit TraceWords(Vm& vm) : arrow(vm.registry.intern("->")), colons(vm.registry.intern("::")) {
    std::size_t count = 0;
    for (const char* key : {"file", "line", "args", "function", "class", "object", "type", "args"})
      keys[count++] = vm.registry.intern(key);
  }

  struct Blank {
    std::size_t present;  // a bit for each key
    Array table;
  };
  std::array<String, 8> keys;
  String arrow;
  String colons;
  std::vector<Blank> blanks;
};

// A bit for each of TraceWords::keys.
enum Field : std::uint32_t {
  File = 1,
  Line = 2,
  Included = 4,
  Name = 8,
  Scope = 16,
  Receiver = 32,
  CallType = 64,
  ArgumentList = 128,
};
constexpr int field_count = 8;

// Most traces are never looked at, so one starts as a flat list. For each call it has an int with the Fields that are
// present and, above them, the number of loose arguments plus one; then those fields; then the arguments.
class TraceBuilder {
 public:
  TraceBuilder(Vm& vm, TraceOptions options)
      : vm_(vm), words_(vm.state<TraceWords>()), options_(options), trace_(vm.heap, usual_length) {}

  Array build(const Frame* frame) {
    for (; frame != nullptr && (options_.limit == 0 || calls_ < options_.limit); frame = frame->caller) {
      if (frame->function->is_hidden) continue;
      if (frame->has(Frame::IsGenerator)) {
        add_generator(Generator::of(const_cast<Frame&>(*frame)), frame->caller);
      } else if (frame->has(Frame::IsScript)) {
        add_script(*frame);
      } else if (frame->function->code->kind != FunctionCode::Kind::Initializer) {
        add_call(*frame, frame->visible_caller());
      } else {
        // Constant expressions that need one another show as one.
        const Frame& innermost = *frame;
        while (frame->caller != nullptr && frame->caller->function->code->kind == FunctionCode::Kind::Initializer)
          frame = frame->caller;
        const Frame* user = user_frame_from(frame->caller);
        Entry entry = called_from(user, innermost.function->name);
        if (stands_apart(innermost, user)) add(entry);
      }
    }
    trace_->flags |= ArrayData::marked;
    return std::move(trace_);
  }

 private:
  static constexpr std::size_t usual_length = 32;

  static const Frame* user_frame_from(const Frame* frame) {
    while (frame != nullptr && !frame->is_user_code()) frame = frame->caller;
    return frame;
  }

  // Whether a class's constant expression is on another line than the code that needed it.
  static bool stands_apart(const Frame& initializer, const Frame* user) {
    return !initializer.function->name.empty() && user != nullptr &&
           (user->line() != initializer.line() || user->function->code->file != initializer.function->code->file);
  }

  // In the order of TraceWords::keys. What is undefined is left out.
  struct Entry {
    Value file, line, included, function, klass, object, type, arguments;
  };

  void add(Entry& entry) {
    const std::span<Value> fields(&entry.file, field_count);
    const std::uint32_t head = trace_.size();
    trace_->append(0);
    std::int64_t present = 0;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].is_undefined()) continue;
      present |= std::int64_t{1} << i;
      trace_->append(std::move(fields[i]));
    }
    trace_->value_at(head) = present;
    ++calls_;
  }

  // False, with nothing done, unless it is the usual call: from a script, and with nothing but plain parameters.
  bool add_plain_call(const Frame& frame, const Frame* caller) {
    const Function& function = *frame.function;
    const auto has_attributes = [](const ParameterCode& each) { return !each.attributes.empty(); };
    if (caller == nullptr || !caller->is_user_code() || !frame.extra_arguments().empty() || options_.with_objects ||
        !options_.with_arguments || frame.argument_count > function.fixed_count ||
        std::ranges::any_of(function.code->parameters, has_attributes)) {
      return false;
    }
    ArrayData& list = *trace_;
    const std::size_t length = std::size_t{list.size()} + field_count + frame.argument_count;
    if (length > usual_length) list.reserve(std::bit_ceil(length));
    const auto push = [&list](Value value) { list.push_slot().initialize(std::move(value)); };
    push(File | Line | Name | (function.scope != nullptr ? Scope | CallType : 0) |
         (std::int64_t{frame.argument_count + 1} << field_count));
    push(caller->function->code->file->path);
    push(caller->line());
    push(function.name);
    if (function.scope != nullptr) {
      push(function.scope->name);
      push(frame.self.is_object() ? words_.arrow : words_.colons);
    }
    for (const Value& slot : std::span(frame.slots(), frame.argument_count)) push(read_slot(slot));
    ++calls_;
    return true;
  }

  static Entry called_from(const Frame* caller, const String& function) {
    if (caller == nullptr || !caller->is_user_code()) return {.function = function};
    return {.file = caller->function->code->file->path, .line = caller->line(), .function = function};
  }

  void set_callee(Entry& entry, const Class* scope, const Value& self) const {
    if (scope == nullptr) return;
    entry.klass.initialize(scope->name);
    if (self.is_object() && options_.with_objects) entry.object = self;
    entry.type.initialize(self.is_object() ? words_.arrow : words_.colons);
  }

  void hide_sensitive(Array& arguments, const Function& function) {
    for (const auto [key, value] : arguments) {
      const ParameterCode* parameter = function.parameter_for(key.is_int() ? key.as_int() : function.fixed_count);
      if (parameter == nullptr || parameter->find_attribute("SensitiveParameter") == nullptr) continue;
      ObjectRef wrapper = instantiate(vm_, "SensitiveParameterValue");
      wrapper->slot(0) = value.dereferenced();
      value = std::move(wrapper);
    }
  }

  void add_call(const Frame& frame, const Frame* caller) {
    if (add_plain_call(frame, caller)) return;
    Entry entry = called_from(caller, frame.function->name);
    set_callee(entry, frame.scope(), frame.self);
    if (options_.with_arguments) {
      Array arguments = frame.arguments(vm_.heap);
      for (const auto [key, value] : frame.extra_arguments()) {
        if (key.is_string()) arguments.edit(vm_.heap).set(key, value.dereferenced());
      }
      const auto has_attributes = [](const ParameterCode& each) { return !each.attributes.empty(); };
      if (std::ranges::any_of(frame.function->code->parameters, has_attributes))
        hide_sensitive(arguments, *frame.function);
      entry.arguments.initialize(std::move(arguments));
    }
    add(entry);
  }

  void add_script(const Frame& frame) {
    if (!frame.extras->included_by) return;
    Entry entry = called_from(user_frame_from(frame.caller), frame.extras->included_by);
    const Value path = frame.function->code->file->path;
    if (frame.extras->included_by != "eval" && calls_ > 0) entry.included = Array::list(vm_.heap, {&path, 1});
    add(entry);
  }

  // The generators that delegate to this one have no frames beneath it, and nor has a quickened call of its methods.
  void add_generator(const Generator& running, const Frame* consumer) {
    const Generator* link = &running;
    for (; link != running.driver && link->outer != nullptr && link->claimant == running.driver; link = link->outer) {
      add_call(link->frame(), &link->outer->frame());
    }
    const std::string_view method =
        consumer == nullptr || running.frame().has(Frame::IsEntry) ? "" : info_of(consumer->pc->op).method_name;
    add_call(link->frame(), method.empty() ? consumer : nullptr);
    if (method.empty()) return;
    Entry entry = called_from(consumer, vm_.registry.intern(method));
    set_callee(entry, vm_.registry.generator_class, ObjectRef(&running.driver->object()));
    if (options_.with_arguments) entry.arguments = generator_call_arguments(vm_, *consumer);
    add(entry);
  }

  Vm& vm_;
  TraceWords& words_;
  TraceOptions options_;
  Array trace_;
  std::int64_t calls_ = 0;
};

// Copying a table that has the keys already is much quicker than adding them.
Array blank_entry(Vm& vm, std::size_t present) {
  TraceWords& words = vm.state<TraceWords>();
  auto blank = std::ranges::find(words.blanks, present, &TraceWords::Blank::present);
  if (blank == words.blanks.end()) {
    blank = words.blanks.insert(blank, {present, Array(vm.heap, std::popcount(present))});
    for (std::size_t i = 0; i < field_count; ++i) {
      if (((present >> i) & 1) != 0) blank->table->add_field(words.keys[i].get(), nullptr, Founding::Always);
    }
  }
  return Array::adopt(blank->table->copy(vm.heap));
}

Array unfolded(Vm& vm, const Array& flat) {
  Array trace;
  for (std::span<const Value> rest = flat->list_values(); !rest.empty();) {
    const auto head = static_cast<std::size_t>(rest[0].as_int());
    const std::size_t present = head & ((1U << field_count) - 1);
    const bool has_loose = head >> field_count != 0;
    Array entry = blank_entry(vm, present | (has_loose ? ArgumentList : 0U));
    const auto fields = static_cast<std::uint32_t>(std::popcount(present));
    const std::size_t loose = has_loose ? (head >> field_count) - 1 : 0;
    for (std::uint32_t i = 0; i < fields; ++i) entry->value_at(i) = rest[1 + i];
    if (has_loose) entry->value_at(fields) = Array::list(vm.heap, rest.subspan(1 + fields, loose));
    trace.edit(vm.heap).append(std::move(entry));
    rest = rest.subspan(1 + fields + loose);
  }
  return trace;
}

void append_position(Vm& vm, StringBuilder& out, const ArrayData& entry) {
  const Value* file = entry.find_text("file");
  const Value* line = entry.find_text("line");
  if (file == nullptr) {
    out << "[internal function]: ";
  } else if (!file->is_string()) {
    vm.warning("File name is not a string");
    out << "[unknown file]: ";
  } else {
    if (line != nullptr && !line->is_int()) vm.warning("Line is not an int");
    out << file->as_string().view() << '(' << (line != nullptr && line->is_int() ? line->as_int() : 0) << "): ";
  }
}

void append_call(Vm& vm, StringBuilder& out, const ArrayData& entry) {
  for (const std::string_view key : {"class", "type", "function"}) {
    const Value* part = entry.find_text(key);
    if (part != nullptr && !part->is_string()) vm.warning("Value for ", key, " is not a string");
    if (part != nullptr) out << (part->is_string() ? part->as_string().c_str() : "[unknown]");
  }
  out << '(';
  const Value* arguments = entry.find_text("args");
  if (arguments != nullptr && !arguments->is_array()) vm.warning("args element is not an array");
  if (arguments != nullptr && arguments->is_array()) {
    std::string_view separator;
    for (const auto [name, value] : arguments->as_array()) {
      out << std::exchange(separator, ", ");
      if (name.is_string()) out << name.as_string()->view() << ": ";
      append_summary(vm, out, value.dereferenced());
    }
  }
  out << ")\n";
}

}  // namespace

Array backtrace(Vm& vm, const Frame* innermost, TraceOptions options) {
  return unfolded(vm, TraceBuilder(vm, options).build(innermost));
}

Value& unfolded_trace(Object& throwable) {
  Value& trace = slot_of(throwable, ThrowableSlot::Trace);
  if (trace.is_array() && (trace.counted()->flags & ArrayData::marked) != 0)
    trace = unfolded(*throwable.klass().vm, trace.as_array());
  return trace;
}

void record_origin(Vm& vm, Object& throwable) {
  const Frame* user = vm.user_frame();
  slot_of(throwable, ThrowableSlot::File) =
      user != nullptr ? user->function->code->file->path : vm.registry.intern("[no active file]");
  slot_of(throwable, ThrowableSlot::Line) = user != nullptr ? user->line() : 0;
  slot_of(throwable, ThrowableSlot::Trace) =
      TraceBuilder(vm, {.with_arguments = vm.settings.trace_has_arguments}).build(vm.frame);
}

void append_escaped(StringBuilder& out, std::string_view text) {
  constexpr std::string_view special = "\n\r\t\f\v\\\x1b";
  for (const char byte : text) {
    if (const std::size_t index = special.find(byte); index != std::string_view::npos) {
      out << '\\' << "nrtfv\\e"[index];
    } else if (byte < ' ' || byte > '~') {
      out << "\\x" << "0123456789ABCDEF"[(byte >> 4) & 15] << "0123456789ABCDEF"[byte & 15];
    } else {
      out << byte;
    }
  }
}

void append_summary(Vm& vm, StringBuilder& out, const Value& value) {
  if (value.is_string()) {
    const auto longest =
        static_cast<std::size_t>(string_to_int(*vm.settings.get("zend.exception_string_param_max_len")));
    append_escaped(out << '\'', value.as_string().view().substr(0, longest));
    out << (value.as_string().size() > longest ? "...'" : "'");
  } else if (value.is_float()) {
    out << FloatText(value.as_float(), vm.settings.precision, true).view();
  } else if (value.is_object() && value.as_object().klass().is(modifier::is_enum)) {
    out << type_name(value) << "::" << value.as_object().slot(0).as_string().view();
  } else if (value.is_object()) {
    out << "Object(" << type_name(value) << ')';
  } else if (value.type() <= Type::True) {
    out << (value.is_set() ? value_name(value) : "NULL");
  } else {
    out << (value.is_array() ? "Array" : to_string(vm, value).view());
  }
}

String format_trace(Vm& vm, const Array& given, bool with_main) {
  const Array trace = given;
  StringBuilder out(vm.heap);
  std::int64_t number = 0;
  for (const auto [key, entry] : trace) {
    if (!entry.is_array()) {
      vm.warning("Expected array for frame ", key.is_int() ? key.as_int() : 0);
      continue;
    }
    out << '#' << number++ << ' ';
    append_position(vm, out, *entry.as_array());
    append_call(vm, out, *entry.as_array());
  }
  if (with_main) out << '#' << number << " {main}";
  return out.finish();
}

}  // namespace minphp
