// What the files of this module share: handles on OpenSSL's objects, and the context that makes sessions.
#pragma once

#include <openssl/ssl.h>

#include <memory>
#include <string>
#include <vector>

#include "stdlib/io/tls.h"

namespace minphp::tls {

template <auto release>
struct Releaser {
  template <typename T>
  void operator()(T* object) const {
    release(object);
  }
};
template <typename T, auto release>
using Handle = std::unique_ptr<T, Releaser<release>>;

// Empties the thread's queue of errors, and gives them one a line.
std::string take_errors();

struct Context final : TlsContext, std::enable_shared_from_this<Context> {
  Context(Heap& owner, TlsOptions given) : heap(owner), options(std::move(given)) {}

  std::unique_ptr<TlsSession> open(int descriptor, std::string_view peer_name) override;

  Heap& heap;
  const TlsOptions options;
  std::string alpn_list;  // as it goes on the wire
  // Declared first, since a connection must go before its transport's methods.
  Handle<BIO_METHOD, BIO_meth_free> transport;
  // The one for options.identity, and then one for each alternative.
  std::vector<Handle<SSL_CTX, SSL_CTX_free>> identities;
};

std::shared_ptr<TlsContext> make_context(Vm& vm, const TlsOptions& options, std::string& problem);

// For contexts to install.
BIO_METHOD* make_socket_transport();
int verify_peer(X509_STORE_CTX* chain, void* context);

}  // namespace minphp::tls
