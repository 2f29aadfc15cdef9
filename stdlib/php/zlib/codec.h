// One of zlib's streams, within the engine's limits
//
// zlib's own memory and all that it gives out come from the engine's heap, and it gets its work in slices, between
// which the time limit is checked. So neither a decompression bomb nor a long input can hold or fill the host.
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <cstdint>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::zlib {

// The ZLIB_ENCODING_ constants, which are zlib's "window bits" for the largest window.
namespace encoding {
inline constexpr int raw = -15;
inline constexpr int deflate = 15;
inline constexpr int gzip = 31;
inline constexpr int deflate_or_gzip = 47;
}  // namespace encoding

struct Compression {
  int window_bits = encoding::raw;
  int level = Z_DEFAULT_COMPRESSION;
  int memory = MAX_MEM_LEVEL;
  int strategy = Z_DEFAULT_STRATEGY;
};

class Codec {
 public:
  explicit Codec(Vm& vm);
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { end(); }

  // Each is false if zlib refuses the parameters, or the memory limit the memory.
  bool start_deflating(const Compression& compression);
  bool start_inflating(int window_bits);
  void reset();
  void end();
  [[nodiscard]] bool is_started() const { return kind_ != Kind::None; }
  bool set_dictionary(std::string_view bytes);

  // Takes bytes off `input` until none is left, the data ends, or `output` has `most` bytes. It gives zlib's status:
  // Z_BUF_ERROR only says that more is needed, and Z_MEM_ERROR that the engine has failed.
  int run(std::string_view& input, StringBuilder& output, int flush, std::size_t most = SIZE_MAX);
  [[nodiscard]] std::size_t total_read() const { return stream_.total_in; }

 private:
  enum class Kind : std::uint8_t { None, Deflating, Inflating };

  Vm& vm_;
  z_stream stream_{};
  Kind kind_ = Kind::None;
  bool only_stores_ = false;
};

std::uint32_t crc_after(std::uint32_t crc, std::string_view bytes);

// All of `bytes` at once. Null on failure.
String compress(Vm& vm, std::string_view bytes, const Compression& compression);
// Null, with zlib's reason in `status`, if the data is wrong or makes more than `most` bytes.
String decompress(Vm& vm, std::string_view bytes, int window_bits, std::size_t most, int& status);

}  // namespace minphp::zlib
