// var_export: a value as PHP source.
#include "stdlib/support/nested_writer.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

class Exporter {
 public:
  explicit Exporter(Vm& vm) : vm_(vm), out_(vm.heap) {}

  String finish() { return out_.finish(); }

  void write(const Value& value, std::size_t indent) {
    if (value.is_array() || value.is_object()) {
      write_container(value, indent);
    } else if (value.is_string()) {
      write_string(value.as_string(), true);
    } else if (value.is_int() && value.as_int() == INT64_MIN) {
      out_ << (value.as_int() + 1) << "-1";  // The plain literal would be read as a float.
    } else if (value.is_int()) {
      out_ << value.as_int();
    } else if (value.is_float()) {
      out_ << FloatText(value.as_float(), vm_.settings.serialize_precision, true);
    } else {
      out_ << (value.is_true() ? "true" : value.is_false() ? "false" : "NULL");
    }
  }

 private:
  void write_string(std::string_view text, bool spells_nul) {
    out_ << '\'';
    const auto is_special = [](auto bytes) { return (bytes == '\'') | (bytes == '\\') | (bytes == 0); };
    const char* written = text.begin();
    for (const char* at = written; (at = find_byte(at, text.end(), is_special)) != text.end(); ++at) {
      if (*at == '\0' && !spells_nul) continue;
      put_all(out_, std::string_view(written, at), std::string_view(*at == '\0' ? R"(' . "\0" . ')" : "\\"));
      written = *at == '\0' ? at + 1 : at;
    }
    put_all(out_, std::string_view(written, text.end()), "'");
  }

  void write_container(const Value& value, std::size_t indent) {
    const RecursionGuard guard(*value.counted(), RecursionGuard::Export);
    if (guard.is_recursive()) {
      out_ << "NULL";
      vm_.warning("var_export does not handle circular references");
      return;
    }
    if (indent > 0) (out_ << '\n').repeat(' ', indent);
    if (value.is_array()) {
      out_ << "array (\n";
      return write_members(value.as_array(), indent, false);
    }
    Object& object = value.as_object();
    const Class& klass = object.klass();
    if (is_enum_case(object)) return void(out_ << '\\' << klass.name.view() << "::" << case_name(object));
    const bool is_plain = klass.role == ClassRole::StdClass;
    if (is_plain) {
      out_ << "(object) array(\n";
    } else {
      out_ << '\\' << klass.name.view() << "::__set_state(array(\n";
    }
    write_members(properties_for(vm_, object, PropertyPurpose::Export), indent, true);
    if (!is_plain) out_ << ')';
  }

  void write_members(const Array& members, std::size_t indent, bool are_properties) {
    if (!may_descend(vm_, members.size())) return;
    for (const auto [key, value] : members) {
      out_.repeat(' ', indent + (are_properties ? 3 : 2));
      if (key.is_int()) {
        out_ << key.as_int();
      } else {
        const std::string_view name = key.as_string()->view();
        write_string(are_properties ? unmangle(name).name : name, !are_properties);
      }
      out_ << " => ";
      write(Value(value.dereferenced()), indent + 2);
      if (vm_.failed()) return;
      out_ << ",\n";
    }
    out_.repeat(' ', indent) << ')';
  }

  Vm& vm_;
  StringBuilder out_;
};

Result<Value> var_export(Call& call, const Value& value, bool returns) {
  Exporter exporter(call.vm());
  exporter.write(value, 0);
  if (call.failed()) return Failed{};
  String source = exporter.finish();
  if (returns) return source;
  call.vm().output.write(source);
  return nullptr;
}

constexpr auto functions =
    builtin_table(builtin<var_export>("var_export(mixed $value, bool $return = false): ?string"));

}  // namespace

extern constexpr Builtins export_builtins{.functions = functions};

}  // namespace minphp
