// The text of a session's data, in PHP's three formats:
//
//   php            name|VALUE for each variable
//   php_binary     the name's length as one byte, the name, and VALUE
//   php_serialize  the whole array as one VALUE
//
// A VALUE is as serialize() writes it, and its back-references may lead into earlier ones.
#include "stdlib/php/session/session.h"
#include "stdlib/php/standard/serialize/serialize.h"

namespace minphp::session {
namespace {

constexpr std::size_t longest_binary_name = 127;

bool has_format(const Vm& vm, std::string_view name) {
  return equals_ignoring_case(text_setting(vm, "serialize_handler"), name);
}

// Nothing if the text does not go on with a name and something after it.
std::optional<std::string_view> read_name(Unserializer& reader, bool is_binary) {
  const std::string_view rest = reader.rest();
  const std::size_t size = is_binary ? static_cast<unsigned char>(rest[0]) & longest_binary_name : rest.find('|');
  if (size >= rest.size()) return std::nullopt;
  reader.accept(rest.substr(0, size + 1));
  return rest.substr(is_binary ? 1 : 0, size);
}

}  // namespace

bool is_known_format(std::string_view name) {
  return equals_ignoring_case(name, "php") || equals_ignoring_case(name, "php_binary") ||
         equals_ignoring_case(name, "php_serialize");
}

String encode_variables(Vm& vm, const Array& variables) {
  StringBuilder out(vm.heap);
  Serializer writer(vm);
  if (has_format(vm, "php_serialize")) {
    writer.write(out, variables);
    return vm.failed() ? String() : out.finish();
  }
  const bool is_binary = has_format(vm, "php_binary");
  for (const auto [key, value] : *variables) {
    if (vm.failed()) break;
    if (key.is_int()) {
      warn(vm, "Skipping numeric key ", key.as_int());
      continue;
    }
    const std::string_view name = key.as_string()->view();
    if (is_binary) {
      if (name.size() > longest_binary_name) continue;
      out << static_cast<char>(name.size()) << name;
    } else if (name.find('|') == std::string_view::npos) {
      out << name << '|';
    } else {
      warn(vm, "Failed to write session data. Data contains invalid key \"", name, "\"");
      return {};
    }
    writer.write(out, value);
  }
  return vm.failed() || out.size() == 0 ? String() : out.finish();
}

bool decode_variables(Vm& vm, const String& data, Reference& variables) {
  Unserializer reader(vm, data);
  if (has_format(vm, "php_serialize")) {
    const Value whole = reader.read();
    reader.finish();
    if (!vm.failed()) assign(vm, variables, whole.is_set() ? whole : Value(Array()));
    return !whole.is_undefined() || data.empty();
  }
  const bool is_binary = has_format(vm, "php_binary");
  while (!reader.rest().empty()) {
    const std::optional<std::string_view> name = read_name(reader, is_binary);
    Value value = name && vm.tick() ? reader.read_shared() : Value();
    if (value.is_undefined()) return false;
    if (variables.value.is_array()) variables.value.edit_array(vm.heap).set_text(*name, std::move(value));
  }
  return true;
}

}  // namespace minphp::session
