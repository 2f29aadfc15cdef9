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

void LiteralPool::seal() {
  strings_ = std::vector<StringData*>();
  index_ = std::vector<Cell>();
}

void LiteralPool::grow_index() {
  constexpr std::size_t first_size = 64;
  constexpr std::size_t quadrupled_below = 4096;
  const std::size_t size = std::max(first_size, index_.size() * (index_.size() < quadrupled_below ? 4 : 2));
  strings_.reserve(size / 2);
  for (const Cell cell : std::exchange(index_, std::vector<Cell>(size))) {
    if (cell.hash == 0) continue;
    std::size_t at = cell.hash & (size - 1);
    while (index_[at].hash != 0) at = (at + 1) & (size - 1);
    index_[at] = cell;
  }
}

String LiteralPool::intern(std::string_view text) {
  if (text.size() <= 1) return text.empty() ? String::empty_string() : String::of_byte(text[0]);
  if (2 * strings_.size() == index_.size()) grow_index();
  const std::uint32_t hash = hash_bytes(text);
  const std::size_t mask = index_.size() - 1;
  std::size_t at = hash & mask;
  for (; index_[at].hash != 0; at = (at + 1) & mask) {
    const Cell cell = index_[at];
    if (cell.hash == hash && same_bytes(strings_[cell.position]->view(), text))
      return String::adopt(strings_[cell.position]);
  }
  auto* string = new (allocate(StringData::header_bytes + text.size() + 1)) StringData(text.size(), text.size());
  put_bytes(string->data(), text);
  string->set_size(text.size());
  static_cast<void>(string->hash());
  number(*string);
  index_[at] = {hash, static_cast<std::uint32_t>(strings_.size())};
  strings_.push_back(string);
  return String::adopt(string);
}

Value LiteralPool::freeze(const Value& value) {
  if (!value.is_counted()) return value;
  if (value.is_string()) return intern(value.as_string());

  const ArrayData& source = *value.as_array();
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
    if (const StringData* key = source.key_at(position).as_string()) {
      frozen->bucket_at(position).string = intern(key->view()).get();
    }
  }
  return Array(frozen);
}

}  // namespace minphp
