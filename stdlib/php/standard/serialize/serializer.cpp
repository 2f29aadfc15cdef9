#include "stdlib/php/standard/serialize/incomplete_class.h"
#include "stdlib/php/standard/serialize/numbering.h"
#include "stdlib/php/standard/serialize/serialize.h"
#include "stdlib/support/nested_writer.h"
#include "stdlib/support/stored_properties.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// The properties that __sleep() names.
class SleepingProperties {
 public:
  SleepingProperties(Vm& vm, Object& object) : vm_(vm), object_(object) {}

  // Nothing if __sleep() fails or gives no array.
  std::optional<Array> collect(Function& sleep) {
    const Value names = call_method(vm_, object_, sleep);
    if (vm_.failed()) return std::nullopt;
    if (!names.is_array()) {
      warn_of_names();
      return std::nullopt;
    }
    stored_ = properties_for(vm_, object_, PropertyPurpose::Serialize);
    for (auto at = names.as_array().begin(); at != nullptr && !vm_.failed(); ++at) {
      if (!(*at).value.dereferenced().is_string()) warn_of_names();
      add(to_string(vm_, (*at).value));
    }
    return chosen_;
  }

 private:
  void warn_of_names() const {
    raise_in_builtin(
        vm_, level::warning,
        {object_.klass().display_name(),
         "::__sleep() should return an array only containing the names of instance-variables to serialize"});
  }

  void add(const String& name) {
    if (vm_.failed()) return;
    const Class& klass = object_.klass();
    const Property* property = klass.properties.find(name);
    // An ancestor's private property is reached only by its mangled name.
    if (property != nullptr && property->is(modifier::is_private) && property->owner != &klass) property = nullptr;
    const Key key = Key::verbatim(property != nullptr ? property->mangled_name.get() : name.get());
    if (const Value* value = stored_->find(key)) {
      if (chosen_->find(key) == nullptr) return void(chosen_->add(key, *value));
      raise_in_builtin(vm_, level::warning, {"\"", name, "\" is returned from __sleep() multiple times"});
    } else if (property == nullptr || !property->is_typed() || property->slot == Property::no_slot) {
      raise_in_builtin(vm_, level::warning,
                       {"\"", name, "\" returned as member variable from __sleep() but does not exist"});
    }
  }

  Vm& vm_;
  Object& object_;
  Array stored_;
  Array chosen_ = Array::hash(vm_.heap);
};

class Writer {
 public:
  Writer(Vm& vm, WrittenValues& written, StringBuilder& out) : vm_(vm), written_(written), out_(out) {}

  [[gnu::always_inline]] void write(const Value& value) {
    ++written_.last_number;
    if (value.is_string()) return write_text("s:", value.as_string(), "\";");
    if (value.is_int()) return put_all(out_, "i:", value.as_int(), ";");
    if (value.is_reference()) return write_reference(value);
    if (!value.is_object() || !write_back_reference(value, false)) write_plain(value);
  }

 private:
  void write_reference(const Value& reference) {
    const Value value = reference.dereferenced();
    if (reference.counted()->is_unique() && !value.is_object()) {
      // An array can still hold itself through a reference that nothing else has.
      const RecursionGuard guard(*reference.counted());
      return guard.is_recursive() ? void(out_ << "N;") : write_plain(value);
    }
    if (!write_back_reference(value.is_object() ? value : reference, !reference.counted()->is_unique()))
      write_plain(value);
  }

  // False, and the value gets the current number, if it has not been written yet.
  bool write_back_reference(const Value& shared, bool is_reference) {
    std::int64_t& number = written_.number_of(*shared.counted());
    if (number == 0) {
      number = written_.last_number;
      return false;
    }
    if (number == WrittenValues::written_as_null) {
      out_ << "N;";
    } else {
      put_all(out_, is_reference ? "R:" : "r:", number, ";");
      if (is_reference) --written_.last_number;
    }
    return true;
  }

  void write_plain(const Value& value) {
    if (value.is_string()) {
      write_text("s:", value.as_string(), "\";");
    } else if (value.is_int() || value.is_resource()) {
      put_all(out_, "i:", value.is_int() ? value.as_int() : 0, ";");
    } else if (value.is_array()) {
      write_members("a:", ArrayMembers(value.as_array()));
    } else if (value.is_object()) {
      write_object(value.as_object());
    } else if (value.is_float()) {
      put_all(out_, "d:", FloatText(value.as_float(), vm_.settings.serialize_precision).view(), ";");
    } else {
      put_all(out_, value.is_true() ? "b:1;" : value.is_false() ? "b:0;" : std::string_view("N;"));
    }
  }

  [[gnu::always_inline]] void write_text(std::string_view before, std::string_view text, std::string_view after) {
    put_all(out_, before, text.size(), ":\"", text, after);
  }

  // `before` has two bytes.
  template <typename Members>
  [[gnu::noinline]] void write_members(const char* before, const Members& members) {
    if (!may_descend(vm_, members.size())) return;
    put_all(out_, std::string_view(before, 2), members.size(), ":{");
    const bool is_whole = members.all_of([this](Key key, const Value& value) __attribute__((always_inline)) {
      if (key.is_int()) {
        put_all(out_, "i:", key.as_int(), ";");
      } else {
        write_text("s:", key.as_string()->view(), "\";");
      }
      write(value);
      return !vm_.failed();
    });
    if (is_whole) out_ << '}';
  }

  void write_object(Object& object) {
    const Class& klass = object.klass();
    std::uint32_t& plain_class = plain_classes_[klass.number % plain_classes_.size()];
    if (plain_class == klass.number) return write_stored(object);
    if (is_enum_case(object)) {
      const std::string_view name = case_name(object);
      return put_all(out_, "E:", klass.name.size() + 1 + name.size(), ":\"", klass.name, ":", name, "\";");
    }
    if (refuses_serialization(klass)) {
      return void(vm_.throw_new("Exception", "Serialization of '", klass.display_name(), "' is not allowed"));
    }
    if (Function* method = klass.methods.find("__serialize")) {
      const Value data = call_method(vm_, object, *method);
      if (data.is_array()) return write_properties(klass.name, data.as_array());
      if (!vm_.failed()) vm_.type_error(klass.display_name(), "::__serialize() must return an array");
      return;
    }
    if (object.is_instance_of("Serializable")) return write_custom(object);
    if (Function* method = klass.methods.find("__sleep")) {
      const std::optional<Array> properties = SleepingProperties(vm_, object).collect(*method);
      return properties ? write_properties(klass.name, *properties) : void(out_ << "N;");
    }
    plain_class = klass.number;
    write_stored(object);
  }

  // For an object whose class has no say in what is written.
  void write_stored(Object& object) {
    const Class& klass = object.klass();
    if (StoredProperties::are_all_of(object)) return write_instance(klass.name, StoredProperties(vm_.heap, object));
    Array properties = properties_for(vm_, object, PropertyPurpose::Serialize);
    const String original_name = original_class_name(object);
    if (original_name) properties.edit(vm_.heap).remove(String(vm_.heap, original_class_property));
    write_properties(original_name ? original_name : klass.name, properties);
  }

  void write_properties(std::string_view class_name, const Array& properties) {
    write_instance(class_name, ArrayMembers(properties));
  }

  template <typename Members>
  void write_instance(std::string_view class_name, const Members& members) {
    write_text("O:", class_name, "");
    write_members("\":", members);
  }

  void write_custom(Object& object) {
    const Value data = call_sharing(vm_, vm_.local_state<NestedSerialization>().written, written_, object, "serialize");
    if (data.is_string()) {
      write_text("C:", object.klass().name, "\":");
      out_ << static_cast<std::int64_t>(data.as_string().size()) << ":{" << data.as_string().view() << '}';
    } else if (data.is_null()) {
      written_.number_of(object) = WrittenValues::written_as_null;
      out_ << "N;";
    } else if (!vm_.failed()) {
      vm_.throw_new("Exception", object.klass().display_name(), "::serialize() must return a string or NULL");
    }
  }

  Vm& vm_;
  WrittenValues& written_;
  StringBuilder& out_;
  std::array<std::uint32_t, 8> plain_classes_{};  // the numbers of some that have been found to need write_stored()
};

}  // namespace

std::uint32_t& WrittenValues::cell_for(const Counted& shared) {
  std::size_t at = (reinterpret_cast<std::uintptr_t>(&shared) * 0x9e37'79b9'7f4a'7c15U) >> 32;
  for (;; ++at) {
    std::uint32_t& cell = index_[at & (index_.size() - 1)];
    if (cell == 0 || entries_[cell - 1].shared.get() == &shared) return cell;
  }
}

std::int64_t& WrittenValues::number_of(Counted& shared) {
  if (2 * entries_.size() == index_.size()) {
    // Filling the index anew is most of the work, so it grows by larger steps while it is small.
    index_.assign(std::max<std::size_t>((index_.size() < 8192 ? 4 : 2) * index_.size(), 32), 0);
    entries_.reserve(index_.size() / 2);
    for (std::uint32_t position = 0; position < entries_.size(); ++position)
      cell_for(*entries_[position].shared) = position + 1;
  }
  std::uint32_t& cell = cell_for(shared);
  if (cell == 0) {
    entries_.push_back({Ref<Counted>(&shared), 0});
    cell = static_cast<std::uint32_t>(entries_.size());
  }
  return entries_[cell - 1].number;
}

// While it works it hides what it joined, so that a serialize() in a __sleep() starts afresh.
Serializer::Serializer(Vm& vm) : vm_(vm), written_(std::move(vm.local_state<NestedSerialization>().written)) {
  is_outermost_ = !written_;
  if (is_outermost_) written_ = Managed::make<WrittenValues>(vm.heap, vm.heap);
}

Serializer::~Serializer() {
  if (!is_outermost_) vm_.local_state<NestedSerialization>().written = std::move(written_);
}

void Serializer::write(StringBuilder& out, const Value& value) {
  if (!vm_.failed()) Writer(vm_, *written_, out).write(value);
}

}  // namespace minphp
