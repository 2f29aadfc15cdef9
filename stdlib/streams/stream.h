// PHP's stream resource: a position and a read buffer over a transport, which a subclass supplies.
//
// A transport never blocks. The methods that take a Call wait for it through the event loop, keeping the native stack,
// and raise PHP's notices in that built-in's name. Other coroutines may run in them, so check failed() afterwards.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "vm/builtins/call.h"

namespace minphp {

class Stream : public Resource {
 public:
  [[nodiscard]] bool is_closed() const override { return closed_; }
  // -1 for a stream in memory, and for a closed one.
  [[nodiscard]] virtual int descriptor() const { return -1; }
  // If so, a read succeeds although the descriptor may not be readable.
  [[nodiscard]] bool has_buffered_data() const { return false; }

  // As fread: up to `most` bytes, and none at the end. Null if the read failed.
  String read(Call& call, std::size_t most);
  // As fgets, with the line break. Null at the end.
  String read_line(Call& call, std::size_t most = SIZE_MAX);
  // As stream_get_contents. Never null.
  String read_all(Call& call, std::size_t most = SIZE_MAX);
  // As fwrite: how many bytes went out, or nothing if the write failed.
  std::optional<std::size_t> write(Call& call, std::string_view bytes);
  // As feof.
  bool is_at_end();
  void close(Vm& vm);

 protected:
  [[nodiscard]] std::string_view open_type_name() const override { return "stream"; }

 private:
  bool closed_ = false;
};

// Null, with PHP's TypeError, unless the resource is an open stream.
Stream* stream_argument(Call& call, std::size_t number, Resource& resource);

// As fopen, within the host's grants. Null, with PHP's warning or a failure, if it cannot be opened.
// Check the path for NUL bytes first, with path_argument.
Ref<Stream> open_stream(Call& call, std::string_view path, std::string_view mode);
// False, with PHP's ValueError, if the path holds a NUL byte.
bool path_argument(Call& call, std::size_t number, std::string_view path);

}  // namespace minphp
