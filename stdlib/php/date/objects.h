// The objects of the date extension
//
// Each of DateTime, DateTimeImmutable, DateTimeZone and DateInterval wraps a plain value from moment.h or zone.h, where
// the arithmetic is. The properties that var_dump() and serialize() show are not stored: they are computed from that
// value, and it is restored from them. The methods that the classes have in common are written once here, over the
// State.
#pragma once

#include <optional>

#include "stdlib/php/date/moment.h"
#include "stdlib/support/records.h"
#include "vm/sdk/builtin.h"

namespace minphp::date {

// A State has:
//   Array fields(Heap&) const;           what it shows as properties
//   bool restore(Vm&, const Array&);     from those; false if they are not sound
//   static bool is_field(name);
//   static bool fields_are_properties;   whether scripts can read them
template <typename State, typename Content>
struct DateState : BuiltinState {
  void copy_from(Vm& /*vm*/, Object& original) { static_cast<State&>(*this) = original.state<State>(); }

  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override {
    Array all = mangled_properties(vm, self);
    if (!content || (purpose == PropertyPurpose::ObjectVars && !State::fields_are_properties)) return all;
    for (const auto [name, value] : static_cast<State*>(this)->fields(vm.heap)) all.edit(vm.heap).set(name, value);
    return all;
  }

  std::optional<Content> content;  // nothing until a constructor has run
};

struct DateTimeState final : DateState<DateTimeState, Moment> {
  static constexpr bool fields_are_properties = false;
  static bool is_field(std::string_view name) {
    return name == "date" || name == "timezone_type" || name == "timezone";
  }
  [[nodiscard]] Array fields(Heap& heap) const;
  bool restore(Vm& vm, const Array& data);
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override;
};

struct ZoneState final : DateState<ZoneState, Zone> {
  static constexpr bool fields_are_properties = false;
  static bool is_field(std::string_view name) { return name == "timezone_type" || name == "timezone"; }
  [[nodiscard]] Array fields(Heap& heap) const;
  bool restore(Vm& vm, const Array& data);
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override;
};

struct IntervalState final : DateState<IntervalState, Interval> {
  static constexpr bool fields_are_properties = true;
  static bool is_field(std::string_view name);
  [[nodiscard]] Array fields(Heap& heap) const;
  bool restore(Vm& vm, const Array& data);
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override;

  bool intercepts_property(Object& self, const String& name) override;
  Value read_property(Vm& vm, Object& self, const String& name, Access access) override;
  void write_property(Vm& vm, Object& self, const String& name, const Value& value) override;
  bool has_property(Vm& vm, Object& self, const String& name, Presence presence) override;

  String source;  // what createFromDateString() was given, or null
  bool passes_next_access = false;
};

void report_uninitialized(Vm& vm, const Class& klass);
// A method throws where the function that does the same warns. Only the warning has the caller's name, unless
// `names_caller`.
void refuse(Call& call, std::string_view exception, bool names_caller, TextPieces message);
// The zone in the fields `timezone_type` and `timezone`.
std::optional<Zone> restore_zone(Vm& vm, const Array& data);

// Null, with an Error, if no constructor has run.
template <typename State>
auto* content_of(Vm& vm, Object& object) {
  auto* state = state_if<State>(object);
  const bool is_ready = state != nullptr && state->content;
  if (!is_ready) report_uninitialized(vm, object.klass());
  return is_ready ? &*state->content : nullptr;
}

// Null on failure.
template <typename State, typename Content>
ObjectRef make_object(Vm& vm, Class& klass, Content content) {
  ObjectRef object = vm.failed() ? nullptr : instantiate(vm, klass);
  if (object) object->state<State>().content = std::move(content);
  return object;
}

// Makes a method of a function that takes the object's content after the Call.
template <typename State, auto function, typename = decltype(function)>
struct Initialized;
template <typename State, auto function, typename Returned, typename Content, typename... Parameters>
struct Initialized<State, function, Returned (*)(Call&, Content&, Parameters...)> {
  static Value run(Call& call, Parameters... parameters) {
    auto* content = content_of<State>(call.vm(), call.self());
    return content != nullptr ? binding::to_value(function(call, *content, parameters...)) : Value();
  }
};

template <typename State>
Array save(Call& call) {
  if (content_of<State>(call.vm(), call.self()) == nullptr) return {};
  Array saved = call.state<State>().fields(call.heap());
  for (const auto [name, value] : saved_properties(call.vm(), call.self())) {
    if (saved->find(name) == nullptr) saved->add(name, value);
  }
  return saved;
}

template <typename State>
bool restore_content(Call& call, Object& object, const Array& data) {
  if (object.state<State>().restore(call.vm(), data)) return true;
  if (!call.failed()) call.vm().throw_error("Invalid serialization data for ", call.frame().scope()->name, " object");
  return false;
}

template <typename State>
void restore(Call& call, const Array& data) {
  if (!restore_content<State>(call, call.self(), data)) return;
  for (const auto [name, value] : data) {
    if (call.failed() || name.is_int() || State::is_field(name.as_string()->view())) continue;
    const std::string_view owner = unmangle(name.as_string()->view()).owner;
    if (owner.empty() || owner == "*" || call.vm().registry.find_class(owner) != nullptr) {
      restore_saved_property(call.vm(), call.self(), name, value);
    }
  }
}

template <typename State>
void wake_up(Call& call) {
  restore_content<State>(call, call.self(), mangled_properties(call.vm(), call.self()));
}

template <typename State>
ObjectRef from_state(Call& call, const Array& data) {
  ObjectRef object = instantiate(call.vm(), *call.frame().scope());
  if (object) restore_content<State>(call, *object, data);
  return object;
}

#define MINPHP_DATE_WAKEUP                                                                                            \
  "__wakeup(): tentative void deprecated since 8.5, this method is obsolete, as serialization hooks are provided by " \
  "__unserialize() and __serialize()"

// The members given, and then those that save and restore an object.
template <typename State, typename... Own>
consteval auto members_with(std::string_view set_state_signature, Own... own) {
  return builtin_table(own..., builtin<save<State>>("__serialize(): array"),
                       builtin<restore<State>>("__unserialize(array $data): void"),
                       builtin<wake_up<State>>(MINPHP_DATE_WAKEUP), builtin<from_state<State>>(set_state_signature));
}

}  // namespace minphp::date
