// From a parcel to a value. After a failure, what is read is undefined, and nothing more may be read.
#include <cstring>
#include <ranges>

#include "stdlib/concurrency/parallel/parcel.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"
#include "vm/sdk/scripts.h"

namespace minphp::parallel {
namespace {

class Unpacker {
 public:
  Unpacker(Vm& vm, std::string_view parcel) : vm_(vm), borrowed_(vm.states.find<BorrowedCode>()), rest_(parcel) {}

  Value unpack() {
    Value root = read();
    for (std::size_t number = 0; number < numbered_.size() && !vm_.failed(); ++number) {
      const Value value = numbered_[number];
      if (value.is_reference()) value.as_reference().value = read();
      if (value.is_object()) read_contents(value.as_object());
    }
    // Backwards, so that an object's parts are mostly ready before it is.
    for (const auto& [object, data] : std::views::reverse(awaiting_data_)) {
      if (!vm_.failed()) call_method(vm_, *object, "__unserialize", {data});
    }
    if (vm_.failed()) return {};
    for (const Value& value : numbered_) {
      if (value.is_object()) value.as_object().flags &= ~Object::SkipsDestructor;
    }
    return root;
  }

 private:
  template <typename Plain>
  Plain take() {
    Plain item;
    std::memcpy(static_cast<void*>(&item), rest_.data(), sizeof(Plain));
    rest_.remove_prefix(sizeof(Plain));
    return item;
  }

  std::string_view take_text() {
    const auto size = take<std::uint32_t>();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  Value give_number(Value value) { return numbered_.emplace_back(std::move(value)); }

  void refuse_unknown(std::string_view kind, std::string_view name) {
    refuse_copy(vm_, concat("the ", kind, " ", name),
                borrowed_ != nullptr ? ": the job does not have it" : ": the caller does not have it");
  }

  Value read() {
    if (vm_.failed() || !vm_.tick()) return {};
    switch (const auto mark = take<Mark>()) {
      case Mark::Undefined:
        return {};
      case Mark::Null:
        return nullptr;
      case Mark::False:
      case Mark::True:
        return mark == Mark::True;
      case Mark::Int:
        return take<std::int64_t>();
      case Mark::Float:
        return take<double>();
      case Mark::String: {
        const std::string_view text = take_text();
        return vm_.heap.admit(text.size()) ? Value(String(vm_.heap, text)) : Value();
      }
      case Mark::List:
      case Mark::Map:
        return read_array(mark == Mark::List);
      case Mark::Class: {
        Class* klass = read_class();
        return klass != nullptr ? class_value(*klass) : Value();
      }
      case Mark::Case:
        return read_case();
      case Mark::Shared:
        return give_number(read());
      case Mark::Repeat:
        return numbered_[take<std::uint32_t>()];
      case Mark::Reference:
        return give_number(Reference::make(vm_.heap, nullptr));
      case Mark::Object:
        return give_number(read_shell());
      case Mark::Closure:
        return give_number(read_closure());
    }
    return {};
  }

  Value read_array(bool is_list) {
    const auto size = take<std::uint32_t>();
    const auto next_key = take<std::int64_t>();
    if (vm_.stack_guard.overflows() || !vm_.heap.admit(size, is_list ? sizeof(Value) : sizeof(ArrayData::Bucket))) {
      return {};
    }
    Array array = is_list ? Array(vm_.heap, size) : Array::for_fields(vm_.heap, size);
    for (std::uint32_t index = 0; index < size; ++index) {
      const Value key = is_list ? Value() : read();
      Value element = read();
      if (vm_.failed()) return {};
      if (is_list) {
        array->append(std::move(element));
      } else {
        array->set_field(key.is_int() ? Key(key.as_int()) : Key::verbatim(key.as_string().get()), std::move(element));
      }
    }
    if (array->next_key() != next_key) array->set_next_key(next_key);
    return array;
  }

  Class* read_class() {
    if (const auto number = take<std::uint32_t>(); number < classes_.size()) return classes_[number];
    const auto* anonymous = take<const ClassCode*>();
    const std::string_view name = take_text();
    const std::string_view layout = take_text();
    if (anonymous != nullptr && borrowed_ != nullptr) borrowed_->files.insert(anonymous->file);
    Class* klass = anonymous != nullptr ? declare_anonymous_class(vm_, *anonymous) : vm_.registry.find_class(name);
    if (klass == nullptr) {
      refuse_unknown("class", name);
    } else if (layout_of(*klass) != layout) {
      refuse_copy(vm_, concat("the class ", klass->display_name()), ": the caller and the job declare it differently");
    }
    return vm_.failed() ? nullptr : classes_.emplace_back(klass);
  }

  Value read_case() {
    Class* klass = read_class();
    if (klass == nullptr) return {};
    const std::string_view name = take_text();
    ClassConstant* constant = klass->constants.find(name);
    if (constant != nullptr && constant->code->is_case) return constant_value(vm_, *constant);
    refuse_unknown("case", concat(klass->name, "::", name));
    return {};
  }

  ObjectRef read_shell() {
    Class* klass = read_class();
    ObjectRef object = klass != nullptr ? instantiate(vm_, *klass) : nullptr;
    if (object) object->flags |= Object::SkipsDestructor;
    return object;
  }

  ObjectRef read_closure() {
    const Value scope_value = read();
    if (vm_.failed()) return nullptr;
    Class* scope = scope_value.is_undefined() ? nullptr : scope_value.pointer<Class>();
    const auto origin = take<Origin>();
    if (origin == Origin::Code) {
      const auto* code = take<const FunctionCode*>();
      if (borrowed_ != nullptr) borrowed_->files.insert(code->file);
      return Closure::make(vm_, function_in_scope(vm_, *code, scope), {});
    }
    const std::string_view name = take_text();
    Function* function = scope != nullptr ? scope->methods.find(name) : vm_.registry.find_function(name, true);
    if (function != nullptr) return Closure::make(vm_, *function, {});
    refuse_unknown(scope != nullptr ? "method" : "function", scope != nullptr ? concat(scope->name, "::", name) : name);
    return nullptr;
  }

  void read_contents(Object& object) {
    const Class& klass = object.klass();
    if (auto* closure = state_if<Closure>(object)) {
      closure->receiver = read();
      for (Value& slot : object.slots()) slot = read();
    } else if (packs_itself(klass)) {
      awaiting_data_.emplace_back(&object, read());
    } else {
      read_properties(object);
    }
  }

  void read_properties(Object& object) {
    for (const Property* property : object.klass().slots) {
      if (property == nullptr) continue;
      Value value = read();
      if (vm_.failed()) return;
      Value& slot = object.slot(property->slot);
      if (value.is_undefined() && take<bool>()) slot.set_extra(Object::WasUnset);
      if (value.is_reference() && property->is_typed()) add_type_source(vm_.heap, value.as_reference(), *property);
      slot = std::move(value);
    }
    if (const Value dynamic = read(); dynamic.is_array() && !dynamic.as_array().empty()) {
      object.dynamic_properties = dynamic.as_array();
    }
  }

  Vm& vm_;
  BorrowedCode* borrowed_;
  std::string_view rest_;
  HeapVector<Value> numbered_{vm_.heap};
  HeapVector<std::pair<Object*, Value>> awaiting_data_{vm_.heap};
  std::vector<Class*> classes_;
};

}  // namespace

Value unpack(Vm& vm, std::string_view parcel) { return Unpacker(vm, parcel).unpack(); }

}  // namespace minphp::parallel
