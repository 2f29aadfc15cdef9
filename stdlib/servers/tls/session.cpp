// One TLS connection: its socket, its handshake and the checks on its peer.
#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "stdlib/servers/tls/openssl.h"
#include "vm/sdk/builtin.h"

namespace minphp::tls {
namespace {

constexpr std::size_t record_size = SSL3_RT_MAX_PLAIN_LENGTH;
// About what OpenSSL holds for a connection, which counts against the memory limit.
constexpr std::size_t session_bytes = 16 << 10;

std::string pem_of(const X509* certificate) {
  const Handle<BIO, BIO_free_all> writer(BIO_new(BIO_s_mem()));
  if (certificate == nullptr || !writer || PEM_write_bio_X509(writer.get(), certificate) != 1) return {};
  char* start = nullptr;
  const long size = BIO_get_mem_data(writer.get(), &start);
  return {start, static_cast<std::size_t>(size)};
}

bool is_address(const std::string& name) {
  in6_addr address;
  return inet_pton(AF_INET, name.c_str(), &address) == 1 || inet_pton(AF_INET6, name.c_str(), &address) == 1;
}

class Session final : public TlsSession {
 public:
  Session(std::shared_ptr<Context> context, int descriptor, std::string_view peer_name)
      : context_(std::move(context)),
        ssl_(SSL_new(context_->identities[0].get())),
        peer_name_(peer_name.substr(0, peer_name.size() - (peer_name.ends_with('.') ? 1 : 0))),
        descriptor_(descriptor) {
    context_->heap.charge(session_bytes);
    const TlsOptions& options = context_->options;
    BIO* socket = ssl_ ? BIO_new(context_->transport.get()) : nullptr;
    if (socket == nullptr) {
      fail(ENOMEM, "SSL handle creation failure");
      return;
    }
    BIO_set_data(socket, this);
    BIO_set_init(socket, 1);
    SSL_set_bio(ssl_.get(), socket, socket);
    SSL_set_app_data(ssl_.get(), this);
    (options.is_server ? SSL_set_accept_state : SSL_set_connect_state)(ssl_.get());
    // To OpenSSL, a name that starts with a dot stands for any subdomain.
    if (peer_name_.find('\0') != std::string::npos || peer_name_.starts_with('.') ||
        (peer_name_.empty() && !options.is_server && options.verifies_peer_name)) {
      fail(EPROTO, "There is no valid name to check the peer against; set the option peer_name");
    } else if (!options.is_server && options.sends_server_name && !peer_name_.empty() && !is_address(peer_name_)) {
      SSL_set_tlsext_host_name(ssl_.get(), peer_name_.data());
    }
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override { context_->heap.refund(session_bytes); }

  Step handshake() override {
    if (error_ != 0) return Step::Failed;
    begin_operation();
    const int outcome = SSL_do_handshake(ssl_.get());
    if (outcome == 1) {
      // An anonymous cipher, or a server that asks for no certificate, would pass by verify_peer().
      if ((!context_->options.verifies_peer && !checks_name()) || is_verified_ || SSL_session_reused(ssl_.get()) == 1) {
        return Step::Done;
      }
      fail(EPROTO, "Could not get peer certificate");
      return Step::Failed;
    }
    if (settle(outcome) == 0) fail(ECONNABORTED, "SSL: The peer ended the connection during the handshake");
    return error_ != 0 ? Step::Failed : SSL_want_write(ssl_.get()) ? Step::NeedsWrite : Step::NeedsRead;
  }

  ssize_t receive(std::span<char> space) override { return read_with(SSL_read, space); }

  ssize_t peek() override {
    char next = 0;
    return read_with(SSL_peek, {&next, 1});
  }

  bool has_buffered_data() override {
    // What OpenSSL holds may be half a record, or a message of its own.
    const bool has_news = error_ != 0 || (SSL_get_shutdown(ssl_.get()) & SSL_RECEIVED_SHUTDOWN) != 0;
    return has_news || (SSL_has_pending(ssl_.get()) == 1 && (peek() >= 0 || errno != EAGAIN));
  }

  ssize_t transmit(std::string_view bytes) override {
    if (bytes.empty()) return 0;
    if (error_ != 0 || write_error_ != 0) return refuse(error_ != 0 ? error_ : write_error_);
    if (!unreported_.empty()) return resume_record(bytes);
    bytes = bytes.substr(0, record_size);
    const ssize_t count = write_record(bytes);
    if (count > 0 || errno != EAGAIN) return count;
    unreported_ = bytes;
    is_record_unsent_ = true;
    return refuse(EAGAIN);
  }

  bool send_finish(bool is_closing) override {
    // After a write that was cut short, the stream must not look whole.
    if (error_ != 0 || write_error_ != 0 || !unreported_.empty() || SSL_is_init_finished(ssl_.get()) != 1) return true;
    // A forked worker that ends must leave its parent's connections alone.
    if (has_finished_ || getpid() != process_) return true;
    // Closing a socket with an unread session ticket in it would reset the connection, and drop what is not yet sent.
    if (is_closing && peek() < 0 && errno != EAGAIN) return true;
    begin_operation();
    has_finished_ = SSL_shutdown(ssl_.get()) >= 0 || !SSL_want_write(ssl_.get()) || socket_error_ != 0;
    ERR_clear_error();
    return has_finished_;
  }

  [[nodiscard]] const std::string& problem() const override { return problem_; }

  [[nodiscard]] Array describe(Heap& heap) const override {
    const SSL_CIPHER* cipher = SSL_get_current_cipher(ssl_.get());
    Array entries = Array::hash(heap);
    entries->set_text("protocol", String(heap, SSL_get_version(ssl_.get())));
    entries->set_text("cipher_name", String(heap, SSL_CIPHER_get_name(cipher)));
    entries->set_text("cipher_bits", SSL_CIPHER_get_bits(cipher, nullptr));
    entries->set_text("cipher_version", String(heap, SSL_CIPHER_get_version(cipher)));
    const unsigned char* protocol = nullptr;
    unsigned size = 0;
    SSL_get0_alpn_selected(ssl_.get(), &protocol, &size);
    if (size > 0) entries->set_text("alpn_protocol", String(heap, {reinterpret_cast<const char*>(protocol), size}));
    return entries;
  }

  [[nodiscard]] std::string peer_fingerprint(std::string_view digest) const override {
    const X509* certificate = SSL_get0_peer_certificate(ssl_.get());
    const EVP_MD* method = EVP_get_digestbyname(std::string(digest).c_str());
    std::array<unsigned char, EVP_MAX_MD_SIZE> bytes;
    unsigned size = 0;
    if (certificate == nullptr || method == nullptr || X509_digest(certificate, method, bytes.data(), &size) != 1) {
      return {};
    }
    std::string text;
    for (const unsigned char byte : std::span(bytes).first(size))
      text += {lower_digits[byte >> 4], lower_digits[byte & 15]};
    return text;
  }

  [[nodiscard]] std::string peer_certificate() const override { return pem_of(SSL_get0_peer_certificate(ssl_.get())); }

  [[nodiscard]] std::vector<std::string> peer_chain() const override {
    const STACK_OF(X509)* const chain = SSL_get_peer_cert_chain(ssl_.get());
    std::vector<std::string> texts;
    texts.reserve(static_cast<std::size_t>(std::max(sk_X509_num(chain), 0)));
    for (int index = 0; index < sk_X509_num(chain); ++index) texts.push_back(pem_of(sk_X509_value(chain, index)));
    return texts;
  }

  void resume(const TlsSession& earlier) override {
    // A resumed session is not verified again, so it must have passed the same checks.
    const auto& other = static_cast<const Session&>(earlier);
    if (error_ != 0 || other.context_->options != context_->options || other.peer_name_ != peer_name_) return;
    if (!context_->options.is_server) SSL_set_session(ssl_.get(), SSL_get_session(other.ssl_.get()));
  }

  bool verify(X509_STORE_CTX* chain) {
    const TlsOptions& options = context_->options;
    if (options.allows_self_signed) {
      X509_STORE_CTX_set_verify_cb(chain, [](int is_sound, X509_STORE_CTX* own) {
        return X509_STORE_CTX_get_error(own) == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT ? 1 : is_sound;
      });
    }
    if (options.verifies_peer && X509_verify_cert(chain) != 1) {
      objection_ = X509_verify_cert_error_string(X509_STORE_CTX_get_error(chain));
    } else if (checks_name() && !names_peer(X509_STORE_CTX_get0_cert(chain))) {
      X509_STORE_CTX_set_error(chain, X509_V_ERR_HOSTNAME_MISMATCH);
      objection_ = concat("the peer's certificate is not for `", peer_name_, "'");
    }
    is_verified_ = objection_.empty();
    return is_verified_;
  }

  // OpenSSL's own transport for sockets would raise SIGPIPE in the host.
  static int read_socket(BIO* socket, char* space, int size) {
    Session& self = *static_cast<Session*>(BIO_get_data(socket));
    const ssize_t count = recv(self.descriptor_, space, static_cast<std::size_t>(size), MSG_DONTWAIT);
    return self.transferred(socket, count, BIO_FLAGS_READ);
  }
  static int write_socket(BIO* socket, const char* bytes, int size) {
    Session& self = *static_cast<Session*>(BIO_get_data(socket));
    const ssize_t count = send(self.descriptor_, bytes, static_cast<std::size_t>(size), MSG_DONTWAIT | MSG_NOSIGNAL);
    return self.transferred(socket, count, BIO_FLAGS_WRITE);
  }

 private:
  [[nodiscard]] bool checks_name() const { return context_->options.verifies_peer_name && !peer_name_.empty(); }

  bool names_peer(X509* certificate) const {
    if (is_address(peer_name_)) return X509_check_ip_asc(certificate, peer_name_.c_str(), 0) == 1;
    return X509_check_host(certificate, peer_name_.data(), peer_name_.size(), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS,
                           nullptr) == 1;
  }

  int transferred(BIO* socket, ssize_t count, int direction) {
    BIO_clear_retry_flags(socket);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
      BIO_set_flags(socket, direction | BIO_FLAGS_SHOULD_RETRY);
    } else if (count < 0) {
      socket_error_ = errno;
    }
    return static_cast<int>(count);
  }

  void begin_operation() {
    // OpenSSL judges an operation by the thread's queue, which other libraries use too.
    if (ERR_peek_error() != 0) ERR_clear_error();
    socket_error_ = 0;
  }

  ssize_t read_with(decltype(&SSL_read) read, std::span<char> space) {
    if (error_ != 0) return refuse(error_);
    begin_operation();
    const int count = read(ssl_.get(), space.data(), static_cast<int>(std::min(space.size(), record_size)));
    return count > 0 ? count : settle(count);
  }

  ssize_t write_record(std::string_view bytes) {
    if ((SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) == 0) {
      begin_operation();
      const int count = SSL_write(ssl_.get(), bytes.data(), static_cast<int>(bytes.size()));
      if (count > 0) return count;
      if (socket_error_ == 0 && settle(count) < 0) return -1;
      ERR_clear_error();
    }
    // What the peer sent before it left can still be read.
    write_error_ = socket_error_ != 0 ? socket_error_ : EPIPE;
    problem_ = concat("SSL: ", std::strerror(write_error_));
    return refuse(write_error_);
  }

  // A record is sealed before the socket says that it is full. OpenSSL would send it in place of whatever came next.
  ssize_t resume_record(std::string_view bytes) {
    std::size_t size = std::min(bytes.size(), unreported_.size());
    if (bytes.substr(0, size) != std::string_view(unreported_).substr(0, size)) {
      problem_ = "SSL: A write that was cut short must go on with the same bytes";
      return refuse(EINVAL);
    }
    if (is_record_unsent_) {
      const ssize_t count = write_record(unreported_);
      if (count < 0) return count;
      // The peer may have asked for smaller records.
      unreported_.resize(static_cast<std::size_t>(count));
      size = std::min(size, unreported_.size());
      is_record_unsent_ = false;
    }
    unreported_.erase(0, size).shrink_to_fit();
    return static_cast<ssize_t>(size);
  }

  // What recv() would give for an operation that did not succeed.
  ssize_t settle(int outcome) {
    const int kind = SSL_get_error(ssl_.get(), outcome);
    if (kind == SSL_ERROR_WANT_READ || kind == SSL_ERROR_WANT_WRITE) return refuse(EAGAIN);
    if (kind == SSL_ERROR_ZERO_RETURN) return 0;
    const std::string errors = take_errors();
    if (kind == SSL_ERROR_SSL) {
      return fail(EPROTO, concat("SSL operation failed with code 1. OpenSSL Error messages:\n", errors,
                                 objection_.empty() ? "" : concat(" (", objection_, ")")));
    }
    if (socket_error_ != 0) return fail(socket_error_, concat("SSL: ", std::strerror(socket_error_)));
    return fail(ECONNABORTED, SSL_is_init_finished(ssl_.get()) == 1
                                  ? "SSL: The connection ended without close_notify, so its data may be cut short"
                                  : "SSL: The peer ended the connection during the handshake");
  }

  ssize_t fail(int error, std::string problem) {
    problem_ = std::move(problem);
    return refuse(error_ = error);
  }

  static ssize_t refuse(int error) {
    errno = error;
    return -1;
  }

  std::shared_ptr<Context> context_;
  Handle<SSL, SSL_free> ssl_;
  std::string peer_name_;
  std::string objection_;  // to the peer's certificate
  std::string problem_;
  std::string unreported_;  // bytes that OpenSSL has taken, and that transmit() has not yet counted
  int descriptor_;
  pid_t process_ = getpid();
  int socket_error_ = 0;  // in this operation
  int error_ = 0;         // for good
  int write_error_ = 0;
  bool is_record_unsent_ = false;
  bool is_verified_ = false;
  bool has_finished_ = false;
};

}  // namespace

std::unique_ptr<TlsSession> Context::open(int descriptor, std::string_view peer_name) {
  return std::make_unique<Session>(shared_from_this(), descriptor, peer_name);
}

BIO_METHOD* make_socket_transport() {
  BIO_METHOD* methods = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "minphp socket");
  if (methods == nullptr) return nullptr;
  BIO_meth_set_read(methods, Session::read_socket);
  BIO_meth_set_write(methods, Session::write_socket);
  BIO_meth_set_ctrl(methods, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
  return methods;
}

int verify_peer(X509_STORE_CTX* chain, void* /*context*/) {
  const auto* ssl = static_cast<SSL*>(X509_STORE_CTX_get_ex_data(chain, SSL_get_ex_data_X509_STORE_CTX_idx()));
  return static_cast<Session*>(SSL_get_app_data(ssl))->verify(chain) ? 1 : 0;
}

}  // namespace minphp::tls
