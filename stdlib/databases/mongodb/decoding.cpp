// BSON to PHP values.
#include "stdlib/databases/mongodb/documents.h"
#include "stdlib/databases/mongodb/types.h"

namespace minphp::mongodb {
namespace {

std::string_view bytes_at(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

bool start_of(std::string_view document, bson_iter_t& position) {
  return bson_iter_init_from_data(&position, reinterpret_cast<const std::uint8_t*>(document.data()), document.size());
}

Array decode_fields(Vm& vm, std::string_view document, bool is_list) {
  if (vm.stack_guard.overflows()) return {};
  Array fields(vm.heap);
  bson_iter_t position;
  const bool is_sound = start_of(document, position);
  while (is_sound && bson_iter_next(&position)) {
    Value value = decode(vm, position);
    if (vm.failed() || !vm.tick()) return {};
    if (is_list) {
      fields->append(std::move(value));
    } else {
      fields->set_field(String(vm.heap, {bson_iter_key(&position), bson_iter_key_len(&position)}), std::move(value));
    }
  }
  if (!is_sound || position.err_off != 0) refuse(vm, UnknownType, "the server has sent a malformed document");
  return fields;
}

Value copy_of(Vm& vm, std::string_view bytes) {
  return vm.heap.admit(bytes.size()) ? Value(String(vm.heap, bytes)) : nullptr;
}

Value decode_date(Vm& vm, std::int64_t milliseconds) {
  const std::int64_t rest = milliseconds % 1000;
  return make_typed(vm, "MongoDate",
                    {(milliseconds / 1000) - (rest < 0 ? 1 : 0), (rest < 0 ? rest + 1000 : rest) * 1000});
}

}  // namespace

Value decode(Vm& vm, const bson_iter_t& position) {
  const bson_iter_t* at = &position;
  std::uint32_t size = 0;
  const std::uint8_t* data = nullptr;
  switch (const bson_type_t type = bson_iter_type(at)) {
    case BSON_TYPE_NULL:
    case BSON_TYPE_UNDEFINED:
      return nullptr;
    case BSON_TYPE_BOOL:
      return bson_iter_bool(at);
    case BSON_TYPE_INT32:
    case BSON_TYPE_INT64:
      return bson_iter_as_int64(at);
    case BSON_TYPE_DOUBLE:
      return bson_iter_double(at);
    case BSON_TYPE_UTF8:
    case BSON_TYPE_SYMBOL: {
      const char* text = type == BSON_TYPE_UTF8 ? bson_iter_utf8(at, &size) : bson_iter_symbol(at, &size);
      return copy_of(vm, {text, size});
    }
    case BSON_TYPE_DOCUMENT:
    case BSON_TYPE_ARRAY:
      (type == BSON_TYPE_ARRAY ? bson_iter_array : bson_iter_document)(at, &size, &data);
      return decode_fields(vm, bytes_at(data, size), type == BSON_TYPE_ARRAY);
    case BSON_TYPE_OID:
      return make_id(vm, *bson_iter_oid(at));
    case BSON_TYPE_DATE_TIME:
      return decode_date(vm, bson_iter_date_time(at));
    case BSON_TYPE_BINARY: {
      bson_subtype_t subtype{};
      bson_iter_binary(at, &subtype, &size, &data);
      return make_typed(vm, "MongoBinData", {copy_of(vm, bytes_at(data, size)), static_cast<int>(subtype)});
    }
    case BSON_TYPE_REGEX: {
      const char* flags = "";
      const char* pattern = bson_iter_regex(at, &flags);
      return make_typed(vm, "MongoRegex", {copy_of(vm, pattern), copy_of(vm, flags)});
    }
    case BSON_TYPE_TIMESTAMP: {
      std::uint32_t seconds = 0;
      std::uint32_t increment = 0;
      bson_iter_timestamp(at, &seconds, &increment);
      return make_typed(vm, "MongoTimestamp", {seconds, increment});
    }
    case BSON_TYPE_CODE:
      return make_typed(vm, "MongoCode", {copy_of(vm, bson_iter_code(at, nullptr))});
    case BSON_TYPE_CODEWSCOPE: {
      const char* code = bson_iter_codewscope(at, nullptr, &size, &data);
      return make_typed(vm, "MongoCode", {copy_of(vm, code), decode(vm, bytes_at(data, size))});
    }
    case BSON_TYPE_DECIMAL128: {
      bson_decimal128_t number{};
      std::array<char, BSON_DECIMAL128_STRING> digits{};
      bson_iter_decimal128(at, &number);
      bson_decimal128_to_string(&number, digits.data());
      return copy_of(vm, digits.data());
    }
    case BSON_TYPE_MINKEY:
      return make_typed(vm, "MongoMinKey", {});
    case BSON_TYPE_MAXKEY:
      return make_typed(vm, "MongoMaxKey", {});
    default:
      refuse(vm, UnknownType, "BSON type ", static_cast<int>(type), " is not supported");
      return {};
  }
}

Array decode(Vm& vm, std::string_view document) { return decode_fields(vm, document, false); }

bool find_field(std::string_view document, const char* path, bson_iter_t& found) {
  bson_iter_t start;
  return start_of(document, start) && bson_iter_find_descendant(&start, path, &found);
}

std::int64_t int_field(std::string_view document, const char* path) {
  bson_iter_t found;
  return find_field(document, path, found) ? bson_iter_as_int64(&found) : 0;
}

}  // namespace minphp::mongodb
