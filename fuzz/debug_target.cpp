// Messages of the Debug Adapter Protocol, for a script that has stopped.
#include <minphp/debugger.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "fuzz/targets.h"

namespace minphp::fuzz {
namespace {

constexpr const char* script =
    R"(class Box { static $count = 1; public int $size = 2; private $list = [1, ['a' => 2]]; }
function items($box) { static $calls = 0; $list = [$box, [1, 2]];
  yield 1;
  yield from $list; }
$waiting = items(new Box); $waiting->current();
go(function () { $own = 1; Co::yield(); });
foreach (items(new Box) as $item) {
  try { throw new Exception('thrown'); } catch (Exception) {}
})";

std::string framed(const std::string& body) {
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

std::string request(std::string_view line) {
  const std::string_view command = line.substr(0, line.find(' '));
  const std::string_view arguments = line.size() > command.size() ? line.substr(command.size()) : "{}";
  return framed(R"({"seq":1,"type":"request","command":")" + std::string(command) + R"(","arguments":)" +
                std::string(arguments) + "}");
}

// Until the text has come, or the other end is closed. An empty text never comes.
void read_until(int socket, std::string_view text) {
  std::string received;
  std::array<char, 4096> buffer;
  for (ssize_t count = 1; count > 0 && (text.empty() || received.find(text) == std::string::npos);) {
    count = read(socket, buffer.data(), buffer.size());
    if (count > 0 && !text.empty()) received.append(buffer.data(), static_cast<std::size_t>(count));
  }
}

void send_bytes(int socket, const std::string& bytes) { send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

void act_as_client(int socket, std::string_view input) {
  send_bytes(socket, request(R"(setFunctionBreakpoints {"breakpoints":[{"name":"items","hitCondition":"2"}]})") +
                         request("attach") + request("configurationDone"));
  read_until(socket, R"("event":"stopped")");
  std::string bytes;
  while (!input.empty() && !input.starts_with("Content")) {
    const std::string_view line = input.substr(0, input.find('\n'));
    bytes += line.starts_with('{') ? framed(std::string(line)) : request(line);
    input.remove_prefix(std::min(input.size(), line.size() + 1));
  }
  send_bytes(socket, bytes += input);
  shutdown(socket, SHUT_WR);
  read_until(socket, "");
}

}  // namespace

void serve_debug_client(std::string_view input) {
  std::array<int, 2> ends{};
  check(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0, "there is a pair of sockets");
  std::thread client(act_as_client, ends[1], input);
  {
    Engine engine(
        {.memory_limit = std::size_t{8} << 20, .time_limit = Seconds(0.1), .on_output = [](std::string_view) {}});
    DebugAdapter adapter = *DebugAdapter::serve(engine, {.input = ends[0], .output = ends[0]});
    check(adapter.wait_until_ready(), "the client gets ready");
    static_cast<void>(engine.run(*Script::compile({script, "/a.php", Source::Kind::Code})));
    adapter.finish(0);
  }
  shutdown(ends[0], SHUT_RDWR);
  client.join();
  for (const int end : ends) close(end);
}

}  // namespace minphp::fuzz
