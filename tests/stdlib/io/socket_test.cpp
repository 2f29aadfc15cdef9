#include "stdlib/io/socket.h"

#include <gtest/gtest.h>
#include <netinet/in.h>

#include <array>

namespace minphp {
namespace {

SocketAddress loopback() {
  SocketAddress address{.size = sizeof(sockaddr_in)};
  auto& internet = reinterpret_cast<sockaddr_in&>(address.storage);
  internet.sin_family = AF_INET;
  internet.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return address;
}

// 0 or ETIMEDOUT.
int wait_on(const Socket& socket, short event) {
  pollfd watched{.fd = socket.descriptor(), .events = event};
  return poll(&watched, 1, 10'000) > 0 ? 0 : ETIMEDOUT;
}

class Sockets : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(listener.bind(loopback()));
    address = listener.own_address().value();
  }

  int connect_client() {
    const int outcome = client.start_connecting(address);
    return outcome != EINPROGRESS ? outcome : client.finish_connecting([&] { return wait_on(client, POLLOUT); });
  }

  Socket listener = Socket::open(AF_INET, SOCK_STREAM);
  Socket client = Socket::open(AF_INET, SOCK_STREAM);
  SocketAddress address;
};

TEST_F(Sockets, APortThatDoesNotListenRefuses) { EXPECT_EQ(connect_client(), ECONNREFUSED); }

TEST_F(Sockets, AConnectionCarriesBytesAndThenItsEnd) {
  ASSERT_TRUE(listener.listen());
  EXPECT_FALSE(Socket::accept(listener.descriptor()));
  EXPECT_EQ(errno, EAGAIN);
  ASSERT_EQ(connect_client(), 0);
  ASSERT_EQ(wait_on(listener, POLLIN), 0);
  SocketAddress peer;
  const Socket served = Socket::accept(listener.descriptor(), &peer);
  EXPECT_EQ(address_text(peer), concat("127.0.0.1:", port_of(client.own_address().value())));
  EXPECT_EQ(served.peek(), -1);

  std::string first = "ab";
  std::string second = "c";
  std::array pieces{iovec{first.data(), 2}, iovec{second.data(), 1}};
  EXPECT_EQ(client.send_pieces(pieces), 3);
  ASSERT_EQ(wait_on(served, POLLIN), 0);
  EXPECT_EQ(served.peek(), 1);
  std::array<char, 8> space{};
  EXPECT_EQ(served.receive(space), 3);
  EXPECT_STREQ(space.data(), "abc");

  EXPECT_TRUE(client.shut_down(SHUT_WR));
  ASSERT_EQ(wait_on(served, POLLIN), 0);
  EXPECT_EQ(served.peek(), 0);
  EXPECT_EQ(client.send("raises no signal"), -1);
  EXPECT_EQ(errno, EPIPE);
}

// A full queue makes the listener ignore the attempt, which then stays in progress.
TEST_F(Sockets, AnAttemptOutlastsSpuriousWakeUpsButNotTheSocket) {
  ASSERT_TRUE(listener.listen(0));
  ASSERT_EQ(connect_client(), 0);
  ASSERT_EQ(wait_on(listener, POLLIN), 0);
  Socket late = Socket::open(AF_INET, SOCK_STREAM);
  ASSERT_EQ(late.start_connecting(address), EINPROGRESS);
  int waits = 0;
  EXPECT_EQ(late.finish_connecting([&] { return ++waits < 3 ? 0 : ETIMEDOUT; }), ETIMEDOUT);
  const auto close_meanwhile = [&] {
    late = Socket();
    return 0;
  };
  EXPECT_EQ(late.finish_connecting(close_meanwhile), ECANCELED);
}

TEST(SocketAddresses, AUnixSocketHasAPathAndNoPort) {
  const std::string_view abstract("\0a\0b", 4);
  EXPECT_EQ(address_text(local_address("/run/app.sock")), "/run/app.sock");
  EXPECT_EQ(text_without_port(local_address(abstract)), abstract);
  EXPECT_EQ(address_text(local_address("")), "");
  EXPECT_EQ(port_of(local_address("/run/app.sock")), 0);
}

}  // namespace
}  // namespace minphp
