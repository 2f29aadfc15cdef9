// Handles: counting, scalars, and the limits of a conversion.
#include <cmath>

#include "embed/core.h"

namespace minphp::api {
namespace detail {

static_assert(sizeof(Slot) == sizeof(php::Value) && Slot::null == tag::null && Slot::false_ == tag::false_ &&
              Slot::true_ == tag::true_ && Slot::integer == tag::integer && Slot::real == tag::real);
static_assert(static_cast<int>(Value::Type::Resource) == static_cast<int>(Type::Resource) - 2);

static_assert(Slot::nothing == tag::undefined && sizeof(Value) == sizeof(Slot) + sizeof(Link*));
static_assert(StringData::header_bytes == 20 && sizeof(Counted) == 8, "text_in() knows where a string's parts lie");

Value Core::wrap_pointer(php::Value value) {
  if (value.is_reference()) return wrap(value.dereferenced());
  const Slot slot{value.as_int(), value.tag()};
  value.set_tag(tag::undefined);
  ++link.count;
  return Access::adopt(slot, &link);
}

Result<std::int64_t> whole_number(const Value& value) {
  constexpr double bound = 0x1p63;
  const double real = inner(value).as_float();
  if (!inner(value).is_float() || std::trunc(real) != real || real < -bound || real >= bound) {
    return mismatch("int", value);
  }
  return static_cast<std::int64_t>(real);
}

Result<Value> make_string(Engine& engine, std::string_view text) {
  Link* link = Core::link_of(engine);
  // Nothing can fail here, so no entry is needed.
  if (is_alive(link) && text.size() < StringData::max_size &&
      (text.size() < Heap::largest_small || link->core->vm.heap.has_plenty_for(text.size()))) [[likely]] {
    return handle_of(*link, String(link->core->vm.heap, text));
  }
  return enter(link, [text](Core& core) -> php::Value {
    String string = String::uninitialized(core.vm.heap, text.size());
    if (string) text.copy(string->data(), text.size());
    return string;
  });
}

std::string or_null(std::string type) {
  const bool has_null = type == "mixed" || type.starts_with('?') || type.ends_with("null");
  return has_null ? type : type + "|null";
}

Slot share(Link* link, const Value& value) {
  if (Access::link(value) != link) return raise_in_script(link, foreign_value().error());
  if (inner(value).is_counted()) ++inner(value).counted()->count;
  return Access::slot(value);
}

Failure Conversion::check_unusual(Link& link) {
  // Shared strings and arrays are copied each time that they are met, so the host may well get more than the script
  // has.
  constexpr std::size_t most_memory_limits = 4;
  constexpr std::size_t levels_between_checks = 8;
  constexpr std::size_t stack_for_those_levels = std::size_t{48} << 10;
  if (!is_alive(&link)) return engine_is_gone();
  Core& core = *link.core;
  Vm& vm = core.vm;
  // Other coroutines convert too, and one that is parked in the middle of a conversion keeps the count from starting
  // anew.
  if (std::exchange(core.conversion_turn, vm.coroutines.turn) != vm.coroutines.turn) link.converted_bytes = 0;
  if (link.converted_bytes >= usual_bytes && link.converted_bytes / most_memory_limits > vm.heap.limit()) {
    return conversion_limit(
        concat("A copy of the value would take over ", most_memory_limits, " times the memory limit"));
  }
  if (link.conversion_depth < usual_depth || link.conversion_depth % levels_between_checks != 0) return {};
  if (vm.entries.depth == 0) vm.stack_guard.enter_host_stack();
  if (vm.stack_guard.is_low(stack_for_those_levels))
    return conversion_limit("The value is nested too deeply to convert");
  return {};
}

}  // namespace detail

namespace {

using detail::Core;
using detail::inner;

// Whether giving up a count is sure to run no destructor. Of a long array it cannot tell quickly enough.
bool is_quietly_released(const php::Value& value) {
  constexpr std::uint32_t most_elements = 32;
  if (!value.counted()->is_unique() || value.is_string()) return true;
  if (!value.is_array() || value.as_array()->is_hash_table() || value.as_array()->end_position() > most_elements) {
    return false;
  }
  return std::ranges::all_of(value.as_array()->list_values(),
                             [](const php::Value& element) { return !element.is_counted() || element.is_string(); });
}

[[gnu::noinline]] void release_in_entry(detail::Link& link, Counted* counted) noexcept {
  const detail::Uncancellable uncancellable;
  const Result<Value> freed = detail::enter_in_passing(&link, [counted](Core& /*core*/) {
    php::release(counted);
    return php::Value();
  });
  if (!freed && is_alive(&link) && !link.core->vm.failed()) link.core->report(freed.error());
}

}  // namespace

void Value::retain(detail::Slot slot, detail::Link& link) noexcept {
  ++link.count;
  if (link.core != nullptr && (slot.tag & tag::counted) != 0) ++reinterpret_cast<Counted*>(slot.payload)->count;
}

void Value::release(detail::Slot slot, detail::Link& link) noexcept {
  auto* counted = reinterpret_cast<Counted*>(slot.payload);
  if (link.core != nullptr && (slot.tag & tag::counted) != 0) {
    const detail::Borrowed value(slot, &link);
    if (is_quietly_released(inner(value.get())) || link.engine == nullptr || link.core->vm.failed()) [[likely]] {
      php::release(counted);
    } else {
      release_in_entry(link, counted);
    }
  }
  detail::release(link);
}

std::string Value::type_name() const {
  if (type() == Type::Object && !is_alive(link_)) return "object";
  return std::string(php::type_name(inner(*this)));
}

std::size_t Value::size() const {
  if (!is_alive(link_)) return 0;
  const php::Value& value = inner(*this);
  return value.is_array() ? value.as_array().size() : value.is_string() ? value.as_string().size() : 0;
}

}  // namespace minphp::api
