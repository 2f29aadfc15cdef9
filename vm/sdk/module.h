// For the one source file that makes a module's tables into something that a host or the minphp program can take in.
//
// A module is compiled against the engine's own classes and inline functions, so it works only with the minphp whose
// headers it saw, and only if the compiler laid those classes out in the same way. It carries a stamp of both, which
// is compared with the engine's before anything else in it is read. docs/modules.md shows a whole module.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vm/engine/optional_module.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/identity.h"

namespace minphp {

// What a host has a handle on, in Options::modules.
namespace api {
struct Module : OptionalModule {};
}  // namespace api

// It changes with AddressSanitizer, with another standard library or its debug mode, and with NDEBUG if a member of one
// of these classes depends on that.
consteval std::uint64_t digest_of_layouts() {
  std::uint64_t digest = 0;
  for (const std::size_t size :
       {sizeof(Vm), sizeof(Frame), sizeof(Function), sizeof(Class), sizeof(Object), sizeof(Coroutine),
        sizeof(std::string), sizeof(std::vector<char>), Heap::largest_small}) {
    digest = (digest * 1'000'003) + size;
  }
  return digest;
}

// Not inline: each source file has the stamp of its own compilation.
constexpr BuildStamp build_stamp{MINPHP_SDK_VERSION, MINPHP_SDK_DIGEST, digest_of_layouts()};

}  // namespace minphp

// MINPHP_DEFINE_MODULE(name, tables) stands outside any namespace, and defines the two ways into a module:
// minphp::api::modules::name() for a host that links it, and minphp_module() for a program that loads its file.
// The second is weak, so that a host can link several. Further arguments are other members of OptionalModule.
#define MINPHP_DEFINE_MODULE(module_name, module_tables, ...)                                       \
  namespace minphp {                                                                                \
  extern constexpr api::Module module_name##_entry{                                                 \
      {.stamp = build_stamp, .name = #module_name, .tables = &(module_tables), __VA_ARGS__}};       \
  namespace api::modules {                                                                          \
  [[gnu::visibility("default")]] const Module* module_name() { return &module_name##_entry; }       \
  }                                                                                                 \
  }                                                                                                 \
  extern "C" [[gnu::weak, gnu::visibility("default")]] const minphp::api::Module* minphp_module() { \
    return &minphp::module_name##_entry;                                                            \
  }
