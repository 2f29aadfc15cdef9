// From a value to a parcel.
#include <algorithm>
#include <unordered_map>

#include "stdlib/concurrency/parallel/parcel.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"
#include "vm/sdk/scripts.h"

namespace minphp::parallel {
namespace {

// Whether its instances hold something that their properties do not show.
bool has_hidden_state(const Class& klass) {
  return (klass.state_type != nullptr && !packs_itself(klass)) ||
         std::ranges::any_of(klass.lineage,
                             [](const Class* each) { return each->is_builtin() && each->has(Class::Unserializable); });
}

// A trace's arguments can be anything, and must not keep the exception from crossing.
Value trace_without_arguments(Vm& vm, Object& throwable) {
  Value trace = unfolded_trace(throwable);
  if (!trace.is_array()) return trace;
  for (const auto [key, entry] : trace.edit_array(vm.heap)) {
    if (entry.is_array()) entry.edit_array(vm.heap).remove(vm.registry.intern("args"));
  }
  return trace;
}

class Packer {
 public:
  explicit Packer(Vm& vm) : vm_(vm), borrowed_(vm.states.find<BorrowedCode>()) {}

  Parcel pack(const Value& root) {
    write(root);
    for (std::size_t number = 0; number < numbered_.size() && !vm_.failed(); ++number) {
      const Value value = numbered_[number];
      place_ = {};
      if (value.is_reference()) write(value.dereferenced());
      if (value.is_object()) write_contents(value.as_object());
    }
    return std::move(bytes_);
  }

 private:
  // Where the value being written lies, for messages.
  struct Place {
    const Class* owner = nullptr;
    const String* name = nullptr;
  };

  template <typename Plain>
  void put(Plain item) {
    bytes_.append(reinterpret_cast<const char*>(&item), sizeof(Plain));
  }

  void put_text(std::string_view text) {
    if (!vm_.heap.admit(bytes_.size() + text.size())) return;
    put(static_cast<std::uint32_t>(text.size()));
    bytes_.append(text);
  }

  void refuse(std::string_view what) {
    const std::string owner = place_.owner != nullptr ? concat(place_.owner->display_name(), "::") : "";
    refuse_copy(vm_, what, place_.name != nullptr ? concat(" in ", owner, "$", *place_.name) : "");
  }

  // A job's own files end with it.
  [[nodiscard]] bool outlives_job(const CompiledFile* file) const {
    return borrowed_ == nullptr || borrowed_->files.contains(file);
  }

  bool write_repeat(const Value& value) {
    const Value* number = numbers_->find(reinterpret_cast<std::int64_t>(value.counted()));
    if (number == nullptr) return false;
    put(Mark::Repeat);
    put(static_cast<std::uint32_t>(number->as_int()));
    return true;
  }

  void give_number(const Value& value) {
    numbers_->add(reinterpret_cast<std::int64_t>(value.counted()), numbered_.size());
    numbered_.push_back(value);
  }

  void write(const Value& value) {
    if (value.is_int()) {
      put(Mark::Int);
      put(value.as_int());
    } else if (value.is_float()) {
      put(Mark::Float);
      put(value.as_float());
    } else if (value.type() <= Type::True) {
      static_assert(static_cast<int>(Mark::True) == static_cast<int>(Type::True));
      put(static_cast<Mark>(value.type()));
    } else if (value.is_string() || value.is_array()) {
      write_copy_on_write(value);
    } else if (value.type() == Type::Class) {
      put(Mark::Class);
      write_class(*value.pointer<Class>());
    } else if (value.is_resource()) {
      refuse(concat("a resource (", value.as_resource().type_name(), ")"));
    } else if (value.is_object() && value.as_object().klass().is(modifier::is_enum)) {
      put(Mark::Case);
      write_class(value.as_object().klass());
      put_text(value.as_object().slot(0).as_string());
    } else if (!write_repeat(value)) {
      give_number(value);
      if (value.is_reference()) {
        put(Mark::Reference);
      } else {
        write_shell(value.as_object());
      }
    }
  }

  // What is shared stays shared: a few arrays that hold each other twice over would otherwise fill any memory.
  void write_copy_on_write(const Value& value) {
    const bool is_shared = !value.counted()->is_unique();
    if (is_shared && write_repeat(value)) return;
    if (is_shared) put(Mark::Shared);
    if (value.is_string()) {
      write_string(value.as_string());
    } else {
      write_array(value.as_array());
    }
    if (is_shared) give_number(value);
  }

  void write_string(std::string_view text) {
    put(Mark::String);
    put_text(text);
  }

  void write_array(const Array& array) {
    if (vm_.stack_guard.overflows() || !vm_.heap.admit(bytes_.size() + array.size())) return;
    const bool is_list = array->is_dense();
    put(is_list ? Mark::List : Mark::Map);
    put(array.size());
    put(array->next_key());
    for (const auto [key, element] : array) {
      if (!is_list) write(key.to_value());
      write(element);
      if (vm_.failed() || !vm_.tick()) return;
    }
  }

  void write_class(const Class& klass) {
    const auto [entry, is_new] = classes_.try_emplace(&klass, static_cast<std::uint32_t>(classes_.size()));
    put(entry->second);
    if (!is_new) return;
    const ClassCode* code = klass.is(modifier::is_anonymous) ? klass.code : nullptr;
    const auto is_code = [code](const std::unique_ptr<ClassCode>& each) { return each.get() == code; };
    // The code of one whose file was compiled twice is the engine's own.
    if (code != nullptr && (!outlives_job(code->file) || std::ranges::none_of(code->file->classes, is_code))) {
      return refuse(concat("the anonymous class of ", code->file->path, ":", code->line));
    }
    if (code != nullptr) share_with_threads(*code->file);
    put(code);
    put_text(klass.name);
    put_text(layout_of(klass));
  }

  void write_shell(Object& object) {
    if (const Closure* closure = state_if<Closure>(object)) return write_function(*closure->function);
    if (has_hidden_state(object.klass())) return refuse(concat("an object of class ", object.klass().display_name()));
    put(Mark::Object);
    write_class(object.klass());
  }

  void write_function(const Function& function) {
    put(Mark::Closure);
    write(function.scope != nullptr ? class_value(*function.scope) : Value());
    if (!function.is_closure()) {
      put(Origin::Name);
      return put_text(function.name);
    }
    if (!outlives_job(function.code->file)) return refuse("a closure from a file that the job itself has loaded");
    share_with_threads(*function.code->file);
    put(Origin::Code);
    put(function.code);
  }

  void write_contents(Object& object) {
    const Class& klass = object.klass();
    if (const Closure* closure = state_if<Closure>(object)) return write_variables(object, *closure);
    if (packs_itself(klass)) {
      const Value data = call_method(vm_, object, "__serialize");
      if (!vm_.failed() && !data.is_array())
        vm_.type_error(klass.display_name(), "::__serialize() must return an array");
      if (!vm_.failed()) write(data);
      return;
    }
    const ObjectRef real(realize(vm_, object));
    if (!real) return;
    for (std::uint32_t index = 0; index < klass.slots.size() && vm_.tick() && !vm_.failed(); ++index) {
      if (klass.slots[index] == nullptr) continue;
      place_ = {&klass, &klass.slots[index]->name};
      const Value& slot = real->slot(index);
      if (klass.has(Class::IsThrowable) && index == static_cast<std::uint32_t>(ThrowableSlot::Trace)) {
        write(trace_without_arguments(vm_, object));
      } else {
        write(slot);
      }
      if (slot.is_undefined()) put((slot.extra() & Object::WasUnset) != 0);
    }
    place_ = {};
    write(real->dynamic_properties && !real->is_lazy() ? Value(Array(real->dynamic_properties.get())) : Value());
  }

  void write_variables(Object& object, const Closure& closure) {
    const FunctionCode& code = *closure.function->code;
    // Every closure in a method has $this, which often holds what cannot be copied.
    const bool drops_this = closure.receiver.is_object() && !closure.is_from_callable() && !code.uses_this;
    write(drops_this ? class_value(closure.receiver.as_object().klass()) : closure.receiver);
    for (std::size_t index = 0; index < object.slot_count && !vm_.failed(); ++index) {
      const bool is_capture = index < code.captures.size();
      const FunctionCode::Variable& variable =
          is_capture ? code.captures[index] : code.statics[index - code.captures.size()];
      place_ = {nullptr, &variable.name};
      const Value& slot = object.slot(index);
      // Its changes would be lost. A closure that is to call itself has no other way, and changes nothing.
      const Value& held = slot.dereferenced();
      if (is_capture && slot.is_reference() && !(held.is_object() && state_if<Closure>(held.as_object()) != nullptr)) {
        return void(refuse_copy(vm_, concat("a closure that uses $", variable.name, " by reference")));
      }
      write(slot);
    }
  }

  Vm& vm_;
  const BorrowedCode* borrowed_;
  Parcel bytes_;
  Place place_;
  Array numbers_ = Array::hash(vm_.heap);  // by address
  HeapVector<Value> numbered_{vm_.heap};
  std::unordered_map<const Class*, std::uint32_t> classes_;
};

}  // namespace

Parcel pack(Vm& vm, const Value& value) { return Packer(vm).pack(value); }

}  // namespace minphp::parallel
