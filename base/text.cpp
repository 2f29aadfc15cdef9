#include "base/text.h"

namespace minphp {

bool same_contents(std::string_view left, std::string_view right) {
  const std::size_t size = left.size();
  if (size > 16) return left.data() == right.data() || std::memcmp(left.data(), right.data(), size) == 0;
  if (size >= 8) return word_at(left, 0) == word_at(right, 0) && word_at(left, size - 8) == word_at(right, size - 8);
  if (size >= 4) {
    return half_word_at(left, 0) == half_word_at(right, 0) &&
           half_word_at(left, size - 4) == half_word_at(right, size - 4);
  }
  return size == 0 || (left[0] == right[0] && left[size / 2] == right[size / 2] && left[size - 1] == right[size - 1]);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte = to_lower(byte);
  return lower;
}

void TextPiece::append_to(std::string& out) const {
  if (is_number_) {
    out += std::to_string(number_);
  } else {
    out += text_;
  }
}

std::string join_pieces(TextPieces pieces) {
  std::size_t size = 0;
  for (const TextPiece& piece : pieces) size += piece.text_size();
  std::string joined;
  joined.reserve(size);
  for (const TextPiece& piece : pieces) piece.append_to(joined);
  return joined;
}

}  // namespace minphp
