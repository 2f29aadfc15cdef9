// Prints docs/library.md.
#include <cstdio>

#include "embed/modules.h"
#include "stdlib/core/reference.h"
#include "vm/system/host.h"
#include "vm/vm.h"

namespace {

struct SilentHost final : minphp::Host {
  bool write_output(std::string_view /*bytes*/) override { return true; }
  void write_log(std::string_view /*bytes*/) override {}
};

}  // namespace

int main() {
  SilentHost host;
  minphp::Vm vm(host, minphp::all_modules());
  return std::fputs(minphp::describe_library(vm).c_str(), stdout) < 0 || std::fflush(stdout) != 0 ? 1 : 0;
}
