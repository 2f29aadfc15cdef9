#include "stdlib/support/binary_text.h"

#include "base/byte_block.h"
#include "stdlib/support/base64_blocks.h"

namespace minphp {
namespace {

// Decodes groups of four digits for as long as nothing else comes between them.
void decode_groups(std::string_view& text, char*& out) {
  decode_base64_blocks(text, out);
  const auto value = [&text](std::size_t index) -> unsigned { return base64_values[code_of(text[index])]; };
  for (; text.size() >= 4 && (value(0) | value(1) | value(2) | value(3)) != no_base64_digit; text.remove_prefix(4)) {
    const unsigned bits = (value(0) << 18) | (value(1) << 12) | (value(2) << 6) | value(3);
    for (const int shift : {16, 8, 0}) *out++ = static_cast<char>(bits >> shift);
  }
}

}  // namespace

String encode_hex(Heap& heap, std::string_view bytes) {
  String text = String::uninitialized(heap, 2 * bytes.size());
  if (!text) return text;
  char* out = text->data();
  const auto digits_of = [](ByteBlock values) { return values > 9 ? values + ('a' - 10) : values + '0'; };
  for (; length_of(bytes) >= block_size; bytes.remove_prefix(block_size), out += 2 * block_size) {
    const ByteBlock high = digits_of(load_block(bytes.data()) >> 4);
    const ByteBlock low = digits_of(load_block(bytes.data()) & 15);
    store_block(out, __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    store_block(out + block_size,
                __builtin_shufflevector(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31));
  }
  for (const char byte : bytes) out = put_hex_pair(out, byte, lower_digits);
  return text;
}

String encode_base64(Heap& heap, std::string_view bytes) {
  String text = String::uninitialized(heap, (bytes.size() + 2) / 3 * 4);
  if (!text) return text;
  char* blocks_end = text->data();
  encode_base64_blocks(bytes, blocks_end);
  char* out = blocks_end;  // whose address is never taken, so that it can stay in a register
  const auto put_group = [&out](char first, char second, char third) {
    const unsigned bits = (code_of(first) << 16) | (code_of(second) << 8) | code_of(third);
#pragma GCC unroll 4
    for (int shift = 18; shift >= 0; shift -= 6) *out++ = base64_digits[(bits >> shift) & 63];
  };
  const std::string_view rest = bytes;
  for (std::size_t at = 0; at + 3 <= rest.size(); at += 3) put_group(rest[at], rest[at + 1], rest[at + 2]);
  bytes.remove_prefix(rest.size() / 3 * 3);
  if (bytes.empty()) return text;
  put_group(bytes[0], bytes.size() == 2 ? bytes[1] : '\0', '\0');
  std::fill(out - (3 - bytes.size()), out, '=');
  return text;
}

String decode_base64(Heap& heap, std::string_view text, bool is_strict) {
  String bytes = String::uninitialized(heap, (text.size() * 3 / 4) + 1);
  if (!bytes) return bytes;
  char* out = bytes->data();
  unsigned bits = 0;
  std::size_t digits = 0;  // of the present group
  std::size_t padding = 0;
  for (;; text.remove_prefix(1)) {
    if (digits == 0 && !(is_strict && padding > 0)) decode_groups(text, out);
    if (text.empty()) break;
    const char byte = text[0];
    const unsigned value = base64_values[code_of(byte)];
    if (byte == '=') {
      ++padding;
    } else if (value == no_base64_digit) {
      if (is_strict && byte != ' ' && byte != '\t' && byte != '\r' && byte != '\n') return {};
    } else {
      if (is_strict && padding > 0) return {};
      bits = (bits << 6) | value;
      if (digits > 0) *out++ = static_cast<char>(bits >> (6 - (2 * digits)));
      digits = (digits + 1) % 4;
    }
  }
  if (is_strict && (digits == 1 || (padding > 0 && (digits == 0 || digits + padding != 4)))) return {};
  bytes->set_size(out - bytes->data());
  return bytes.size() + 64 < bytes->capacity() / 2 ? String(heap, bytes) : std::move(bytes);
}

}  // namespace minphp
