// What lies behind a minphp_options.
#pragma once

#include <memory>

#include "embed/c/handles.h"
#include "minphp/options.h"

namespace minphp::api::c {

extern constinit SharedTable<std::unique_ptr<Options>> option_sets;

// `use` takes the Options, and returns nothing.
template <typename Use>
minphp_status with_options(minphp_options options, Use use) {
  return guarded([&] {
    const auto lock = lock_shared_tables();
    use(*entry_of(option_sets.table, options, "options").item);
  });
}

// Refuses what is no length of time.
Seconds checked_seconds(double seconds);

}  // namespace minphp::api::c
