// var_dump, debug_zval_dump and print_r.
#include "stdlib/support/nested_writer.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp {
namespace {

std::string_view lazy_prefix(const Object& object) {
  if (!object.is_lazy()) return {};
  const std::optional<Laziness> laziness = laziness_of(object);
  return laziness && !laziness->is_proxy ? "lazy ghost " : "lazy proxy ";
}

// `quote` surrounds the name and the class.
void write_property_name(StringBuilder& out, std::string_view mangled_name, std::string_view quote) {
  const auto [name, owner] = unmangle(mangled_name);
  out << quote << name << quote;
  if (owner == "*") {
    out << ":protected";
  } else if (!owner.empty()) {
    out << ':' << quote << owner.substr(0, owner.find('\0')) << quote << ":private";
  }
}

class Dumper {
 public:
  Dumper(Vm& vm, bool shows_counts) : vm_(vm), out_(vm.heap), shows_counts_(shows_counts) {}

  void dump(const Value& slot, std::size_t indent) {
    out_.repeat(' ', indent);
    if (!slot.is_reference()) return dump_plain(slot, indent, "");
    // A __debugInfo() or an output handler may assign to the reference.
    const Value value = slot.dereferenced();
    if (!shows_counts_) return dump_plain(value, indent, slot.counted()->is_unique() ? "" : "&");
    out_ << "reference refcount(" << std::int64_t{slot.counted()->count} << ") {\n";
    dump(value, indent + 2);
    out_.repeat(' ', indent) << "}\n";
  }

  void flush() {
    if (out_.size() > 0) vm_.output.write(out_.view());
    tick_for_text(vm_, out_.size());
    out_.truncate(0);
  }

 private:
  static constexpr std::size_t flush_threshold = 16 * 1024;

  void dump_plain(const Value& value, std::size_t indent, std::string_view mark) {
    if (value.is_array()) return dump_array(value.as_array(), indent, mark);
    if (value.is_object()) return dump_object(value.as_object(), indent, mark);
    out_ << mark;
    if (value.is_string()) {
      const String& string = value.as_string();
      out_ << "string(" << static_cast<std::int64_t>(string.size()) << ") \"" << string.view() << '"';
      write_count(*string, 0);
    } else if (value.is_int()) {
      out_ << "int(" << value.as_int() << ')';
    } else if (value.is_float()) {
      out_ << "float(" << FloatText(value.as_float(), vm_.settings.serialize_precision) << ')';
    } else if (value.is_bool()) {
      out_ << (value.is_true() ? "bool(true)" : "bool(false)");
    } else if (value.is_resource()) {
      const Resource& resource = value.as_resource();
      out_ << "resource(" << resource.id() << ") of type (" << resource.type_name() << ')';
      write_count(resource, 0);
    } else {
      out_ << "NULL";
    }
    out_ << '\n';
  }

  // `own` is how many of the counts the dump itself holds.
  void write_count(const Counted& counted, std::uint32_t own) {
    if (!shows_counts_) return;
    if (counted.is_immortal()) {
      out_ << " interned";
    } else {
      out_ << " refcount(" << std::int64_t{counted.count - own} << ')';
    }
  }

  void open_braces(const Counted& counted) {
    write_count(counted, 1);
    out_ << (shows_counts_ && !counted.is_immortal() ? "{\n" : " {\n");
  }

  void dump_array(const Array& array, std::size_t indent, std::string_view mark) {
    const RecursionGuard guard(*array, RecursionGuard::Dump);
    if (guard.is_recursive()) return void(out_ << "*RECURSION*\n");
    if (!may_descend(vm_, array.size())) return;
    out_ << mark << "array(" << std::int64_t{array.size()} << ')';
    if (shows_counts_ && array->is_packed() && !array.empty()) out_ << " packed";
    open_braces(*array);
    for (const auto [key, value] : array) {
      write_key(key, indent, false);
      dump(value, indent + 2);
      if (vm_.failed()) return;
    }
    out_.repeat(' ', indent) << "}\n";
  }

  void dump_object(Object& object, std::size_t indent, std::string_view mark) {
    const Class& klass = object.klass();
    if (is_enum_case(object) && !shows_counts_) {
      return void(out_ << mark << "enum(" << klass.name.view() << "::" << case_name(object) << ")\n");
    }
    const RecursionGuard guard(object, RecursionGuard::Dump);
    if (guard.is_recursive()) return void(out_ << "*RECURSION*\n");
    flush();
    const Array properties = properties_for(vm_, object, PropertyPurpose::Debug);
    if (!may_descend(vm_, properties.size())) return;
    out_ << mark << lazy_prefix(object) << "object(" << klass.display_name() << ")#" << std::int64_t{object.id} << " ("
         << std::int64_t{properties.size()} << ')';
    open_braces(object);
    // The properties without a value are shown only among the object's own, not in a table that was made for the dump.
    const bool is_own_table = klass.methods.find("__debugInfo") == nullptr && real_instance_of(object) == nullptr &&
                              (klass.slots.empty() || object.builtin_state() == nullptr ||
                               mangled_properties(vm_, object).size() == properties.size());
    std::size_t slot = is_own_table ? 0 : klass.slots.size();
    for (const auto [key, value] : properties) {
      slot = dump_uninitialized(object, slot, indent) + 1;
      write_key(key, indent, true);
      dump(value, indent + 2);
      if (vm_.failed()) return;
    }
    dump_uninitialized(object, slot, indent);
    out_.repeat(' ', indent) << "}\n";
  }

  // The typed properties without a value, from `slot` up to the next that has one, whose slot it gives.
  std::size_t dump_uninitialized(Object& object, std::size_t slot, std::size_t indent) {
    const Class& klass = object.klass();
    for (; slot < klass.slots.size(); ++slot) {
      const Property* property = klass.slots[slot];
      if (property == nullptr) continue;
      if (!object.slot(slot).is_undefined()) break;
      // A built-in class may serve a property whose slot it leaves empty.
      BuiltinState* state = object.builtin_state();
      if (state != nullptr && state->intercepts_property(object, property->name)) break;
      if (!property->is_typed()) continue;
      write_key(Key::verbatim(property->mangled_name.get()), indent, true);
      out_.repeat(' ', indent + 2) << "uninitialized(" << property->code->type.to_string() << ")\n";
    }
    return slot;
  }

  void write_key(Key key, std::size_t indent, bool is_property) {
    if (out_.size() > flush_threshold) flush();
    out_.repeat(' ', indent + 2) << '[';
    if (key.is_int()) {
      out_ << key.as_int();
    } else if (is_property) {
      write_property_name(out_, key.as_string()->view(), "\"");
    } else {
      out_ << '"' << key.as_string()->view() << '"';
    }
    out_ << "]=>\n";
  }

  Vm& vm_;
  StringBuilder out_;
  bool shows_counts_;
};

template <bool shows_counts>
void var_dump(Call& call, const Value& first, Variadic rest) {
  Dumper dumper(call.vm(), shows_counts);
  dumper.dump(first, 0);
  for (const Value& value : rest) {
    if (!call.failed()) dumper.dump(value, 0);
  }
  dumper.flush();
}

void print_readably(Vm& vm, StringBuilder& out, const Value& value, std::size_t indent);

void print_members(Vm& vm, StringBuilder& out, const Array& members, std::size_t indent, bool are_properties) {
  if (!may_descend(vm, members.size())) return;
  put_all(out.repeat(' ', indent), "(\n");
  for (const auto [key, value] : members) {
    out.repeat(' ', indent + 4) << '[';
    if (key.is_int()) {
      put_all(out, key.as_int(), "] => ");
    } else if (are_properties && key.as_string()->view().starts_with('\0')) {
      write_property_name(out, key.as_string()->view(), "");
      put_all(out, "] => ");
    } else {
      put_all(out, key.as_string()->view(), "] => ");
    }
    print_readably(vm, out, Value(value.dereferenced()), indent + 8);
    if (vm.failed()) return;
    out << '\n';
  }
  put_all(out.repeat(' ', indent), ")\n");
}

void print_readably(Vm& vm, StringBuilder& out, const Value& value, std::size_t indent) {
  if (value.is_int()) return put_all(out, value.as_int());
  if (!value.is_array() && !value.is_object()) return put_all(out, to_string(vm, value));
  if (value.is_array()) {
    out << "Array\n";
  } else if (const Class& klass = value.as_object().klass(); is_enum_case(value.as_object())) {
    const TypeMask backing = klass.code->backing_type;
    out << klass.name.view() << " Enum"
        << (backing == 0                    ? "\n"
            : backing == type_mask::integer ? ":int\n"
                                            : ":string\n");
  } else {
    put_all(out, klass.display_name(), " Object\n");
  }
  const RecursionGuard guard(*value.counted(), RecursionGuard::Dump);
  if (guard.is_recursive()) return void(out << " *RECURSION*");
  print_members(vm, out,
                value.is_array() ? value.as_array() : properties_for(vm, value.as_object(), PropertyPurpose::Debug),
                indent, value.is_object());
}

Result<Value> print_r(Call& call, const Value& value, bool returns) {
  StringBuilder out(call.heap());
  print_readably(call.vm(), out, value, 0);
  if (call.failed()) return Failed{};
  if (returns) return out.finish();
  call.vm().output.write(out.view());
  return true;
}

constexpr auto functions =
    builtin_table(builtin<var_dump<false>>("var_dump(mixed $value, mixed ...$values): void"),
                  builtin<var_dump<true>>("debug_zval_dump(mixed $value, mixed ...$values): void"),
                  builtin<print_r>("print_r(mixed $value, bool $return = false): string|true"));

}  // namespace

extern constexpr Builtins dump_builtins{.functions = functions};

}  // namespace minphp
