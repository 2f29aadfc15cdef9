// What stat() says of a file, and the cache of it
//
// As in PHP, the last successful stat() and lstat() are remembered until the script changes a file, so whatever writes
// to one calls forget_file_status(). Unlike in PHP, a wait ends the cache too: a loop that polls a file must see it
// change, and so must a server's next request.
#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <string>

#include "vm/sdk/builtin.h"

namespace minphp {

struct StatusCache final : ScratchState {
  struct Entry {
    std::string url;
    struct stat file{};
    std::uint64_t turn = 0;
  };

  std::array<Entry, 2> entries;  // of stat() and of lstat()
};

// Empties the cache of the last stat() and lstat().
void forget_file_status(Vm& vm);
// As stat() and fstat() give it.
Array status_array(Heap& heap, const struct stat& file);

}  // namespace minphp
