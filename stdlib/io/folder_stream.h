// What opendir() gives a script: a stream of names.
#pragma once

#include <cerrno>
#include <string>
#include <vector>

#include "stdlib/io/stream.h"

namespace minphp {

class FolderStream : public Stream {
 public:
  explicit FolderStream(Vm& vm) : Stream(vm) {
    transport = Transport::Folder;
    transport_name = "dir";
    mode = String::of_byte('r');
    is_seekable = is_read_only = true;
  }

  // Null at the end. It may run PHP code.
  String next_name(Call& call) {
    String name = is_closed() ? String() : read_name(call);
    at_end_ = !name;
    return name;
  }

 protected:
  virtual String read_name(Call& call) = 0;
  virtual void restart(Call& call) = 0;

 private:
  ssize_t receive(std::span<char> /*space*/) final {
    errno = EISDIR;
    return -1;
  }
  ssize_t transmit(std::string_view /*bytes*/) final { return 0; }
  void report_read_error(Call& /*call*/, std::size_t /*size*/, int /*error*/) final {}
  bool reposition(std::int64_t /*offset*/, int /*whence*/) final {
    Call call = running_call(vm_);
    restart(call);
    return true;
  }
};

// A folder whose names are known when it is opened.
class ListedFolder final : public FolderStream {
 public:
  ListedFolder(Vm& vm, std::string_view kind, std::vector<String> names) : FolderStream(vm), names_(std::move(names)) {
    transport_name = kind;
  }

 private:
  String read_name(Call& /*call*/) override { return next_ < names_.size() ? names_[next_++] : String(); }
  void restart(Call& /*call*/) override { next_ = 0; }

  std::vector<String> names_;
  std::size_t next_ = 0;
};

}  // namespace minphp
