// serialize and unserialize.
#include "stdlib/php/standard/serialize/numbering.h"
#include "stdlib/php/standard/serialize/object_restoring.h"
#include "stdlib/php/standard/serialize/serialize.h"
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins incomplete_class_builtins;

void raise_in_builtin(Vm& vm, int level, TextPieces message) {
  if (vm.frame != nullptr) return Call(vm, *vm.frame).raise(level, message);
  vm.raise(level, {"PHP Request Shutdown: ", join_pieces(message)});  // a session is being written
}

namespace {

String serialize(Call& call, const Value& value) {
  StringBuilder out(call.heap());
  Serializer(call.vm()).write(out, value);
  return out.finish();
}

std::optional<Array> read_allowed_classes(Vm& vm, const Value& given) {
  constexpr std::string_view option = "unserialize(): Option \"allowed_classes\" must be ";
  if (given.is_true()) return std::nullopt;
  Array allowed(vm.heap);
  if (!given.is_array()) {
    if (!given.is_false()) vm.type_error(option, "of type array|bool, ", value_name(given), " given");
    return allowed;
  }
  for (const auto [key, element] : given.as_array()) {
    const Value& entry = element.dereferenced();
    if (!entry.is_string() && !entry.is_object()) {
      vm.type_error(option, "an array of class names, ", value_name(entry), " given");
    } else if (const String name = to_string(vm, entry); is_class_name(name)) {
      allowed->set_text(lowercase(name), true);
    } else {
      vm.throw_new("ValueError", option, "an array of class names, \"", name.c_str(), "\" given");
    }
    if (vm.failed()) break;
  }
  return allowed;
}

void read_options(Vm& vm, const Array& given, ReadValues::Options& options) {
  const Value* classes = given->find_text("allowed_classes");
  options.allowed_classes =
      classes == nullptr ? std::nullopt : read_allowed_classes(vm, Value(classes->dereferenced()));
  const Value* depth = given->find_text("max_depth");
  if (depth == nullptr || vm.failed()) return;
  constexpr std::string_view option = "unserialize(): Option \"max_depth\" must be ";
  if (!depth->dereferenced().is_int()) {
    vm.type_error(option, "of type int, ", value_name(*depth), " given");
  } else if (depth->dereferenced().as_int() < 0) {
    vm.throw_new("ValueError", option, "greater than or equal to 0");
  } else {
    options.max_depth = depth->dereferenced().as_int();
    options.depth = 0;
  }
}

Result<Value> unserialize(Call& call, std::string_view text, const Array& given_options) {
  Unserializer reader(call.vm(), text);
  // A nested call without options keeps those of the outer one.
  ReadValues::Options& options = reader.values().options;
  ReadValues::Options outer_options = options;
  if (call.argument_count() > 1 || !given_options.empty()) read_options(call.vm(), given_options, options);
  Value value = reader.read();
  options = std::move(outer_options);
  if (call.failed()) return Failed{};
  if (value.is_undefined()) {
    if (!text.empty()) call.warning("Error at offset ", reader.offset(), " of ", text.size(), " bytes");
    return false;
  }
  if (!reader.rest().empty())
    call.warning("Extra data starting at offset ", reader.offset(), " of ", text.size(), " bytes");
  return value;
}

bool set_max_depth(Vm& vm, std::string_view value) {
  vm.state<UnserializeSettings>().max_depth = parse_quantity(value);
  return true;
}

constexpr auto functions = builtin_table(builtin<serialize>("serialize(mixed $value): string"),
                                         builtin<unserialize>("unserialize(string $data, array $options = []): mixed"));

constexpr auto settings =
    builtin_table(setting("unserialize_max_depth", "4096", set_max_depth), setting("unserialize_callback_func", ""));

constexpr Builtins serialize_builtins{.functions = functions, .settings = settings};
constexpr std::array parts{&serialize_builtins, &incomplete_class_builtins};

}  // namespace

extern constexpr Module serialize_module{"standard", parts};

}  // namespace minphp
