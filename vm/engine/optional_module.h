// A module that a host adds to an engine's standard ones. vm/sdk/module.h makes these.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace minphp {

struct Module;

// What a module was compiled against. It works only with an engine that was compiled against the same.
// Its own layout must never change, since it is read from modules of other versions.
struct BuildStamp {
  const char* version;    // minphp's
  const char* headers;    // a digest of the SDK's headers
  std::uint64_t layouts;  // a digest of what the compiler's options can change in them
};

struct OptionalModule {
  BuildStamp stamp;  // first, for the same reason
  std::string_view name;
  const Module* tables;
  std::span<const OptionalModule* const> needs = {};  // a host that takes this one gets those too
  bool is_bundled = false;                            // it was built with minphp, so no built-in has any of its names
};

}  // namespace minphp
