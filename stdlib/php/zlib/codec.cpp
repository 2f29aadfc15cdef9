#include "stdlib/php/zlib/codec.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace minphp::zlib {
namespace {

// A block begins with its size, since zlib does not give that back.
constexpr std::size_t header_bytes = 16;

void* allocate(void* heap, uInt count, uInt each) {
  const std::size_t bytes = header_bytes + (std::size_t{count} * each);
  if (!static_cast<Heap*>(heap)->admit(bytes)) return nullptr;
  auto* block = static_cast<char*>(static_cast<Heap*>(heap)->allocate(bytes));
  std::memcpy(block, &bytes, sizeof bytes);
  return block + header_bytes;
}

void free_block(void* heap, void* address) {
  char* block = static_cast<char*>(address) - header_bytes;
  std::size_t bytes = 0;
  std::memcpy(&bytes, block, sizeof bytes);
  static_cast<Heap*>(heap)->free(block, bytes);
}

const Bytef* as_bytes(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }

struct Decompressor final : LastingState {
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> library{libdeflate_alloc_decompressor(),
                                                                                       libdeflate_free_decompressor};
};

// The quick way, which needs room for all of the result beforehand. Null if that was too little, or anything is wrong:
// zlib then decides. Raw data has no checksum, and the two libraries do not refuse quite the same of it.
String decompress_at_once(Vm& vm, std::string_view bytes, int window_bits, std::size_t most) {
  constexpr std::size_t most_room = 128 << 20;
  constexpr std::size_t least_size = 8;
  constexpr std::size_t best_ratio = 1032;
  if (window_bits == encoding::raw || bytes.size() < least_size) return {};
  const bool is_gzip = window_bits == encoding::gzip || (window_bits != encoding::deflate && bytes[0] == '\x1f');
  // gzip ends with the size.
  const std::size_t guess =
      is_gzip ? std::min<std::size_t>(word_at(bytes, bytes.size() - 8) >> 32, best_ratio * bytes.size())
              : (8 * bytes.size()) + 256;
  const std::size_t room = std::min(guess, most);
  libdeflate_decompressor* library = vm.state<Decompressor>().library.get();
  if (library == nullptr || room > std::min(most_room, vm.heap.room() / 2)) return {};
  StringBuilder output(vm.heap);
  char* space = output.reserve(room + 1);
  std::size_t size = 0;
  const auto run = is_gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
  if (space == nullptr || run(library, bytes.data(), bytes.size(), space, room, &size) != LIBDEFLATE_SUCCESS) return {};
  output.advance(size);
  vm.tick(1 + static_cast<std::int32_t>(size >> 5));
  return output.finish();
}

}  // namespace

std::uint32_t crc_after(std::uint32_t crc, std::string_view bytes) {
  return bytes.empty() ? crc : libdeflate_crc32(crc, bytes.data(), bytes.size());
}

Codec::Codec(Vm& vm) : vm_(vm) {
  stream_.zalloc = allocate;
  stream_.zfree = free_block;
  stream_.opaque = &vm.heap;
}

bool Codec::start_deflating(const Compression& compression) {
  end();
  only_stores_ = compression.level == 0;
  if (deflateInit2(&stream_, compression.level, Z_DEFLATED, compression.window_bits, compression.memory,
                   compression.strategy) == Z_OK) {
    kind_ = Kind::Deflating;
  }
  return is_started();
}

bool Codec::start_inflating(int window_bits) {
  end();
  if (inflateInit2(&stream_, window_bits) == Z_OK) kind_ = Kind::Inflating;
  return is_started();
}

void Codec::reset() {
  if (kind_ == Kind::Deflating) deflateReset(&stream_);
  if (kind_ == Kind::Inflating) inflateReset(&stream_);
}

void Codec::end() {
  if (kind_ == Kind::Deflating) deflateEnd(&stream_);
  if (kind_ == Kind::Inflating) inflateEnd(&stream_);
  kind_ = Kind::None;
}

bool Codec::set_dictionary(std::string_view bytes) {
  const auto set = kind_ == Kind::Deflating ? deflateSetDictionary : inflateSetDictionary;
  return set(&stream_, as_bytes(bytes), static_cast<uInt>(bytes.size())) == Z_OK;
}

int Codec::run(std::string_view& input, StringBuilder& output, int flush, std::size_t most) {
  constexpr std::size_t least_room = 256;
  constexpr std::size_t input_slice = 256 << 10;
  constexpr std::size_t output_slice = 4 << 20;
  const bool deflates = kind_ == Kind::Deflating;
  for (;;) {
    // Where stored blocks end depends on what each call is given, and storing takes no time.
    const std::string_view slice = deflates && only_stores_ ? input : input.substr(0, input_slice);
    const std::size_t guess = deflates ? slice.size() + (slice.size() / 8) + least_room
                                       : std::min(4 * slice.size() + least_room, output_slice);
    const std::size_t room = std::min(std::max(guess, std::min(output.size(), output_slice)), most - output.size());
    char* space = output.reserve(std::max<std::size_t>(room, 1));
    if (space == nullptr) return Z_MEM_ERROR;
    stream_.next_in = as_bytes(slice);
    stream_.avail_in = static_cast<uInt>(slice.size());
    stream_.next_out = reinterpret_cast<Bytef*>(space);
    stream_.avail_out = static_cast<uInt>(room);
    const bool is_last = slice.size() == input.size();
    const int status = (deflates ? ::deflate : ::inflate)(&stream_, is_last ? flush : Z_NO_FLUSH);
    const std::size_t taken = slice.size() - stream_.avail_in;
    const std::size_t made = room - stream_.avail_out;
    input.remove_prefix(taken);
    output.advance(made);
    if (!vm_.tick(1 + static_cast<std::int32_t>((taken + made) >> 5))) return Z_MEM_ERROR;
    if (status != Z_OK && status != Z_BUF_ERROR) return status;
    const bool is_full = stream_.avail_out == 0;
    if (is_full ? output.size() >= most : input.empty() || taken + made == 0) return status;
  }
}

String compress(Vm& vm, std::string_view bytes, const Compression& compression) {
  Codec codec(vm);
  StringBuilder output(vm.heap);
  return codec.start_deflating(compression) && codec.run(bytes, output, Z_FINISH) == Z_STREAM_END ? output.finish()
                                                                                                  : String();
}

String decompress(Vm& vm, std::string_view bytes, int window_bits, std::size_t most, int& status) {
  status = Z_STREAM_END;
  if (String plain = decompress_at_once(vm, bytes, window_bits, most)) return plain;
  Codec codec(vm);
  StringBuilder output(vm.heap);
  status =
      codec.start_inflating(window_bits) ? codec.run(bytes, output, Z_FINISH, std::max(most, most + 1)) : Z_MEM_ERROR;
  if (output.size() > most) status = Z_MEM_ERROR;
  if (status == Z_OK || status == Z_BUF_ERROR) status = Z_DATA_ERROR;
  return status == Z_STREAM_END ? output.finish() : String();
}

}  // namespace minphp::zlib
