// One conversion of the C library's iconv, which has the tables of all encodings other than Unicode's.
#pragma once

#include <iconv.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace minphp {

class SystemConverter {
 public:
  // Why convert() has stopped.
  enum class Stop : std::uint8_t { Done, NoRoom, Illegal, Incomplete };

  // UTF-32 in the machine's byte order, without a mark.
  static const char* const characters;

  SystemConverter(const char* from, const char* to);
  SystemConverter(const SystemConverter&) = delete;
  SystemConverter& operator=(const SystemConverter&) = delete;
  ~SystemConverter();

  // False if the library lacks the conversion. Nothing else may then be called.
  [[nodiscard]] bool is_open() const;
  // Takes from the front of both.
  Stop convert(std::string_view& text, std::span<char>& room);
  // Writes what takes a shifting encoding back to its first state.
  Stop finish(std::span<char>& room);
  void reset();
  // Converts a short text on its own. It gives the part of `room` that it filled, or none unless it took the whole
  // text.
  std::string_view convert_whole(std::string_view text, std::span<char> room);

 private:
  iconv_t descriptor_;
};

}  // namespace minphp
