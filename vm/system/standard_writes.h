// Writing to the process's standard output and error.
//
// A coroutine whose fwrite() has filled the pipe waits for room, and others run. What they print must not land in the
// middle of its bytes. An echo cannot give way, and holds the thread until the pipe has room in any case; so it first
// writes the rest of the other coroutine's bytes, and then its own.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string_view>

namespace minphp {

class Vm;

// Holds the thread until all is written. False if the descriptor fails.
bool write_standard(Vm& vm, int descriptor, std::string_view bytes);

// Whether the descriptor leads where the process's standard output or error does.
bool is_standard_target(int descriptor);
// Writes the rest of each PartialWrite that leads where this descriptor does, holding the thread.
void finish_partial_writes(Vm& vm, int descriptor);

// Lives while a coroutine waits in the middle of a write to a standard target. Whoever finishes it adds to `written`.
class PartialWrite {
 public:
  // `descriptor` turns -1 if the stream is closed meanwhile.
  PartialWrite(Vm& vm, const int& descriptor, std::string_view bytes, std::size_t& written);
  PartialWrite(const PartialWrite&) = delete;
  PartialWrite& operator=(const PartialWrite&) = delete;
  ~PartialWrite();

  void finish_if_bound_for(int descriptor) const;

 private:
  Vm& vm_;
  const int& descriptor_;
  std::string_view bytes_;
  std::size_t& written_;
  pid_t process_;  // a child of fork() leaves the write to its parent
};

}  // namespace minphp
