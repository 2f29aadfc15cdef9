#include "stdlib/servers/http/websocket_codec.h"

#include "base/utf8.h"
#include "stdlib/php/hash/digest.h"
#include "stdlib/support/binary_text.h"

namespace minphp::http {
namespace {

constexpr unsigned final_bit = 0x80;
constexpr unsigned reserved_bits = 0x70;
constexpr unsigned masked_bit = 0x80;
constexpr unsigned has_short_length = 126;
constexpr unsigned has_long_length = 127;

struct Header {
  unsigned first_byte;
  std::size_t size;
  std::uint64_t payload_size;
  std::optional<Mask> mask;
};

std::uint64_t read_big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = (number << 8) | static_cast<unsigned char>(byte);
  return number;
}

char* put_big_endian(char* out, std::uint64_t number, std::size_t size) {
  while (size-- > 0) *out++ = static_cast<char>(number >> (8 * size));
  return out;
}

void copy_masked(char* out, std::string_view bytes, const std::optional<Mask>& mask) {
  std::uint64_t key = 0;
  if (mask) {
    std::memcpy(&key, mask->data(), 4);
    std::memcpy(reinterpret_cast<char*>(&key) + 4, mask->data(), 4);
  }
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
    std::memcpy(&word, bytes.data() + at, sizeof word);
    word ^= key;
    std::memcpy(out + at, &word, sizeof word);
  }
  for (; at < bytes.size(); ++at) out[at] = static_cast<char>(bytes[at] ^ reinterpret_cast<const char*>(&key)[at % 4]);
}

std::optional<Header> read_header(std::string_view bytes) {
  if (bytes.size() < 2) return std::nullopt;
  const unsigned length = bytes[1] & 0x7f;
  const std::size_t length_bytes = length == has_long_length ? 8 : length == has_short_length ? 2 : 0;
  const bool is_masked = (bytes[1] & masked_bit) != 0;
  Header header{.first_byte = static_cast<unsigned char>(bytes[0]), .size = 2 + length_bytes + (is_masked ? 4 : 0)};
  if (bytes.size() < header.size) return std::nullopt;
  header.payload_size = length_bytes == 0 ? length : read_big_endian(bytes.substr(2, length_bytes));
  if (is_masked) bytes.copy(header.mask.emplace().data(), 4, header.size - 4);
  return header;
}

// Its payload is null past the memory limit.
WebSocketFrame frame_of(Heap& heap, const Header& header, std::string_view bytes) {
  WebSocketFrame frame{static_cast<Opcode>(header.first_byte & 0xf), String::uninitialized(heap, header.payload_size),
                       (header.first_byte & final_bit) != 0};
  if (frame.payload) copy_masked(frame.payload->data(), bytes.substr(header.size, header.payload_size), header.mask);
  return frame;
}

}  // namespace

int WebSocketFrame::close_code() const {
  return payload.size() < 2 ? static_cast<int>(CloseCode::NoStatus)
                            : static_cast<int>(read_big_endian(payload.view().substr(0, 2)));
}

std::string_view WebSocketFrame::close_reason() const { return payload.size() < 2 ? "" : payload.view().substr(2); }

WebSocketFrame close_frame(Heap& heap, int code, std::string_view reason) {
  if (code == static_cast<int>(CloseCode::NoStatus)) return {Opcode::Close};
  StringBuilder payload(heap);
  payload << static_cast<char>(code >> 8) << static_cast<char>(code) << reason;
  return {Opcode::Close, payload.finish()};
}

String encode_frame(Heap& heap, const WebSocketFrame& frame, std::optional<Mask> mask) {
  const std::size_t size = frame.payload.size();
  const std::size_t length_bytes = size > UINT16_MAX ? 8 : size >= has_short_length ? 2 : 0;
  String bytes = String::uninitialized(heap, 2 + length_bytes + (mask ? 4 : 0) + size);
  if (!bytes) return bytes;
  char* out = bytes->data();
  *out++ = static_cast<char>((frame.is_final ? final_bit : 0) | static_cast<unsigned>(frame.opcode));
  const std::size_t length = length_bytes == 8 ? has_long_length : length_bytes == 2 ? has_short_length : size;
  *out++ = static_cast<char>((mask ? masked_bit : 0) | length);
  out = put_big_endian(out, size, length_bytes);
  if (mask) out = put_bytes(out, {mask->data(), mask->size()});
  copy_masked(out, frame.payload, mask);
  return bytes;
}

std::optional<WebSocketFrame> decode_frame(Heap& heap, std::string_view bytes) {
  const std::optional<Header> header = read_header(bytes);
  if (!header || bytes.size() - header->size < header->payload_size) return std::nullopt;
  WebSocketFrame frame = frame_of(heap, *header, bytes);
  return frame.payload ? std::optional(std::move(frame)) : std::nullopt;
}

bool is_known_opcode(std::int64_t number) { return (number >= 0 && number <= 2) || (number >= 8 && number <= 10); }

bool may_be_sent_as_close_code(std::int64_t code) {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code <= 4999);
}

String accept_key(Heap& heap, std::string_view key) {
  Digest digest(*find_hash_algorithm("sha1"));
  digest.update(key);
  digest.update("258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
  return encode_base64(heap, digest.finish());
}

FrameReader::Step FrameReader::read(std::string_view bytes) {
  const std::optional<Header> header = read_header(bytes);
  if (!header) return {};
  const unsigned opcode = header->first_byte & 0xf;
  const bool is_control = opcode >= static_cast<unsigned>(Opcode::Close);
  const bool is_in_order =
      is_control ? (header->first_byte & final_bit) != 0 : (opcode == 0) == unfinished_.has_value();
  if (!is_known_opcode(opcode) || !is_in_order || (header->first_byte & reserved_bits) != 0 ||
      header->mask.has_value() != (sender_ == Sender::Client) ||
      (is_control && header->payload_size > longest_control_payload)) {
    return {.violation = CloseCode::ProtocolError};
  }
  if (!is_control && header->payload_size > longest_message_ - held_bytes()) return {.violation = CloseCode::TooLarge};
  if (bytes.size() - header->size < header->payload_size) return {};
  return take(frame_of(heap_, *header, bytes), header->size + header->payload_size);
}

FrameReader::Step FrameReader::take(WebSocketFrame frame, std::size_t consumed) {
  if (!frame.payload) return {.violation = CloseCode::TooLarge};
  if (frame.opcode == Opcode::Close && !frame.payload.empty()) {
    if (!may_be_sent_as_close_code(frame.close_code())) return {.violation = CloseCode::ProtocolError};
    if (!utf8::is_valid(frame.close_reason())) return {.violation = CloseCode::InvalidText};
  }
  if (frame.opcode == Opcode::Continuation) {
    if (!unfinished_->payload.append(heap_, frame.payload)) return {.violation = CloseCode::TooLarge};
    unfinished_->is_final = frame.is_final;
    frame = *std::exchange(unfinished_, std::nullopt);
  }
  if (!frame.is_final) {
    unfinished_ = std::move(frame);
    return {consumed};
  }
  if (frame.opcode == Opcode::Text && !utf8::is_valid(frame.payload)) return {.violation = CloseCode::InvalidText};
  return {consumed, std::move(frame)};
}

}  // namespace minphp::http
