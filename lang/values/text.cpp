#include "lang/values/text.h"

namespace minphp {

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
  std::string joined;
  for (const TextPiece& piece : pieces) piece.append_to(joined);
  return joined;
}

}  // namespace minphp
