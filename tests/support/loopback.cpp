#include "tests/support/loopback.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "tests/support/process.h"

namespace minphp::test {
namespace {

constexpr int patience_milliseconds = 30'000;

[[noreturn]] void fail(const char* step) { throw std::system_error(errno, std::generic_category(), step); }

bool becomes_ready(int descriptor, std::int16_t event, int milliseconds) {
  pollfd watched{.fd = descriptor, .events = event};
  return poll(&watched, 1, milliseconds) > 0;
}

}  // namespace

Connection Connection::to_port(std::uint16_t port) {
  Connection connection(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval patience{.tv_sec = patience_milliseconds / 1000};
  setsockopt(connection.descriptor_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(connection.descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    fail("connect");
  return connection;
}

Connection::Connection(Connection&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

Connection::~Connection() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Connection::send(std::string_view bytes) const {
  if (::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) fail("send");
}

std::size_t Connection::flood(char byte) const {
  const std::string block(65536, byte);
  constexpr std::size_t more_than_any_buffers = 256 << 20;
  std::size_t total = 0;
  while (becomes_ready(descriptor_, POLLOUT, 200)) {
    const ssize_t count = ::send(descriptor_, block.data(), block.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count < 0) fail("send");
    total += static_cast<std::size_t>(count);
    if (total > more_than_any_buffers) throw std::runtime_error("The peer takes bytes without end");
  }
  return total;
}

std::string Connection::receive(std::size_t size) const {
  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    if (!becomes_ready(descriptor_, POLLIN, patience_milliseconds)) throw std::runtime_error("Nothing came in time");
    const ssize_t count = read(descriptor_, bytes.data() + filled, size - filled);
    if (count < 0) fail("read");
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

std::string Connection::receive_through(std::string_view ending) const {
  std::string text;
  while (!text.ends_with(ending)) {
    const std::string next = receive(1);
    if (next.empty()) break;
    text += next;
  }
  return text;
}

void Connection::close_abruptly() const {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(descriptor_, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

BackgroundScript::BackgroundScript(std::vector<std::string> arguments, unsigned most_descriptors)
    : output_(start(std::move(arguments), most_descriptors)) {}

int BackgroundScript::start(std::vector<std::string> arguments, unsigned most_descriptors) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);

  arguments.insert(arguments.begin(), cli_path());
  std::vector<char*> words;
  for (std::string& word : arguments) words.push_back(word.data());
  words.push_back(nullptr);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  errno = posix_spawn(&child_, words[0], &actions, nullptr, words.data(), environ);
  if (errno != 0) fail("spawn");
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  const rlimit lowered{most_descriptors, most_descriptors};
  if (most_descriptors != 0) prlimit(child_, RLIMIT_NOFILE, &lowered, nullptr);
  return ends[0];
}

BackgroundScript::~BackgroundScript() {
  send_signal(SIGKILL);
  waitpid(child_, nullptr, 0);
}

std::uint16_t BackgroundScript::announced_port() const {
  const std::string line = output_.receive_through("\n");
  return static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
}

void BackgroundScript::send_signal(int number) const { kill(child_, number); }

}  // namespace minphp::test
