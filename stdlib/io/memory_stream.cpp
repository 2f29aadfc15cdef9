#include "stdlib/io/memory_stream.h"

#include <fcntl.h>

#include "stdlib/io/local_files.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/url.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// What is wrong with "type/subtype;name=value;base64", or nothing.
std::string_view read_media_type(Heap& heap, std::string_view text, ArrayData& properties) {
  const std::string_view type = text.substr(0, text.find(';'));
  if (type.find('/') != npos) {
    properties.set_text("mediatype", String(heap, type));
  } else if (!text.empty() && text != ";base64") {
    return "illegal media type";
  }
  for (text.remove_prefix(type.size()); !text.empty() && text != ";base64";) {
    const std::string_view parameter = text.substr(1, text.find(';', 1) - 1);
    const std::size_t equals = parameter.find('=');
    if (equals == npos) return "illegal parameter";
    const std::string_view name = parameter.substr(0, equals);
    if (name != "mediatype") properties.set_text(name, String(heap, parameter.substr(equals + 1)));
    text.remove_prefix(parameter.size() + 1);
  }
  properties.set_text("base64", !text.empty());
  return {};
}

}  // namespace

MemoryStream::MemoryStream(Vm& vm, std::string_view open_mode, std::size_t capacity, String contents)
    : DescriptorStream(vm, OwnedDescriptor(), {}),
      contents_(std::move(contents)),
      capacity_(capacity),
      is_writable_(open_mode.find_first_of("waxc+") != npos),
      appends_(open_mode.find('a') != npos) {
  transport = Transport::Memory;
  transport_name = capacity == unlimited ? "MEMORY" : "TEMP";
  mode = String(vm.heap, appends_ ? "a+b" : is_writable_ ? "w+b" : "rb");
  is_seekable = fills_reads = true;
  buffers_reads = false;
}

void MemoryStream::move_to_file() {
  capacity_ = unlimited;
  std::string path;
  OwnedDescriptor file = make_temporary_file(vm_, temporary_folder(vm_), "php", path);
  if (!file) return;
  unlink(path.c_str());
  if (::write(file.get(), contents_.c_str(), contents_.size()) != static_cast<ssize_t>(contents_.size())) return;
  lseek(file.get(), static_cast<off_t>(offset_), SEEK_SET);
  if (appends_) fcntl(file.get(), F_SETFL, O_APPEND);
  attach(file.release());
  contents_ = String::empty_string();
  buffers_reads = true;
}

int MemoryStream::share_descriptor() {
  if (!is_in_file() && is_temporary()) move_to_file();
  return DescriptorStream::share_descriptor();
}

// New bytes are zero.
bool MemoryStream::resize(std::size_t size) {
  static constexpr std::array<char, 4096> zeros{};
  if (size < contents_.size()) {
    // A copy gives room back, and is paid for by the bytes that have gone.
    if (contents_->is_unique() && size >= contents_->capacity() / 4) {
      contents_->set_size(size);
    } else {
      contents_ = String(vm_.heap, contents_.view().substr(0, size));
    }
  }
  if (size > contents_.size() && !vm_.heap.admit(size - contents_.size())) return false;
  while (contents_.size() < size) {
    if (!contents_.append(vm_.heap, {zeros.data(), std::min(zeros.size(), size - contents_.size())})) return false;
  }
  return true;
}

ssize_t MemoryStream::receive(std::span<char> space) {
  if (is_in_file()) return DescriptorStream::receive(space);
  const std::size_t count = offset_ < contents_.size() ? contents_.view().copy(space.data(), space.size(), offset_) : 0;
  offset_ += count;
  if (count < space.size() && is_temporary()) at_end_ = true;
  return static_cast<ssize_t>(count);
}

ssize_t MemoryStream::transmit(std::string_view bytes) {
  if (!is_writable_) return 0;
  if (appends_) offset_ = contents_.size();
  if (offset_ + bytes.size() >= capacity_) move_to_file();
  if (is_in_file()) return DescriptorStream::transmit(bytes);
  if (offset_ > contents_.size() && !resize(offset_)) return 0;
  const std::size_t replaced = std::min(bytes.size(), contents_.size() - offset_);
  if (replaced > 0) {
    if (!contents_->is_unique()) {
      String own = String::uninitialized(vm_.heap, contents_.size());
      if (!own) return 0;
      contents_.view().copy(own->data(), contents_.size());
      contents_ = std::move(own);
    }
    bytes.copy(contents_->data() + offset_, replaced);
  }
  if (replaced < bytes.size() && !contents_.append(vm_.heap, bytes.substr(replaced))) return 0;
  offset_ += bytes.size();
  return static_cast<ssize_t>(bytes.size());
}

bool MemoryStream::reposition(std::int64_t offset, int whence) {
  if (is_in_file()) return DescriptorStream::reposition(offset, whence);
  if (whence != SEEK_SET && whence != SEEK_END) return false;
  at_end_ = false;
  const bool overflows = whence == SEEK_END && __builtin_add_overflow(offset, contents_.size(), &offset);
  position_ = overflows || offset < 0 ? -1 : offset;
  offset_ = static_cast<std::size_t>(std::max<std::int64_t>(position_, 0));
  return position_ >= 0;
}

std::size_t MemoryStream::expected_rest() const {
  return is_in_file() ? DescriptorStream::expected_rest() : contents_.size() - std::min(offset_, contents_.size());
}

std::optional<bool> MemoryStream::truncate(std::int64_t size) {
  if (!is_writable_) return false;
  if (static_cast<std::size_t>(size) >= capacity_) move_to_file();
  if (is_in_file()) return DescriptorStream::truncate(size);
  offset_ = std::min(offset_, static_cast<std::size_t>(size));
  return resize(static_cast<std::size_t>(size));
}

bool MemoryStream::status(struct stat& result) const {
  if (is_in_file()) return Stream::status(result);
  result = {};
  result.st_dev = 0xC;  // PHP's number for streams in memory
  result.st_mode = S_IFREG | (is_writable_ ? 0666 : 0444);
  result.st_nlink = 1;
  result.st_rdev = static_cast<dev_t>(-1);
  result.st_size = static_cast<off_t>(contents_.size());
  result.st_blksize = -1;
  result.st_blocks = -1;
  return true;
}

void MemoryStream::describe(ArrayData& entries) const {
  if (!is_temporary() || transport_name == "Input") Stream::describe(entries);
  for (const auto [key, value] : properties) entries.set(key, value);
}

int MemoryStream::closed() {
  contents_ = String::empty_string();
  return DescriptorStream::closed();
}

Ref<Stream> open_data_url(Vm& vm, std::string_view url, std::string_view mode, std::string& problem) {
  if (url.starts_with("//")) url.remove_prefix(2);
  const std::size_t comma = url.find(',');
  Array properties = Array::hash(vm.heap);
  std::string_view fault =
      comma == npos ? "no comma in URL" : read_media_type(vm.heap, url.substr(0, comma), *properties);
  String contents;
  if (fault.empty()) {
    const String encoded(vm.heap, url.substr(comma + 1));
    contents = properties->find_text("base64")->is_true() ? decode_base64(vm.heap, encoded, true)
                                                          : decode_url(vm.heap, encoded, UrlEncoding::Form);
    if (!contents) fault = "unable to decode";
  }
  if (!fault.empty()) {
    problem = concat("rfc2397: ", fault);
    return nullptr;
  }
  auto stream = make_resource<MemoryStream>(vm, "r", MemoryStream::unlimited, std::move(contents));
  stream->transport_name = "RFC2397";
  stream->mode = String(vm.heap, mode);
  stream->is_read_only = true;
  stream->properties = std::move(properties);
  return stream;
}

}  // namespace minphp
