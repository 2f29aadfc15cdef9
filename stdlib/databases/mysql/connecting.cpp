// Opening a connection.
#include <fcntl.h>

#include <csignal>
#include <cstring>

#include "stdlib/databases/mysql/connection.h"
#include "stdlib/io/endpoint.h"
#include "stdlib/io/socket.h"

namespace minphp::mysql {
namespace {

// The library starts by ignoring SIGPIPE in the whole process. That is for the host to decide.
void start_library() {
  [[maybe_unused]] static const int once = [] {
    struct sigaction before{};
    sigaction(SIGPIPE, nullptr, &before);
    mysql_library_init(0, nullptr, nullptr);
    return sigaction(SIGPIPE, &before, nullptr);
  }();
}

// An errno, or 0. Where the library cannot reach a Unix socket, it loses the reason and closes its descriptor twice,
// which could close another thread's. A socket of the wrong type finds out without troubling the server.
int local_obstacle(const SocketAddress& address) {
  if (address.storage.ss_family != AF_UNIX) return 0;
  const Socket probe = Socket::open(AF_UNIX, SOCK_DGRAM);
  const int error = probe ? probe.start_connecting(address) : errno;
  if (error == 0) return EPROTOTYPE;
  return error == EPROTOTYPE ? 0 : error;
}

// The library's TLS handshake blocks even in its non-blocking calls. So such a login uses the blocking call, with a
// hook that does each of its waits here. The hook gets no argument of ours.
class SecureLogin {
 public:
  SecureLogin(Vm& vm, Deadline deadline, const std::string& number, const std::string& name)
      : vm_(vm), deadline_(deadline), name_(name), host_(number) {
    host_.resize(std::max(number.size(), name.size()));
    running = this;
    pthread_sigmask(SIG_SETMASK, nullptr, &outer_signals_);
  }
  SecureLogin(const SecureLogin&) = delete;
  SecureLogin& operator=(const SecureLogin&) = delete;
  ~SecureLogin() { running = nullptr; }

  // The number to connect to. Once the library has done so, the same bytes spell the name that it is to verify.
  [[nodiscard]] const char* host() const { return host_.c_str(); }
  // The errno that has cut a wait short, or 0.
  [[nodiscard]] int interruption() const { return interruption_; }

  // As poll(2).
  static int wait(my_socket socket, my_bool is_reading, int /*timeout*/) {
    SecureLogin* const self = running;
    if (self == nullptr || self->interruption_ != 0) return -1;
    std::memcpy(self->host_.data(), self->name_.c_str(), self->name_.size() + 1);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    running = nullptr;
    sigset_t own_signals;
    pthread_sigmask(SIG_SETMASK, &self->outer_signals_, &own_signals);
    const Wake wake =
        wait_for(self->vm_, socket, is_reading != 0 ? Readiness::Readable : Readiness::Writable, self->deadline_);
    forget_descriptor(self->vm_, socket);
    pthread_sigmask(SIG_SETMASK, &own_signals, nullptr);
    running = self;
    if (wake == Wake::Ready && !self->vm_.failed()) return 1;
    errno = self->interruption_ = wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED;
    return -1;
  }

 private:
  static inline thread_local SecureLogin* running = nullptr;

  Vm& vm_;
  Deadline deadline_;
  const std::string& name_;
  std::string host_;
  sigset_t outer_signals_{};  // other coroutines run with these blocked, and not with SIGPIPE
  int interruption_ = 0;
};

}  // namespace

bool Connection::open(Call& call, Login login) {
  if (const std::optional<std::string> refused = login.grant_files(vm_)) {
    return fail({CR_SSL_CONNECTION_ERROR, concat("Cannot open ", *refused, ": ", std::strerror(errno))});
  }
  SocketError problem;
  const std::vector<SocketAddress> addresses =
      login.socket.empty() ? granted_addresses(vm_, login.host, login.port, AF_UNSPEC, deadline, problem)
                           : resolve_endpoint(call, concat("unix://", login.socket), never, problem).addresses;
  if (addresses.empty()) return fail({CR_CONNECTION_ERROR, problem.message});
  // The library opens the socket itself, so this makes sure that a descriptor is free for it.
  if (!Socket::open(vm_, AF_UNIX, SOCK_DGRAM)) return give_up(errno);
  if (is_interrupted_) return give_up(ECANCELED);
  start_library();
  for (const SocketAddress& address : addresses) {
    if (const int obstacle = local_obstacle(address)) return give_up(obstacle);
    if (!log_in(address, login)) return false;
    if (connected_ != nullptr) {
      phase_ = Phase::Idle;
      error = {};
      return true;
    }
    if (mysql_errno(handle_) != CR_CONNECTION_ERROR) {
      fail_as_library_says();
      close();
      return false;
    }
    give_up(errno);
  }
  return false;
}

// False if it was cut short. Otherwise `connected_` says how it went.
bool Connection::log_in(const SocketAddress& address, const Login& login) {
  handle_ = mysql_init(nullptr);
  if (handle_ == nullptr || !settle_memory()) return give_up(ENOMEM);
  const bool is_local = address.storage.ss_family == AF_UNIX;
  login.apply(handle_, is_local);
  is_encrypted_ = login.encryption.is_wanted;
  // A number, so that the library looks up no name: that would block, and could give an address that is not granted.
  const std::string place = text_without_port(address);
  if (is_encrypted_) return log_in_securely(place, is_local, login);
  mysql_options(handle_, MYSQL_OPT_NONBLOCK, nullptr);
  begin_call(mysql_real_connect_start, mysql_real_connect_cont, &connected_, handle_,
             is_local ? nullptr : place.c_str(), login.user.c_str(), login.password.c_str(), login.database.c_str(),
             login.port, is_local ? place.c_str() : nullptr, login.capabilities);
  if (descriptor() >= 0) fcntl(descriptor(), F_SETFD, FD_CLOEXEC);
  return finish_call();
}

bool Connection::log_in_securely(const std::string& place, bool is_local, const Login& login) {
  // With a time-out the library always waits for the greeting. Its length is not used.
  const unsigned seconds = 1;
  mysql_options(handle_, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
  mysql_optionsv(handle_, MARIADB_OPT_IO_WAIT, SecureLogin::wait);
  int interruption = 0;
  int last_errno = 0;
  {
    const SecureLogin secure(vm_, deadline, place, login.host);
    shielded([&] {
      connected_ = mysql_real_connect(handle_, is_local ? nullptr : secure.host(), login.user.c_str(),
                                      login.password.c_str(), login.database.c_str(), login.port,
                                      is_local ? place.c_str() : nullptr, login.capabilities);
      return last_errno = errno;
    });
    interruption = is_interrupted_ ? ECANCELED : secure.interruption();
  }
  errno = last_errno;
  if (interruption != 0) return give_up(interruption);
  if (connected_ == nullptr) return true;
  // Unless it verifies, the library goes on in the clear with a server that has no TLS.
  if (mysql_get_ssl_cipher(handle_) == nullptr) {
    close();
    return fail({CR_SSL_CONNECTION_ERROR, "TLS is required, but the server does not support it"});
  }
  mysql_options(handle_, MYSQL_OPT_NONBLOCK, nullptr);
  fcntl(descriptor(), F_SETFL, fcntl(descriptor(), F_GETFL) | O_NONBLOCK);
  return true;
}

}  // namespace minphp::mysql
