// Properties that C++ serves
//
// PHP declares the properties of the XML classes as virtual, with no hooks: they have types, and Reflection lists them,
// but only var_dump() and its kin show them. A class has a table of rows, from which come both its declarations and
// the index by which its state finds the functions for a name.
#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::libxml {

struct ServedProperty {
  std::string_view declaration;                                     // "public string $name {}"
  Value (*get)(Vm& vm, Object& self) = nullptr;                     // undefined reads as null, but is not shown
  void (*set)(Vm& vm, Object& self, const Value& value) = nullptr;  // the value has the declared type
  std::string_view deprecation;                                     // a whole message, if it is deprecated

  [[nodiscard]] constexpr std::string_view name() const {
    const std::string_view rest = declaration.substr(declaration.find('$') + 1);
    return rest.substr(0, rest.find(' '));
  }
};

// The members of a class: the declarations of its properties, and then the other rows.
template <std::size_t count, typename... Rows>
consteval std::array<Builtin, count + sizeof...(Rows)> members_with(const std::array<ServedProperty, count>& properties,
                                                                    Rows... rows) {
  std::array<Builtin, count + sizeof...(Rows)> members;
  std::size_t next = 0;
  for (const ServedProperty& property : properties) members[next++] = member(property.declaration);
  ((members[next++] = rows), ...);
  return members;
}

// Threads share it, as a function's static variable.
class PropertyIndex {
 public:
  // In the order in which var_dump() shows them.
  PropertyIndex(std::initializer_list<std::span<const ServedProperty>> tables);

  [[nodiscard]] const ServedProperty* find(const String& name) const {
    const std::uint32_t hash = name->hash();
    for (std::uint32_t at = hash;; ++at) {
      const Entry& entry = entries_[at % capacity];
      if (entry.property == nullptr || (entry.hash == hash && same_bytes(entry.name, name))) return entry.property;
    }
  }

  // What a state's functions of the same names do. The name must be one of the index's.
  Value read(Vm& vm, Object& self, const String& name) const;
  void write(Vm& vm, Object& self, const String& name, Value value) const;
  bool has(Vm& vm, Object& self, const String& name, Presence presence) const;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) const;

 private:
  static constexpr std::size_t capacity = 128;

  struct Entry {
    std::uint32_t hash = 0;
    std::string_view name;
    const ServedProperty* property = nullptr;
  };

  std::array<Entry, capacity> entries_;
  std::vector<const ServedProperty*> in_order_;
};

template <const auto& properties>
const PropertyIndex& index_of() {
  static const PropertyIndex index{properties};
  return index;
}

// The state `Base`, with the properties of the index that `index` gives.
template <typename Base, const PropertyIndex& (*index)()>
struct Serving : Base {
  using Base::Base;

  bool intercepts_property(Object& /*self*/, const String& name) override { return index().find(name) != nullptr; }
  Value read_property(Vm& vm, Object& self, const String& name, Access /*access*/) override {
    return index().read(vm, self, name);
  }
  void write_property(Vm& vm, Object& self, const String& name, const Value& value) override {
    index().write(vm, self, name, value);
  }
  bool has_property(Vm& vm, Object& self, const String& name, Presence presence) override {
    return index().has(vm, self, name, presence);
  }
  void unset_property(Vm& vm, Object& self, const String& name) override {
    vm.throw_error("Cannot unset ", self.klass().display_name(), "::$", name);
  }
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override {
    return index().properties_for(vm, self, purpose);
  }
};

}  // namespace minphp::libxml
