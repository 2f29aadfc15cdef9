#include "base/platform/descriptors.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/platform/bell.h"
#include "base/platform/poller.h"
#include "base/platform/sockets.h"

namespace minphp::platform {
namespace {

// It closes the descriptor.
std::string flags_of(int descriptor) {
  if (descriptor < 0) return "none";
  std::string flags = (fcntl(descriptor, F_GETFD) & FD_CLOEXEC) != 0 ? "private" : "inherited";
  if ((fcntl(descriptor, F_GETFL) & O_NONBLOCK) != 0) flags += ", non-blocking";
  close(descriptor);
  return flags;
}

TEST(PlatformDescriptors, NoneIsInheritedByOtherPrograms) {
  std::array<int, 2> ends{};
  ASSERT_TRUE(open_pipe(ends));
  const int number = dup(ends[0]);
  ASSERT_TRUE(replace_descriptor(number, ends[1]));
  EXPECT_EQ(write(number, "x", 1), 1);
  for (const int descriptor : {ends[0], ends[1], number, open_placeholder(), open_watch_set()})
    EXPECT_EQ(flags_of(descriptor), "private");
  EXPECT_EQ(flags_of(open_bell()), "private, non-blocking");
}

TEST(PlatformDescriptors, SocketsBlockOnlyIfAsked) {
  std::array<int, 2> ends{};
  ASSERT_TRUE(open_socket_pair(AF_UNIX, SOCK_STREAM, 0, Blocking::Yes, ends));
  for (const int end : ends) EXPECT_EQ(flags_of(end), "private");
  ASSERT_TRUE(open_socket_pair(AF_UNIX, SOCK_STREAM, 0, Blocking::No, ends));
  for (const int end : ends) EXPECT_EQ(flags_of(end), "private, non-blocking");

  const int listener = open_socket(AF_UNIX, SOCK_STREAM);
  const int client = open_socket(AF_UNIX, SOCK_STREAM);
  sockaddr_un name{.sun_family = AF_UNIX};
  auto* address = reinterpret_cast<sockaddr*>(&name);
  socklen_t size = sizeof name;
  ASSERT_EQ(bind(listener, address, sizeof name.sun_family), 0);  // The kernel chooses a name.
  ASSERT_EQ(listen(listener, 1), 0);
  getsockname(listener, address, &size);
  ASSERT_EQ(connect(client, address, size), 0);
  for (const int socket : {accept_connection(listener, nullptr, nullptr), client, listener})
    EXPECT_EQ(flags_of(socket), "private, non-blocking");
}

TEST(PlatformDescriptors, APlaceholderIsOpenButOfNoUse) {
  const int placeholder = open_placeholder();
  EXPECT_EQ(list_descriptors()[placeholder], "/dev/null");
  EXPECT_EQ(write(placeholder, "x", 1), -1);
  EXPECT_EQ(errno, EBADF);
  EXPECT_FALSE(terminal_columns(placeholder));
  close(placeholder);
  EXPECT_FALSE(list_descriptors().contains(placeholder));
}

}  // namespace
}  // namespace minphp::platform
