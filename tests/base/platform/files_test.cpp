// Reading and writing without waiting, also where the kernel stops early.
#include "base/platform/files.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/platform/descriptors.h"
#include "tests/support/engine_fixture.h"

namespace {

// If it is not empty, this says in turn what each preadv2() does: give at most so many bytes, or fail with -errno.
thread_local std::vector<int> script;
thread_local std::size_t scripted_calls = 0;

}  // namespace

// It takes the place of the C library's in the whole test program.
extern "C" ssize_t preadv2(int file, const iovec* pieces, int count, off_t offset, int flags) {
  if (script.empty()) return syscall(SYS_preadv2, file, pieces, count, offset, 0, flags);
  const int step = script[scripted_calls++ % script.size()];
  if (step >= 0) return read(file, pieces->iov_base, std::min<std::size_t>(pieces->iov_len, step));
  errno = -step;
  return -1;
}

namespace embed_test {
namespace {

class PlatformFiles : public EngineTest {
 protected:
  PlatformFiles() : file(mkstemp(path.data())) {
    std::ofstream(path) << "0123456789";
    scripted_calls = 0;
  }
  ~PlatformFiles() override {
    script.clear();
    close(file);
    std::filesystem::remove(path);
  }

  std::string read_cached() const {
    std::array<char, 6> space{};
    const ssize_t count = platform::read_cached(file, space);
    return count >= 0 ? std::string(space.data(), count) : "errno " + std::to_string(errno);
  }

  std::string path = std::filesystem::temp_directory_path() / "minphp-files-XXXXXX";
  int file;
};

TEST_F(PlatformFiles, AnEarlyZeroIsNotTheEnd) {
  script = {0};
  EXPECT_EQ(read_cached(), "012345");
  EXPECT_EQ(read_cached(), "6789");
  EXPECT_EQ(read_cached(), "");
}

TEST_F(PlatformFiles, EveryRefusalIsTheSameErrorAndOtherErrorsAreKept) {
  script = {-EOPNOTSUPP, -ENOSYS, -EPERM, -EINVAL, -EAGAIN, -EIO};
  for (const int error : {ENOTSUP, ENOTSUP, ENOTSUP, ENOTSUP, EAGAIN, EIO})
    EXPECT_EQ(read_cached(), "errno " + std::to_string(error));
}

TEST_F(PlatformFiles, LoadingTheCacheKeepsThePosition) {
  lseek(file, 2, SEEK_SET);
  platform::load_into_cache(file, 5, 100);
  EXPECT_EQ(lseek(file, 0, SEEK_CUR), 2);
}

TEST_F(PlatformFiles, AWriteToAFullBlockingPipeDoesNotWait) {
  std::array<int, 2> ends{};
  ASSERT_TRUE(platform::open_pipe(ends));
  const std::string bytes(1 << 20, 'x');
  while (platform::write_without_waiting(ends[1], bytes) > 0) {
  }
  EXPECT_TRUE(errno == EAGAIN || errno == ENOTSUP) << errno;
  EXPECT_EQ(fcntl(ends[1], F_GETFL) & O_NONBLOCK, 0);
  for (const int end : ends) close(end);
}

TEST_F(PlatformFiles, ScriptsReadWholeFilesThroughZerosShortCountsAndMisses) {
  engine = Engine(capturing({.time_limit = 60s, .grants = Grants::everything()}));
  script = {0, 1, 4096, 0, 0, -EAGAIN, 7, 20'000, 0, 100};
  EXPECT_EQ(run("$path = '" + path + R"php(';
    file_put_contents($path, $text = implode("\n", range(1, 20000)));
    $until_end = function ($read) use ($path) {
      for ($file = fopen($path, 'r'), $pieces = []; !feof($file); ) $pieces[] = $read($file);
      return $pieces;
    };
    Co\run(function () use ($path, $text, $until_end) {
      $other = go(fn () => Co::sleep(60));
      echo json_encode([
        file_get_contents($path) === $text,
        implode(file($path)) === $text,
        implode($until_end('fgets')) === $text,
        $until_end(fn ($file) => fread($file, 5000)) === str_split($text, 5000),
        $until_end(fn ($file) => stream_get_line($file, 100, "\n")) === explode("\n", $text),
        stream_copy_to_stream(fopen($path, 'r'), fopen('php://memory', 'w')) === strlen($text),
      ]);
      Co::cancel($other);
    });
  )php"),
            "[true,true,true,true,true,true]");
  EXPECT_GT(scripted_calls, 2 * script.size());
}

}  // namespace
}  // namespace embed_test
