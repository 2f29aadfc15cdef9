// Output
//
// What a script prints goes first to the innermost output buffer that its coroutine has opened, if any, and then into
// PendingOutput. The host gets it from there when that is full, before the script waits or ends, and every 50 ms.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/engine/pending_output.h"

namespace minphp {

class Vm;

// The first byte that passes the output buffers starts the output. From then on a page's headers cannot change.
struct OutputStart {
  bool has_come = false;
  std::uint32_t line = 0;
  std::string file;                  // empty if no code of the script's was running
  void (*before)(Vm& vm) = nullptr;  // called once, while the headers can still change; may run PHP code
};

class Output {
 public:
  explicit Output(Vm& vm) : vm_(vm) {}

  // As `echo` does.
  void write(std::string_view bytes);
  // The same where that runs no handler and needs no memory. Otherwise false, with nothing done.
  bool write_quietly(std::string_view bytes);
  // Past the output buffers that the script has opened.
  void write_unfiltered(std::string_view bytes);
  // Call it before waiting, and before writing to the process's standard streams by other means.
  void flush() {
    if (!pending.empty()) send();
  }
  // A script that prints its progress as it computes must not look stuck, nor lose those lines when it is killed.
  void flush_if_due();

  PendingOutput pending;
  OutputStart start;
  bool outlives_reader = false;  // as ignore_user_abort: to lose the reader does not end the script

 private:
  [[gnu::cold]] void write_first(std::string_view bytes);
  void send();
  void deliver(std::string_view bytes);

  Vm& vm_;
  std::int64_t flushed_at_ = 0;  // by flush_if_due(); 0 until that has first seen output
};

}  // namespace minphp
