#include "stdlib/support/system_converter.h"

#include <bit>
#include <cerrno>

namespace minphp {
namespace {

SystemConverter::Stop run(iconv_t descriptor, char** text, std::size_t* text_size, std::span<char>& room) {
  using Stop = SystemConverter::Stop;
  char* out = room.data();
  std::size_t free = room.size();
  const bool has_failed = iconv(descriptor, text, text_size, &out, &free) == SIZE_MAX;
  room = {out, free};
  if (!has_failed) return Stop::Done;
  if (errno == E2BIG) return Stop::NoRoom;
  return errno == EINVAL ? Stop::Incomplete : Stop::Illegal;
}

}  // namespace

const char* const SystemConverter::characters = std::endian::native == std::endian::little ? "UCS-4LE" : "UCS-4BE";

SystemConverter::SystemConverter(const char* from, const char* to) : descriptor_(iconv_open(to, from)) {}

SystemConverter::~SystemConverter() {
  if (is_open()) iconv_close(descriptor_);
}

bool SystemConverter::is_open() const { return std::bit_cast<std::intptr_t>(descriptor_) != -1; }

SystemConverter::Stop SystemConverter::convert(std::string_view& text, std::span<char>& room) {
  if (text.empty()) return Stop::Done;
  char* at = const_cast<char*>(text.data());  // iconv() does not write to it
  std::size_t left = text.size();
  const Stop stop = run(descriptor_, &at, &left, room);
  text = {at, left};
  return stop;
}

SystemConverter::Stop SystemConverter::finish(std::span<char>& room) {
  return run(descriptor_, nullptr, nullptr, room);
}

void SystemConverter::reset() { iconv(descriptor_, nullptr, nullptr, nullptr, nullptr); }

std::string_view SystemConverter::convert_whole(std::string_view text, std::span<char> room) {
  std::span<char> rest = room;
  if (convert(text, rest) == Stop::Done && finish(rest) == Stop::Done) return {room.data(), rest.data()};
  reset();
  return {};
}

}  // namespace minphp
