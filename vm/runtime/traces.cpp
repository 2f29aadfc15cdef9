#include "vm/runtime/traces.h"

#include "vm/generators/generator.h"
#include "vm/interpreter/generator_calls.h"
#include "vm/runtime/conversions.h"
#include "vm/vm.h"

namespace minphp {
namespace {

struct TraceWords : ModuleState {
  explicit TraceWords(Vm& vm) {
    const auto word = [&vm](std::string_view text) { return vm.registry.intern(text); };
    file = word("file"), line = word("line"), function = word("function"), klass = word("class");
    object = word("object"), type = word("type"), args = word("args"), arrow = word("->"), colons = word("::");
  }
  String file, line, function, klass, object, type, args, arrow, colons;
};

class TraceBuilder {
 public:
  TraceBuilder(Vm& vm, TraceOptions options) : vm_(vm), words_(vm.state<TraceWords>()), options_(options) {}

  Array build(const Frame* frame) {
    for (; frame != nullptr && (options_.limit == 0 || trace_.size() < options_.limit); frame = frame->caller) {
      if (frame->has(Frame::IsGenerator)) {
        add_generator(Generator::of(const_cast<Frame&>(*frame)), frame->caller);
      } else if (frame->has(Frame::IsScript)) {
        add_script(*frame);
      } else if (frame->function->code->kind != FunctionCode::Kind::Initializer) {
        add_call(*frame, frame->caller);
      } else {
        // Constant expressions that need one another show as one.
        const Frame& innermost = *frame;
        while (frame->caller != nullptr && frame->caller->function->code->kind == FunctionCode::Kind::Initializer)
          frame = frame->caller;
        const Frame* user = user_frame_from(frame->caller);
        if (stands_apart(innermost, user)) add(start_entry(user), words_.function, innermost.function->name);
      }
    }
    return std::move(trace_);
  }

 private:
  static const Frame* user_frame_from(const Frame* frame) {
    while (frame != nullptr && !frame->is_user_code()) frame = frame->caller;
    return frame;
  }

  // Whether a class's constant expression is on another line than the code that needed it.
  static bool stands_apart(const Frame& initializer, const Frame* user) {
    return !initializer.function->name.empty() && user != nullptr &&
           (user->line() != initializer.line() || user->function->code->file != initializer.function->code->file);
  }

  static void add(ArrayData& entry, const String& key, Value value) {
    entry.add(Key::verbatim(key.get()), std::move(value));
  }

  ArrayData& start_entry(const Frame* caller) {
    ArrayData& entry = *trace_.edit(vm_.heap).append(Array::hash(vm_.heap, 6))->as_array();
    if (caller != nullptr && caller->is_user_code()) {
      add(entry, words_.file, caller->function->code->file->path);
      add(entry, words_.line, caller->line());
    }
    return entry;
  }

  void add_callee(ArrayData& entry, const String& name, const Class* scope, const Value& self) {
    add(entry, words_.function, name);
    if (scope == nullptr) return;
    add(entry, words_.klass, scope->name);
    if (self.is_object() && options_.with_objects) add(entry, words_.object, self);
    add(entry, words_.type, self.is_object() ? words_.arrow : words_.colons);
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
    ArrayData& entry = start_entry(caller);
    add_callee(entry, frame.function->name, frame.scope(), frame.self);
    if (!options_.with_arguments) return;
    Array arguments = frame.arguments(vm_.heap);
    if (frame.has(Frame::HasExtras)) {
      for (const auto [key, value] : frame.extras->extra_arguments) {
        if (key.is_string()) arguments.edit(vm_.heap).set(key, value.dereferenced());
      }
    }
    hide_sensitive(arguments, *frame.function);
    add(entry, words_.args, std::move(arguments));
  }

  void add_script(const Frame& frame) {
    if (!frame.extras->included_by) return;
    const bool is_first = trace_.empty();
    ArrayData& entry = start_entry(user_frame_from(frame.caller));
    const Value path = frame.function->code->file->path;
    if (frame.extras->included_by != "eval" && !is_first) add(entry, words_.args, Array::list(vm_.heap, {&path, 1}));
    add(entry, words_.function, frame.extras->included_by);
  }

  // The generators that delegate to this one have no frames beneath it, and nor has a quickened call of its methods.
  void add_generator(const Generator& running, const Frame* consumer) {
    const Generator* link = &running;
    for (; link != running.driver && link->outer != nullptr && link->claimant == running.driver; link = link->outer) {
      add_call(link->frame(), &link->outer->frame());
    }
    const std::string_view method =
        consumer == nullptr || running.frame().has(Frame::IsEntry) ? "" : generator_method_name(consumer->pc->op);
    add_call(link->frame(), method.empty() ? consumer : nullptr);
    if (method.empty()) return;
    ArrayData& entry = start_entry(consumer);
    add_callee(entry, vm_.registry.intern(method), vm_.generator_class, ObjectRef(&running.driver->object()));
    if (options_.with_arguments) add(entry, words_.args, generator_call_arguments(vm_, *consumer));
  }

  Vm& vm_;
  const TraceWords& words_;
  TraceOptions options_;
  Array trace_;
};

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
  return TraceBuilder(vm, options).build(innermost);
}

void record_origin(Vm& vm, Object& throwable) {
  const Frame* user = vm.user_frame();
  slot_of(throwable, ThrowableSlot::File) =
      user != nullptr ? user->function->code->file->path : vm.registry.intern("[no active file]");
  slot_of(throwable, ThrowableSlot::Line) = user != nullptr ? user->line() : 0;
  slot_of(throwable, ThrowableSlot::Trace) =
      backtrace(vm, vm.frame, {.with_arguments = vm.settings.trace_has_arguments});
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
