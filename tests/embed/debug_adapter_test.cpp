// An adapter in a host of its own. tests/cli/debug has the whole protocol, with a real client.
#include <gtest/gtest.h>
#include <minphp/debugger.h>
#include <sys/socket.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <thread>

namespace {

using Json = nlohmann::json;

class Adapter : public testing::Test {
 protected:
  Adapter() {
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    const timeval patience{.tv_sec = 30};
    setsockopt(ends[1], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const int socket = ends[0];
    adapter = *minphp::DebugAdapter::serve(engine, {.input = socket, .output = socket});
  }
  ~Adapter() override {
    adapter.reset();
    for (const int end : ends) close(end);
  }

  void send_bytes(const std::string& bytes) { EXPECT_EQ(write(ends[1], bytes.data(), bytes.size()), bytes.size()); }
  void send_body(const std::string& body) {
    send_bytes("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
  }
  Json receive() {
    std::string header;
    for (char byte = 0; !header.ends_with("\r\n\r\n"); header += byte) {
      if (read(ends[1], &byte, 1) != 1) throw std::runtime_error("no message");
    }
    std::string body(std::stoul(header.substr(header.find(' '))), '\0');
    recv(ends[1], body.data(), body.size(), MSG_WAITALL);
    return Json::parse(body);
  }
  // The next response, or the next event of that name.
  Json next(const std::string& event = "") {
    for (;;) {
      if (Json message = receive(); message.value("event", "") == event) return message;
    }
  }
  Json ask(const std::string& command, const Json& arguments = Json::object()) {
    send_body(Json{{"seq", 1}, {"type", "request"}, {"command", command}, {"arguments", arguments}}.dump());
    return next();
  }
  std::string refusal_of(const std::string& bytes) {
    send_bytes(bytes);
    std::string message = next()["message"];
    EXPECT_FALSE(adapter->wait_until_ready());
    return message;
  }

  minphp::Engine engine;
  std::array<int, 2> ends{};
  std::optional<minphp::DebugAdapter> adapter;
};

TEST_F(Adapter, AClientAttachesToAGameBetweenItsFramesAndLeavesItRunning) {
  *engine.eval("function update($frame) { return $frame; }");
  std::thread editor([this] {
    EXPECT_EQ(ask("launch")["message"], R"(This program cannot launch a script: use the request "attach")");
    ask("attach");
    ask("setFunctionBreakpoints", {{"breakpoints", {{{"name", "update"}, {"hitCondition", ">= 3"}}}}});
    ask("configurationDone");
    const Json thread = next("stopped")["body"]["threadId"];
    const Json frame = ask("stackTrace", {{"threadId", thread}})["body"]["stackFrames"][0];
    EXPECT_EQ(ask("evaluate", {{"frameId", frame["id"]}, {"expression", "$frame *= 100"}})["body"]["result"], "300");
    ask("disconnect");
  });
  EXPECT_TRUE(adapter->wait_until_ready());
  int sum = 0;
  for (int frame = 1; frame <= 5; ++frame) sum += *engine.call<int>("update", frame);
  editor.join();
  EXPECT_EQ(sum, 312);
  EXPECT_FALSE(adapter->is_connected());
}

TEST_F(Adapter, AClientThatVanishesLetsTheScriptGoOn) {
  ask("attach", {{"stopOnEntry", true}});
  std::thread editor([this] {
    next("stopped");
    shutdown(ends[1], SHUT_RDWR);
  });
  EXPECT_EQ(*engine.eval<int>("return 1;"), 1);
  editor.join();
}

TEST_F(Adapter, WritingToAClientThatDoesNotReadRaisesNoSignal) {
  shutdown(ends[1], SHUT_RD);
  adapter->print("lost");
  EXPECT_TRUE(adapter->is_connected());
}

TEST_F(Adapter, OutputIsSentAsWholeCharacters) {
  adapter->print("a\xc3");
  adapter->print("\xa9\xff!");
  EXPECT_EQ(next("output")["body"]["output"], "a");
  EXPECT_EQ(next("output")["body"]["output"], "é\ufffd!");
  adapter.reset();
  EXPECT_EQ(receive()["event"], "terminated");
}

TEST_F(Adapter, ABadRequestIsRefusedAndTheSessionGoesOn) {
  send_body("{oops");
  EXPECT_TRUE(next()["message"].get<std::string>().starts_with("The message is not JSON: "));
  const std::string deep = std::string(50'000, '[') + std::string(50'000, ']');
  send_body(deep);
  EXPECT_EQ(next()["message"], "The message is not a JSON object");
  send_body(R"({"seq": 7, "type": )" + deep + "}");
  EXPECT_EQ(next()["request_seq"], 7);
  EXPECT_EQ(ask("goto")["message"], R"(The request "goto" is not supported)");
  EXPECT_EQ(ask("next")["message"], "The script is not stopped");
  EXPECT_EQ(ask("setBreakpoints", 5)["message"], R"("source" must be in an object)");
  const Json source{{"path", "a.php"}};
  EXPECT_EQ(ask("setBreakpoints", {{"source", source}, {"breakpoints", {{{"line", -1}}}}})["message"],
            R"("line" must be an integer from 0 up)");
  EXPECT_EQ(ask("threads")["body"]["threads"].size(), 1);
}

TEST_F(Adapter, AnOversizedMessageEndsTheSession) {
  EXPECT_EQ(refusal_of("Content-Length: 99999999999999999999999\r\n\r\n"),
            "A message of 99999999999999999999999 bytes is longer than the limit of 4194304");
}
TEST_F(Adapter, SoDoesAnEndlessHeader) {
  EXPECT_EQ(refusal_of(std::string(2000, 'x')), "A message's header must end with two CRLFs, within 1024 bytes");
}
TEST_F(Adapter, SoDoesALengthThatIsNoNumber) {
  EXPECT_EQ(refusal_of("Content-Length: -1\r\n\r\n"), "Content-Length is not a number");
}
TEST_F(Adapter, SoDoesAHeaderWithoutALength) {
  EXPECT_EQ(refusal_of("Host: x\r\n\r\n"), "A message's header has no Content-Length");
}

TEST_F(Adapter, MisuseIsAnError) {
  EXPECT_EQ(minphp::DebugAdapter::serve(engine, {}).error().kind, minphp::Error::Kind::Usage);
  EXPECT_EQ(minphp::DebugAdapter::serve(engine, {ends[0], ends[0]}).error().message,
            "The engine has a debugger already");
}

}  // namespace
