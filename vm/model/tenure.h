// How long a declaration lasts; see vm/engine/journal.h.
#pragma once

#include <cstdint>

namespace minphp {

enum class Tenure : std::uint8_t {
  Lasting,
  Provisional,  // declared since the checkpoint
  Dormant,      // undeclared by going back to it, and kept in case it is declared again
};

}  // namespace minphp
