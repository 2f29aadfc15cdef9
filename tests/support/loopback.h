// A minphp server that runs beside a test, and clients for it. Every wait gives up after a time, by throwing.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace minphp::test {

// One end of a pipe or a socket.
class Connection {
 public:
  explicit Connection(int descriptor) : descriptor_(descriptor) {}
  static Connection to_port(std::uint16_t port);
  Connection(Connection&& other) noexcept;
  ~Connection();

  void send(std::string_view bytes) const;
  // Sends until the peer takes no more, and gives how many bytes that was.
  [[nodiscard]] std::size_t flood(char byte) const;
  // Fewer at the end.
  [[nodiscard]] std::string receive(std::size_t size) const;
  [[nodiscard]] std::string receive_through(std::string_view ending) const;
  // Closing will then reset the connection.
  void close_abruptly() const;

 private:
  int descriptor_;
};

// The CLI with these arguments, killed when this goes.
class BackgroundScript {
 public:
  // `most_descriptors` is its open-file limit; 0 is the highest allowed, which the test then gets too.
  explicit BackgroundScript(std::vector<std::string> arguments, unsigned most_descriptors = 0);
  BackgroundScript(const BackgroundScript&) = delete;
  BackgroundScript& operator=(const BackgroundScript&) = delete;
  ~BackgroundScript();

  // Standard output and standard error.
  [[nodiscard]] const Connection& output() const { return output_; }
  // Reads a line that ends in ":PORT".
  [[nodiscard]] std::uint16_t announced_port() const;
  void send_signal(int number) const;

 private:
  int start(std::vector<std::string> arguments, unsigned most_descriptors);

  pid_t child_ = 0;
  Connection output_;
};

}  // namespace minphp::test
