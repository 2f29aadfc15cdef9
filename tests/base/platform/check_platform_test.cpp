// tools/check-platform, on planted cases.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "tests/support/process.h"

namespace minphp::test {
namespace {

namespace fs = std::filesystem;

// What it refuses in a file of this path and text.
std::string refused(const fs::path& path, const std::string& text) {
  std::string folder = fs::temp_directory_path() / "minphp-platform-XXXXXX";
  fs::create_directories(mkdtemp(folder.data()) / path.parent_path());
  std::ofstream(folder / path) << text;
  const ProcessResult result = run_process({fs::absolute("tools/check-platform"), "."}, "", folder);
  fs::remove_all(folder);
  EXPECT_EQ(result.status != 0, !result.output.empty());
  std::istringstream lines(result.output);
  std::string names;
  for (std::string place, name, rest; lines >> place >> name && std::getline(lines, rest);) names += name + " ";
  return names;
}

TEST(CheckPlatform, RefusesHeadersCallsConstantsAndPathsThatNoListNames) {
  EXPECT_EQ(refused("vm/a.cpp", R"(
    #include <sys/timerfd.h>
    #include <linux/io_uring.h>
    #include <execinfo.h>
    int a = renameat2(1'000, O_TMPFILE), b = ::splice(MSG_MORE, TCP_CORK), c = pthread_setname_np("/proc/1");
  )"),
            "<sys/timerfd.h> <linux/io_uring.h> <execinfo.h> renameat2 O_TMPFILE splice MSG_MORE TCP_CORK "
            "pthread_setname_np \"/proc/1\" ");
}

TEST(CheckPlatform, PassesPosixCommentsTextAndTheProgramsOwnNames) {
  EXPECT_EQ(refused("vm/a.cpp", R"x(
    #include <sys/socket.h>
    #include <openssl/ssl.h>
    int a = recv(MSG_PEEK, '"', "O_PATH"), b = list.splice(clone(x)), c = platform::accept4();  // not accept4()
  )x"),
            "");
}

TEST(CheckPlatform, ThePlatformsHeadersNameNothingOfLinuxEither) {
  EXPECT_EQ(refused("base/platform/a.cpp", "#include <sys/epoll.h>"), "");
  EXPECT_EQ(refused("base/platform/a.h", "#include <sys/epoll.h>"), "<sys/epoll.h> ");
}

}  // namespace
}  // namespace minphp::test
