// PHP values to BSON.
#include "stdlib/databases/mongodb/documents.h"
#include "stdlib/databases/mongodb/types.h"
#include "vm/sdk/builtin.h"

namespace minphp::mongodb {
namespace {

bool has_nul(std::string_view text) { return text.find('\0') != std::string_view::npos; }

// libbson aborts rather than fail, so all that it is given has been measured first.
class Encoder {
 public:
  explicit Encoder(Vm& vm) : vm_(vm) {}

  void write(bson_t* out, std::string_view key, const Value& given) {
    if (!admit(key.size() + 2)) return;
    if (has_nul(key)) {
      refuse(vm_, BadKey, "'\\0' not allowed in key");
      return;
    }
    if (!is_utf8(key)) return;
    const Field field{out, key.data(), static_cast<int>(key.size())};
    // A copy, since converting a part of it can run code that changes the original.
    const Value value = given.dereferenced();
    if (value.is_string()) {
      const std::string_view text = value.as_string();
      if (admit(text.size() + 5) && is_utf8(text))
        field.append(bson_append_utf8, text.data(), static_cast<int>(text.size()));
    } else if (value.is_int()) {
      const bool is_small = value.as_int() >= INT32_MIN && value.as_int() <= INT32_MAX;
      if (!admit(4)) return;
      if (is_small) {
        field.append(bson_append_int32, value.as_int());
      } else {
        field.append(bson_append_int64, value.as_int());
      }
    } else if (value.is_float()) {
      if (admit(8)) field.append(bson_append_double, value.as_float());
    } else if (value.is_bool()) {
      field.append(bson_append_bool, value.is_true());
    } else if (value.is_array()) {
      write_nested(field, value, value.as_array()->is_list());
    } else if (value.is_object()) {
      if (!write_typed(field, value.as_object())) write_nested(field, value, false);
    } else if (value.is_resource()) {
      refuse(vm_, UnknownType, "a resource cannot be stored");
    } else {
      field.append(bson_append_null);
    }
  }

  void write_all(bson_t* out, const Value& array_or_object) {
    for (const auto [key, value] : fields_of(vm_, array_or_object)) {
      if (vm_.failed()) return;
      write(out, key.to_string(vm_.heap), value);
    }
  }

 private:
  // The server's own limits are a little lower, and exact.
  static constexpr std::size_t most_bytes = Document::largest + (16 << 10);
  static constexpr int deepest = 200;

  struct Field {
    template <typename Append, typename... Arguments>
    void append(Append function, Arguments... arguments) const {
      function(out, key, key_size, arguments...);
    }

    bson_t* out;
    const char* key;
    int key_size;
  };

  bool admit(std::size_t bytes) {
    written_ += bytes;
    if (written_ > most_bytes) refuse(vm_, TooLarge, "document too large, max: ", Document::largest);
    return !vm_.failed() && vm_.heap.admit(written_) && vm_.tick();
  }

  bool is_utf8(std::string_view text) {
    if (bson_utf8_validate(text.data(), text.size(), true)) return true;
    refuse(vm_, NotUtf8, "non-utf8 string: store bytes in a MongoBinData");
    return false;
  }

  void write_nested(const Field& field, const Value& value, bool is_list) {
    if (depth_ == deepest) refuse(vm_, TooLarge, "document nested more than ", deepest, " deep");
    if (!admit(5) || vm_.stack_guard.overflows()) return;
    bson_t nested;
    field.append(is_list ? bson_append_array_begin : bson_append_document_begin, &nested);
    ++depth_;
    write_all(&nested, value);
    --depth_;
    (is_list ? bson_append_array_end : bson_append_document_end)(field.out, &nested);
  }

  // Null on failure.
  String c_text(const Value& given) {
    const String text = to_string(vm_, given);
    if (has_nul(text)) refuse(vm_, BadKey, "'\\0' not allowed in a regex or in code");
    return admit(text.size()) && is_utf8(text) ? text : String();
  }

  std::int64_t whole_number(const Value& given, std::int64_t least, std::int64_t most) {
    const Value number = given.is_string() && parse_number(given.as_string()).is_numeric()
                             ? parse_number(given.as_string()).number
                             : given;
    if (number.is_int() && number.as_int() >= least && number.as_int() <= most) return number.as_int();
    refuse(vm_, UnknownType, "a Mongo value must be an integer from ", least, " to ", most);
    return 0;
  }

  // False if it is of none of BSON's own types.
  bool write_typed(const Field& field, Object& object) {
    const auto property = [&](std::size_t slot) { return Value(object.slot(slot).dereferenced()); };
    if (object.is_instance_of("MongoId")) {
      if (const std::optional<bson_oid_t> id = id_of(vm_, object)) field.append(bson_append_oid, &*id);
    } else if (object.is_instance_of("MongoDate")) {
      constexpr std::int64_t most = INT64_MAX / 2000;
      field.append(bson_append_date_time,
                   (whole_number(property(0), -most, most) * 1000) + (whole_number(property(1), -most, most) / 1000));
    } else if (object.is_instance_of("MongoRegex")) {
      const String pattern = c_text(property(0));
      const String flags = c_text(property(1));
      if (pattern && flags) field.append(bson_append_regex, pattern.c_str(), flags.c_str());
    } else if (object.is_instance_of("MongoBinData")) {
      const String bytes = to_string(vm_, property(0));
      const auto type = static_cast<bson_subtype_t>(whole_number(property(1), 0, UINT8_MAX));
      if (admit(bytes.size()))
        field.append(bson_append_binary, type, reinterpret_cast<const std::uint8_t*>(bytes.c_str()), bytes.size());
    } else if (object.is_instance_of("MongoInt32")) {
      field.append(bson_append_int32, whole_number(property(0), INT32_MIN, INT32_MAX));
    } else if (object.is_instance_of("MongoInt64")) {
      field.append(bson_append_int64, whole_number(property(0), INT64_MIN, INT64_MAX));
    } else if (object.is_instance_of("MongoTimestamp")) {
      field.append(bson_append_timestamp, whole_number(property(0), 0, UINT32_MAX),
                   whole_number(property(1), 0, UINT32_MAX));
    } else if (object.is_instance_of("MongoCode")) {
      write_code(field, property(0), property(1));
    } else if (object.is_instance_of("MongoMinKey")) {
      field.append(bson_append_minkey);
    } else if (object.is_instance_of("MongoMaxKey")) {
      field.append(bson_append_maxkey);
    } else {
      return false;
    }
    return true;
  }

  void write_code(const Field& field, const Value& given, const Value& variables) {
    const String code = c_text(given);
    if (!code || vm_.stack_guard.overflows()) return;
    const Document scope(vm_);
    write_all(scope.get(), variables);
    field.append(bson_append_code_with_scope, code.c_str(), bson_empty(scope.get()) ? nullptr : scope.get());
  }

  Vm& vm_;
  std::size_t written_ = 0;
  int depth_ = 0;
};

}  // namespace

Array fields_of(Vm& vm, const Value& array_or_object) {
  const Value& value = array_or_object.dereferenced();
  if (value.is_object()) return visible_properties(vm, *ObjectRef(&value.as_object()), nullptr);
  return value.is_array() ? value.as_array() : Array();
}

Document::~Document() {
  bson_destroy(bson_);
  vm_.heap.refund(charged_);
}

Document& Document::settle_memory() {
  vm_.heap.charge(size() - charged_);
  charged_ = size();
  return *this;
}

Document& Document::add(std::string_view key, const Value& value) {
  Encoder(vm_).write(bson_, key, value);
  return settle_memory();
}

Document& Document::add_all(const Value& array_or_object) {
  Encoder(vm_).write_all(bson_, array_or_object);
  return settle_memory();
}

Document& Document::add_document(std::string_view key, const Value& array_or_object) {
  return add(key, Document(vm_).add_all(array_or_object));
}

Document& Document::add(std::string_view key, const Document& nested) {
  if (vm_.heap.admit(nested.size()))
    bson_append_document(bson_, key.data(), static_cast<int>(key.size()), nested.bson_);
  return settle_memory();
}

Document& Document::add_list(std::string_view key, const Document& items) {
  if (vm_.heap.admit(items.size())) bson_append_array(bson_, key.data(), static_cast<int>(key.size()), items.bson_);
  return settle_memory();
}

}  // namespace minphp::mongodb
