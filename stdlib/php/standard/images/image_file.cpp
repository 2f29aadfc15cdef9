#include <cstdio>

#include "stdlib/php/standard/images/image.h"

namespace minphp::images {

std::string_view ImageFile::bytes(std::uint64_t offset, std::size_t size) {
  if (call_.failed() || !call_.vm().tick()) return {};
  if (!stream_) return offset < whole_.size() ? whole_.substr(offset, size) : std::string_view();
  // What is near is reached by reading on, as is all in a stream that cannot seek.
  const bool is_far = offset > window_start_ + window_.size() + Stream::default_chunk_size;
  if (offset < window_start_ || (is_far && stream_->is_seekable)) {
    if (offset > INT64_MAX || stream_->is_closed() ||
        !stream_->seek(call_, static_cast<std::int64_t>(offset), SEEK_SET))
      return {};
    window_.finish();
    window_start_ = offset;
  }
  const std::uint64_t skipped = offset - window_start_;
  while (window_.size() < skipped + size && !stream_->is_closed() && !call_.failed() && call_.vm().tick()) {
    const String more = stream_->read(call_, Stream::default_chunk_size);
    if (!more || more.empty()) break;
    window_ << more.view();
  }
  return skipped < window_.size() ? window_.view().substr(skipped, size) : std::string_view();
}

std::uint32_t ImageFile::high_first(std::uint64_t offset, std::size_t size) {
  const std::string_view found = bytes(offset, size);
  std::uint32_t number = 0;
  for (const char byte : found) number = (number << 8) | code_of(byte);
  return found.size() == size ? number : 0;
}

std::uint32_t ImageFile::low_first(std::uint64_t offset, std::size_t size) {
  return __builtin_bswap32(high_first(offset, size)) >> (32 - (8 * size));
}

}  // namespace minphp::images
