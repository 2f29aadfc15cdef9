#include "stdlib/php/phar/store.h"

#include "stdlib/io/local_files.h"

namespace minphp::phar {

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

String Store::read(Vm& vm, std::uint64_t offset, std::uint64_t count) const {
  if (offset > size_ || count > size_ - offset) return {};
  String bytes = String::uninitialized(vm.heap, count);
  if (!bytes || count == 0) return bytes;
  if (!file_) {
    bytes_.view().copy(bytes->data(), count, offset);
    return bytes;
  }
  return pread(file_.get(), bytes->data(), count, static_cast<off_t>(offset)) == static_cast<ssize_t>(count) ? bytes
                                                                                                             : String();
}

bool Store::append(Vm& vm, std::string_view bytes) {
  constexpr std::size_t most_in_memory = 4 << 20;
  if (!file_ && !stays_in_memory_ && size_ + bytes.size() > most_in_memory) {
    std::string path;
    OwnedDescriptor file = make_temporary_file(vm, temporary_folder(vm), "php", path);
    if (file) unlink(path.c_str());
    stays_in_memory_ = !file || !write_all(file.get(), bytes_);
    if (!stays_in_memory_) {
      file_ = std::move(file);
      bytes_ = String::empty_string();
    }
  }
  const bool is_added =
      file_ ? lseek(file_.get(), static_cast<off_t>(size_), SEEK_SET) >= 0 && write_all(file_.get(), bytes)
            : bytes_.append(vm.heap, bytes);
  if (is_added) size_ += bytes.size();
  return is_added;
}

bool Slice::for_each_piece(Vm& vm, const Consumer& consume) const {
  constexpr std::uint64_t piece_size = 64 << 10;
  // The consumer may run PHP code that changes the entry.
  const Slice whole = *this;
  for (std::uint64_t done = 0; done < whole.size; done += piece_size) {
    const String piece = whole.store->read(vm, whole.offset + done, std::min(piece_size, whole.size - done));
    if (!piece || !vm.tick(1 + static_cast<std::int32_t>(piece.size() >> 8)) || !consume(piece)) return false;
  }
  return true;
}

}  // namespace minphp::phar
