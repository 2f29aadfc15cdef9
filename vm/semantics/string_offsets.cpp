#include "vm/semantics/string_offsets.h"

#include <cstring>

#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"

namespace minphp {
namespace {

// Nothing on failure, and for a quiet read of what is no offset.
std::optional<std::int64_t> offset_of(Vm& vm, const Value& key, bool quiet) {
  if (key.is_int()) return key.as_int();
  if (key.is_undefined()) {
    vm.throw_error("[] operator not supported for strings");
    return std::nullopt;
  }
  std::optional<std::int64_t> offset;
  if (key.is_string()) {
    const ParsedNumber parsed = parse_number(key.as_string());
    if (parsed.form != ParsedNumber::Form::NotNumeric && parsed.number.is_int()) offset = parsed.number.as_int();
    if (offset && !parsed.is_numeric()) vm.warning("Illegal string offset \"", key.as_string(), "\"");
    if (!offset && quiet) return std::nullopt;
  } else if (key.type() <= Type::Float) {
    if (!quiet) vm.warning("String offset cast occurred");
    offset = key.is_float() ? float_to_int(key.as_float()) : to_int(vm, key);
  }
  if (!offset) vm.type_error("Cannot access offset of type ", type_name(key), " on string");
  return vm.failed() ? std::nullopt : offset;
}

std::optional<std::size_t> index_of(std::int64_t offset, std::size_t size) {
  const auto index = static_cast<std::size_t>(offset) + (offset < 0 ? size : 0);
  return index < size ? std::optional(index) : std::nullopt;
}

}  // namespace

Value read_string_offset(Vm& vm, const String& text, const Value& key, Access access) {
  const std::optional<std::int64_t> offset = offset_of(vm, key, access == Access::Quiet);
  if (!offset) return nullptr;
  if (const auto index = index_of(*offset, text.size())) return String::of_byte(text.c_str()[*index]);
  if (access == Access::Quiet) return nullptr;
  vm.warning("Uninitialized string offset ", *offset);
  return String::empty_string();
}

bool has_string_offset(Vm& vm, const String& text, const Value& key, Presence presence) {
  Value offset;
  if (key.is_string()) {
    ParsedNumber parsed = parse_number(key.as_string());
    if (parsed.is_numeric()) offset = std::move(parsed.number);
  } else if (key.type() <= Type::Float) {
    offset = key.is_float() ? narrow_to_int(vm, key.as_float()) : to_int(vm, key);
  }
  const auto index = offset.is_int() ? index_of(offset.as_int(), text.size()) : std::nullopt;
  return index && (presence != Presence::IsTruthy || text.c_str()[*index] != '0');
}

Value write_string_offset(Vm& vm, Value& slot, const Value& key, const Value& value) {
  // Only a reference stays where it is while a diagnostic's handler runs.
  const bool is_plain = key.is_int() && key.as_int() >= 0 && value.is_string() && value.as_string().size() == 1;
  const Ref<Reference> pinned(is_plain ? nullptr : &slot.make_reference(vm.heap));
  Value& target = slot.dereferenced();
  const std::optional<std::int64_t> offset = offset_of(vm, key, false);
  if (!offset || !target.is_string()) return nullptr;
  if (*offset < -static_cast<std::int64_t>(target.as_string().size())) {
    vm.warning("Illegal string offset ", *offset);
    return nullptr;
  }
  const String byte = to_string(vm, value);
  if (byte.empty() && !vm.failed()) vm.throw_error("Cannot assign an empty string to a string offset");
  if (byte.size() > 1) vm.warning("Only the first byte will be assigned to the string offset");
  if (vm.failed() || !target.is_string()) return nullptr;

  const std::size_t size = target.as_string().size();
  if (*offset < 0 && !index_of(*offset, size)) return nullptr;
  const std::size_t index = *offset < 0 ? *index_of(*offset, size) : static_cast<std::size_t>(*offset);
  // A string that is built up byte by byte grows as `.=` makes it.
  if (constexpr std::string_view spaces = "                "; index >= size && index - size < spaces.size()) {
    String text = std::exchange(target, nullptr).as_string();
    text.append(vm.heap, spaces.substr(0, index - size + 1));
    target = std::move(text);
    if (vm.failed()) return {};
  } else if (index >= size || !target.counted()->is_unique()) {
    String copy = String::uninitialized(vm.heap, std::max(size, index + 1));
    if (!copy) return {};
    std::memset(copy->data() + size, ' ', copy.size() - size);
    std::memcpy(copy->data(), target.as_string().c_str(), size);
    target = std::move(copy);
  }
  StringData& text = *target.as_string();
  text.data()[index] = byte.c_str()[0];
  text.set_size(text.size());
  return String::of_byte(byte.c_str()[0]);
}

void check_string_offset(Vm& vm, const Value& key) {
  if (!vm.failed()) offset_of(vm, key, false);
}

void refuse_string_offset(Vm& vm, const Value& key, std::string_view message) {
  if (offset_of(vm, key, false)) vm.throw_error(message);
}

}  // namespace minphp
