#include "stdlib/io/tls.h"

#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace {

const TlsBuiltins* find_tls(Vm& vm) {
  const Module* module = find_module(vm, "tls");
  return module != nullptr ? static_cast<const TlsBuiltins*>(module->parts[0]) : nullptr;
}

}  // namespace

bool has_tls(Vm& vm) { return find_tls(vm) != nullptr; }

std::shared_ptr<TlsContext> make_tls_context(Vm& vm, const TlsOptions& options, std::string& problem) {
  if (const TlsBuiltins* tls = find_tls(vm)) return tls->make_context(vm, options, problem);
  problem = "TLS needs the module \"tls\", which this engine does not have";
  return nullptr;
}

bool secure_stream(Call& call, SocketStream& socket, std::int64_t method, Deadline deadline, std::string& problem) {
  const TlsBuiltins* tls = find_tls(call.vm());
  return tls != nullptr && tls->secure(call, socket, method, deadline, problem);
}

}  // namespace minphp
