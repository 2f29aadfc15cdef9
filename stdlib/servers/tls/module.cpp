// TLS for streams: handshakes on the event loop, for the ssl:// and tls:// transports and on demand.
#include <unordered_set>

#include "stdlib/io/context.h"
#include "stdlib/io/stream_builtin.h"
#include "stdlib/servers/tls/openssl.h"
#include "stdlib/servers/tls/stream_options.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace tls {
namespace {

enum class Outcome : std::uint8_t { Done, Pending, Failed };

// A program that exits does not free its streams, and their peers would take that for a cut connection.
struct OpenStreams final : LastingState {
  void shut_down(Vm& /*vm*/, ShutdownPhase phase) override {
    if (phase != ShutdownPhase::Resources) return;
    for (Encryption* encryption : all) {
      if (encryption->is_established) encryption->session->finish();
    }
  }

  std::unordered_set<Encryption*> all;
};

class ListedEncryption final : public Encryption {
 public:
  ListedEncryption(Vm& vm, TlsSession* opened, Fingerprints required, bool is_for_good)
      : Encryption(opened, std::move(required), is_for_good), streams_(vm.state<OpenStreams>()) {
    streams_.all.insert(this);
  }
  ~ListedEncryption() override { streams_.all.erase(this); }

 private:
  OpenStreams& streams_;
};

// One call's work on a stream's encryption. Other coroutines may close the stream in any wait.
class Negotiation {
 public:
  Negotiation(Call& call, SocketStream& socket, bool waits, Deadline deadline)
      : call_(call), stream_(socket), waits_(waits), deadline_(deadline) {}

  // `earlier` may be null.
  Outcome start(std::int64_t method, bool is_permanent, const SocketStream* earlier = nullptr) {
    std::optional<StreamOptions> options = read_options(call_, stream_, method);
    if (!options) return Outcome::Failed;
    options->tls.reads_ahead = is_permanent;
    const std::shared_ptr<TlsContext> context = make_context(call_.vm(), options->tls, problem);
    if (!context || call_.failed() || stream_.is_closed()) return Outcome::Failed;
    if (stream_.encryption) return fail("SSL/TLS already set-up for this stream");
    // Anyone on the path can have added those bytes, and the script would take them for encrypted ones.
    if (stream_.has_buffered_data()) return fail("SSL: The stream has unread plain text");
    stream_.socket.encrypt(*context, options->peer_name);
    if (earlier != nullptr && earlier->is_encrypted()) stream_.socket.tls()->resume(*earlier->encryption->session);
    stream_.encryption = std::make_unique<ListedEncryption>(call_.vm(), stream_.socket.tls(),
                                                            std::move(options->fingerprints), is_permanent);
    return shake_hands();
  }

  Outcome shake_hands() {
    const TlsSession::Step step =
        stream_.socket.shake_hands([this](Readiness needed) { return waits_ && wait(needed); });
    if (step == TlsSession::Step::Failed) return fail(stream_.encryption->session->problem());
    if (step == TlsSession::Step::Done) return check_fingerprints(*stream_.encryption);
    return waits_ ? Outcome::Failed : Outcome::Pending;
  }

  // Both sides send close_notify, and each must take the other's out of the way of the plain text.
  Outcome stop() {
    if (stream_.encryption->is_permanent || !stream_.encryption->is_established) {
      return fail("SSL: Only TLS that stream_socket_enable_crypto() has set up can be turned off");
    }
    for (;;) {
      TlsSession& session = *stream_.encryption->session;
      const bool has_finished = session.finish_writing();
      const ssize_t count = session.peek();
      if (count > 0) return fail("SSL: The stream has unread encrypted data");
      if (count < 0 && errno != EAGAIN) return fail(session.problem());
      if (count == 0 && has_finished) break;
      if (!waits_) return Outcome::Pending;
      if (!wait(has_finished ? Readiness::Readable : Readiness::Writable)) return Outcome::Failed;
    }
    stream_.end_encryption();
    return Outcome::Done;
  }

  void report() const {
    if (!problem.empty()) warn_about(call_, {}, {problem});
  }

  std::string problem;  // empty if the wait was cancelled

 private:
  Outcome fail(std::string_view reason) {
    problem = reason;
    return Outcome::Failed;
  }

  bool wait(Readiness readiness) {
    const HookedWait hooked(call_.vm(), stream_.hooks());
    const Wake wake = wait_for(call_.vm(), stream_.descriptor(), readiness, deadline_);
    if (wake == Wake::TimedOut) problem = "SSL: Handshake timed out";
    return wake == Wake::Ready && !stream_.is_closed() && stream_.encryption;
  }

  Outcome check_fingerprints(Encryption& encryption) {
    for (const auto& [digest, expected] : encryption.fingerprints) {
      const std::string actual = encryption.session->peer_fingerprint(digest);
      if (actual.empty() || !equals_ignoring_case(actual, expected)) return fail("peer_fingerprint match failure");
    }
    encryption.is_established = true;
    capture_certificates(*encryption.session);
    return call_.failed() || stream_.is_closed() ? Outcome::Failed : Outcome::Done;
  }

  void capture_certificates(const TlsSession& session) {
    const Ref<Resource> context = stream_.context;
    const bool wants_own = is_truthy(context_option(context, "ssl", "capture_peer_cert"));
    const bool wants_chain = is_truthy(context_option(context, "ssl", "capture_peer_cert_chain"));
    const std::string own = wants_own || wants_chain ? session.peer_certificate() : "";
    if (own.empty()) return;
    const std::vector<std::string> texts = session.peer_chain();
    const auto read = [this](const std::string& text) {
      return call_function(call_.vm(), "openssl_x509_read", {call_.string(text)});
    };
    const auto keep = [&](std::string_view name, const Value& value) {
      if (!call_.failed())
        static_cast<StreamContext&>(*context).set_option(call_.string("ssl"), call_.string(name), value);
    };
    if (wants_own) keep("peer_certificate", read(own));
    if (!wants_chain) return;
    const Array chain(call_.heap());
    for (const std::string& text : texts) chain->append(read(text));
    keep("peer_certificate_chain", chain.empty() ? Value(nullptr) : Value(chain));
  }

  Call& call_;
  SocketStream& stream_;
  bool waits_;
  Deadline deadline_;
};

bool secure(Call& call, SocketStream& socket, std::int64_t method, Deadline deadline, std::string& problem) {
  // The option narrows only the schemes that name no version, and cannot change the side.
  const Value chosen = context_option(socket.context, "ssl", "crypto_method");
  if (chosen.is_set() && (method & any_tls_version) == any_tls_version) {
    method = (to_int(call.vm(), chosen) & ~tls_client_bit) | (method & tls_client_bit);
  }
  Negotiation negotiation(call, socket, true, deadline);
  if (negotiation.start(method, true) == Outcome::Done) return true;
  negotiation.report();
  problem = negotiation.problem.empty() ? "Operation canceled" : std::move(negotiation.problem);
  if (!socket.is_closed()) socket.close();
  warn_about(call, {}, {"Failed to enable crypto"});
  return false;
}

Result<Value> enable_crypto(Call& call, Stream& stream, bool enable, std::optional<std::int64_t> method,
                            Resource* session_stream) {
  Stream* const other = session_stream != nullptr ? stream_argument(call, 4, *session_stream) : nullptr;
  const SocketStream* const earlier = other != nullptr ? as_socket(*other) : nullptr;
  if (enable && other != nullptr && (earlier == nullptr || !earlier->is_encrypted())) {
    call.warning("supplied session stream must be an SSL enabled stream");
  }
  if (call.failed()) return Failed{};
  if (enable && !method) {
    const Value chosen = context_option(stream.context, "ssl", "crypto_method");
    if (!chosen.is_set()) return call.value_error(3, "must be specified when enabling encryption");
    method = to_int(call.vm(), chosen);
    if (call.failed()) return Failed{};
  }
  SocketStream* socket = as_socket(stream);
  if (socket == nullptr || socket->is_listener || socket->transport_name.starts_with("ud")) {
    call.warning("This stream does not support SSL/crypto");
    return Value(false);
  }
  if (!enable && !socket->encryption) return Value(false);
  if (enable && socket->is_encrypted()) {
    if (socket->is_blocking) call.warning("SSL/TLS already set-up for this stream");
    return Value(false);
  }

  Negotiation negotiation(call, *socket, socket->is_blocking,
                          socket->timeout < 0 ? never : deadline_after(socket->timeout));
  const Outcome outcome = !enable              ? negotiation.stop()
                          : socket->encryption ? negotiation.shake_hands()
                                               : negotiation.start(method.value_or(0), false, earlier);
  negotiation.report();
  return outcome == Outcome::Pending ? Value(0) : Value(outcome == Outcome::Done);
}

constexpr auto functions =
    builtin_table(builtin<enable_crypto>("stream_socket_enable_crypto(resource $stream, bool $enable, "
                                         "?int $crypto_method = null, ?resource $session_stream = null): int|bool"));

#define MINPHP_METHOD(name, versions)                                            \
  constant("STREAM_CRYPTO_METHOD_" name "_CLIENT", (versions) | tls_client_bit), \
      constant("STREAM_CRYPTO_METHOD_" name "_SERVER", versions)
constexpr auto constants =
    builtin_table(MINPHP_METHOD("SSLv2", 2), MINPHP_METHOD("SSLv3", 4), MINPHP_METHOD("ANY", any_tls_version | 6),
                  MINPHP_METHOD("TLS", any_tls_version), MINPHP_METHOD("TLSv1_0", TlsOptions::V1_0),
                  MINPHP_METHOD("TLSv1_1", TlsOptions::V1_1), MINPHP_METHOD("TLSv1_2", TlsOptions::V1_2),
                  MINPHP_METHOD("TLSv1_3", TlsOptions::V1_3), constant("STREAM_CRYPTO_METHOD_SSLv23_CLIENT", 57),
                  constant("STREAM_CRYPTO_METHOD_SSLv23_SERVER", any_tls_version),
                  constant("STREAM_CRYPTO_PROTO_SSLv3", 4), constant("STREAM_CRYPTO_PROTO_TLSv1_0", TlsOptions::V1_0),
                  constant("STREAM_CRYPTO_PROTO_TLSv1_1", TlsOptions::V1_1),
                  constant("STREAM_CRYPTO_PROTO_TLSv1_2", TlsOptions::V1_2),
                  constant("STREAM_CRYPTO_PROTO_TLSv1_3", TlsOptions::V1_3));
#undef MINPHP_METHOD

constexpr auto settings = builtin_table(setting("openssl.cafile", ""), setting("openssl.capath", ""));

constexpr TlsBuiltins builtins{
    {.functions = functions, .constants = constants, .settings = settings}, make_context, secure};
constexpr std::array<const Builtins*, 1> parts{&builtins};

}  // namespace
}  // namespace tls

extern constexpr Module tls_module{"standard", tls::parts};

}  // namespace minphp
