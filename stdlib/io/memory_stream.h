// php://memory, php://temp and data: URLs
//
// The bytes are one String, so they count against the memory limit. php://temp moves to a temporary file when it grows
// large, or when a descriptor is needed for it. From then on it is the DescriptorStream that it derives from.
#pragma once

#include "stdlib/io/descriptor_stream.h"

namespace minphp {

// Past `capacity` bytes it moves to a temporary file, if the host grants one.
class MemoryStream : public DescriptorStream {
 public:
  static constexpr std::size_t unlimited = SIZE_MAX;

  MemoryStream(Vm& vm, std::string_view open_mode, std::size_t capacity, String contents = String::empty_string());

  int share_descriptor() override;
  std::optional<bool> truncate(std::int64_t size) override;
  bool status(struct stat& result) const override;

  Array properties;  // a data: URL's media type and parameters

 private:
  ssize_t receive(std::span<char> space) override;
  ssize_t transmit(std::string_view bytes) override;
  bool reposition(std::int64_t offset, int whence) override;
  [[nodiscard]] std::size_t expected_rest() const override;
  void describe(ArrayData& entries) const override;
  int closed() override;

  [[nodiscard]] bool is_in_file() const { return descriptor_ >= 0; }
  [[nodiscard]] bool is_temporary() const { return transport_name != "MEMORY"; }
  void move_to_file();
  bool resize(std::size_t size);

  String contents_;
  std::size_t offset_ = 0;
  std::size_t capacity_;
  bool is_writable_;
  bool appends_;
};

// `url` follows "data:". Null, with the reason in `problem`, if it is malformed.
Ref<Stream> open_data_url(Vm& vm, std::string_view url, std::string_view mode, std::string& problem);

}  // namespace minphp
