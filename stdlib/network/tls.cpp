#include "stdlib/network/tls.h"

#include "vm/runtime/optional_modules.h"

namespace minphp {

std::shared_ptr<TlsContext> make_tls_context(Vm& vm, const TlsOptions& options, std::string& problem) {
  if (const Module* module = find_optional_module(vm, "tls")) {
    return static_cast<const TlsBuiltins*>(module->parts[0])->make_context(vm, options, problem);
  }
  problem = "TLS needs the module \"tls\", which this engine does not have";
  return nullptr;
}

}  // namespace minphp
