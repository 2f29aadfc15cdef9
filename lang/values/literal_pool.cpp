#include "lang/values/literal_pool.h"

#include <cstring>

namespace minphp {

void* LiteralPool::allocate(std::size_t bytes) {
  bytes_ += bytes;
  return arena_.allocate(bytes, alignof(Value));
}

void LiteralPool::number(Counted& literal) {
  literal.make_immortal();
  literal.count = 3 + size_++;
}

void LiteralPool::clear() {
  seal();
  arena_.release();
  bytes_ = size_ = 0;
}

void LiteralPool::seal() { strings_ = {}; }

String LiteralPool::intern(std::string_view text) {
  if (text.size() <= 1) return text.empty() ? String::empty_string() : String::of_byte(text[0]);
  return String::adopt(strings_.find_or_add(text, [&] {
    auto* string = new (allocate(StringData::header_bytes + text.size() + 1)) StringData(text.size(), text.size());
    put_bytes(string->data(), text);
    string->set_size(text.size());
    static_cast<void>(string->hash());
    number(*string);
    return string;
  }));
}

Value LiteralPool::freeze(const Value& value) {
  if (!value.is_counted()) return value;
  if (value.is_string()) return intern(value.as_string());

  // A shape belongs to one engine.
  Array array = value.as_array();
  if (array->is_record()) array.edit(array->heap()).become_hash_table();
  const ArrayData& source = *array;
  if (source.empty()) return Array();
  auto* frozen = new (allocate(sizeof(ArrayData))) ArrayData(source);
  frozen->standing = Counted::Young;
  frozen->visits = 0;
  frozen->flags &= ArrayData::hashed;
  number(*frozen);
  frozen->point_at(
      static_cast<char*>(std::memcpy(allocate(source.storage_bytes()), source.storage(), source.storage_bytes())));
  for (std::uint32_t position = 0; position < source.end_position(); ++position) {
    frozen->value_at(position).initialize(freeze(source.value_at(position)));
    if (const StringData* key = source.key_at(position).as_string(); key != nullptr && !key->is_immortal()) {
      frozen->bucket_at(position).string = intern(key->view()).get();
    }
  }
  return Array(frozen);
}

}  // namespace minphp
