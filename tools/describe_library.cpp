// Prints docs/library.md.
#include <cstdio>

#include "embed/modules.h"
#include "stdlib/php/core/reference.h"
#include "vm/engine/host.h"
#include "vm/lifecycle/instance.h"
#include "vm/sdk/module.h"

namespace minphp {
#define MINPHP_MODULE(topic) extern const api::Module topic##_entry;
#include "stdlib/optional_modules.def"
}  // namespace minphp

namespace {

struct SilentHost final : minphp::Host {
  bool write_output(std::string_view /*bytes*/) override { return true; }
  void write_log(std::string_view /*bytes*/) override {}
  [[nodiscard]] std::span<const minphp::OptionalModule* const> optional_modules() const override { return modules; }

  std::vector<const minphp::OptionalModule*> modules{
#define MINPHP_MODULE(topic) &minphp::topic##_entry,
#include "stdlib/optional_modules.def"  // NOLINT(readability-duplicate-include)
  };
};

}  // namespace

int main() {
  SilentHost host;
  minphp::VmInstance vm(host, minphp::engine_catalog);
  return std::fputs(minphp::describe_library(vm).c_str(), stdout) < 0 || std::fflush(stdout) != 0 ? 1 : 0;
}
