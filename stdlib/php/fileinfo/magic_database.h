// A database of libmagic's, which tells what kind of file some bytes are
//
// The library is only ever given bytes, and descriptors that the engine has opened within its grants. It is never
// allowed to look inside a compressed file, for which it would start a program.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"

struct magic_set;

namespace minphp {

class MagicDatabase {
 public:
  // The system's, which needs no grant. An engine loads it once. Null if it cannot.
  static std::shared_ptr<MagicDatabase> of_system(Vm& vm);
  // From a file, or a folder of them. Null, with errno set, if it cannot be read; errno is 0 if it is malformed.
  static std::shared_ptr<MagicDatabase> at(Vm& vm, const std::string& path);

  MagicDatabase();
  MagicDatabase(const MagicDatabase&) = delete;
  MagicDatabase& operator=(const MagicDatabase&) = delete;
  ~MagicDatabase();

  // It looks no further into a file than this.
  [[nodiscard]] std::size_t most_bytes() const;
  // A string; or false, with a warning. The flags are the FILEINFO_ constants.
  Value identify(Call& call, std::string_view bytes, std::int64_t flags);

 private:
  bool load_compiled(Vm& vm, int descriptor);

  magic_set* set_;
  std::vector<std::uint64_t> compiled_;  // which the library reads in place
};

}  // namespace minphp
