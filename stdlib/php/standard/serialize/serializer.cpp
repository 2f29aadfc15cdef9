#include "stdlib/php/standard/serialize/incomplete_class.h"
#include "stdlib/php/standard/serialize/numbering.h"
#include "stdlib/php/standard/serialize/serialize.h"
#include "stdlib/support/nested_writer.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

std::int64_t address_of(const Counted* counted) { return reinterpret_cast<std::int64_t>(counted); }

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

  void write(const Value& value) {
    ++written_.last_number;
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
    Value& number = written_.numbers->find_or_add(address_of(shared.counted()));
    if (number.is_null()) {
      number = written_.last_number;
      written_.kept.push_back(shared);
      return false;
    }
    if (number.as_int() == WrittenValues::written_as_null) {
      out_ << "N;";
    } else {
      out_ << (is_reference ? "R:" : "r:") << number.as_int() << ';';
      if (is_reference) --written_.last_number;
    }
    return true;
  }

  void write_plain(const Value& value) {
    if (value.is_string()) {
      write_text("s:", value.as_string(), "\";");
    } else if (value.is_int() || value.is_resource()) {
      out_ << "i:" << (value.is_int() ? value.as_int() : 0) << ';';
    } else if (value.is_array()) {
      out_ << "a:";
      write_members(value.as_array());
    } else if (value.is_object()) {
      write_object(value.as_object());
    } else if (value.is_float()) {
      out_ << "d:" << FloatText(value.as_float(), vm_.settings.serialize_precision) << ';';
    } else {
      out_ << (value.is_true() ? "b:1;" : value.is_false() ? "b:0;" : "N;");
    }
  }

  void write_text(std::string_view before, std::string_view text, std::string_view after) {
    out_ << before << static_cast<std::int64_t>(text.size()) << ":\"" << text << after;
  }

  void write_members(const Array& members) {
    if (!may_descend(vm_, members.size())) return;
    out_ << std::int64_t{members.size()} << ":{";
    for (const auto [key, value] : members) {
      if (key.is_int()) {
        out_ << "i:" << key.as_int() << ';';
      } else {
        write_text("s:", key.as_string()->view(), "\";");
      }
      write(value);
      if (vm_.failed()) return;
    }
    out_ << '}';
  }

  void write_object(Object& object) {
    const Class& klass = object.klass();
    if (is_enum_case(object)) return write_text("E:", concat(klass.name, ":", case_name(object)), "\";");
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
    Array properties = properties_for(vm_, object, PropertyPurpose::Serialize);
    const String original_name = original_class_name(object);
    if (original_name) properties.edit(vm_.heap).remove(String(vm_.heap, original_class_property));
    write_properties(original_name ? original_name : klass.name, properties);
  }

  void write_properties(std::string_view class_name, const Array& properties) {
    write_text("O:", class_name, "\":");
    write_members(properties);
  }

  void write_custom(Object& object) {
    const Value data = call_sharing(vm_, vm_.local_state<NestedSerialization>().written, written_, object, "serialize");
    if (data.is_string()) {
      write_text("C:", object.klass().name, "\":");
      out_ << static_cast<std::int64_t>(data.as_string().size()) << ":{" << data.as_string().view() << '}';
    } else if (data.is_null()) {
      written_.numbers->set(address_of(&object), WrittenValues::written_as_null);
      out_ << "N;";
    } else if (!vm_.failed()) {
      vm_.throw_new("Exception", object.klass().display_name(), "::serialize() must return a string or NULL");
    }
  }

  Vm& vm_;
  WrittenValues& written_;
  StringBuilder& out_;
};

}  // namespace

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
