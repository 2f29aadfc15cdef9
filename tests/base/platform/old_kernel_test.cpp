// Real work in the minphp program, while a seccomp filter makes the kernel answer as an old or a sandboxed one does.
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <filesystem>
#include <thread>

#include "tests/support/process.h"

namespace minphp::test {
namespace {

struct Answer {
  unsigned call;
  unsigned error;  // with 0, the call does nothing and gives 0
};

struct Kernel {
  const char* name;
  std::vector<Answer> answers;
  unsigned error_of_newer_calls;  // for all other calls that came after Linux 4.7; with 0 they are allowed
};

void PrintTo(const Kernel& kernel, std::ostream* out) { *out << kernel.name; }

// For the calling thread and the processes that it starts.
bool imitate(const Kernel& kernel) {
  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const Answer& answer : kernel.answers) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, answer.call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | answer.error));
  }
  if (kernel.error_of_newer_calls != 0) {
    // Calls are numbered in the order in which they came, and this was the last before 4.7.
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, SYS_pwritev2, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | kernel.error_of_newer_calls));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

class OldKernel : public testing::TestWithParam<Kernel> {
 protected:
  OldKernel() {
    std::string pattern = std::filesystem::temp_directory_path() / "minphp-kernel-XXXXXX";
    folder = mkdtemp(pattern.data());
  }
  ~OldKernel() override { std::filesystem::remove_all(folder); }

  [[nodiscard]] std::string output_of(const std::string& code) const {
    ProcessResult result{.output = "The filter was refused"};
    std::thread([&] {
      if (imitate(GetParam())) result = run_process({cli_path(), "-r", code}, "", folder);
    }).join();
    EXPECT_EQ(result.status, 0);
    return result.output;
  }

  std::string folder;
};

TEST_P(OldKernel, CoroutinesReadAndCopyWholeFiles) {
  EXPECT_EQ(output_of(R"php(
    file_put_contents('a', $text = str_repeat(bin2hex(random_bytes(40)) . "\n", 4000));
    Co\run(function () use ($text) {
      $other = go(fn () => Co::sleep(60));
      copy('a', 'b');
      var_dump(file_get_contents('b') === $text, count(file('a')));
      Co::cancel($other);
    });
  )php"),
            "bool(true)\nint(4000)\n");
}

TEST_P(OldKernel, AFullPipeHoldsUpOnlyItsWriter) {
  EXPECT_EQ(output_of(R"php(
    $cat = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
    go(fn () => fwrite($pipes[0], str_repeat('x', 1_000_000)) && fclose($pipes[0]));
    echo strlen(stream_get_contents($pipes[1])), ' ', proc_close($cat);
  )php"),
            "1000000 0");
}

TEST_P(OldKernel, OthersRunWhileOneWaitsForAChildsEnd) {
  EXPECT_EQ(output_of(R"php(
    exec('mkfifo gate');
    $child = proc_open('read line < gate; exit 7', [], $pipes);
    go(function () use ($child) { echo proc_close($child); });
    echo 'waiting ';
    file_put_contents('gate', "open\n");
  )php"),
            "waiting 7");
}

TEST_P(OldKernel, AServerReplacesAKilledWorker) {
  if (output_of("echo (int) class_exists('Swoole\\Http\\Server');") != "1") GTEST_SKIP() << "The module is left out";
  EXPECT_EQ(output_of("require '" + std::filesystem::absolute("tests/stdlib/servers/server/harness.inc").string() +
                      R"php(';
    $served = new Served('
      $server->on("WorkerError", function ($server, $id, $pid, $status, $signal) { echo "signal $signal\n"; });
      $server->on("Request", fn ($request, $response) => $response->end(getmypid()));', ['worker_num' => 1]);
    exec('kill -9 ' . $first = (int) $served->get('/') ?: throw new Exception($served->line()));
    $served->line();  // the log's
    echo $served->line(), (int) $served->get('/') !== $first ? 'another' : 'the same', "\n", $served->stop();
  )php"),
            "signal 9\nanother\nreturned\nstatus 0\n");
}

TEST_P(OldKernel, TimeZonesAndTheUmaskAreReadWithNoDescriptorFree) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "The sanitizers' own checks need free descriptors";
#endif
  EXPECT_EQ(output_of(R"php(
    $code = 'while ($files[] = @fopen("/dev/null", "r"));
             echo decoct(umask()), " ", (new DateTimeZone("Asia/Tokyo"))->getOffset(new DateTime("2020-01-01"));';
    passthru('ulimit -n 40; umask 53; exec ' . escapeshellarg(PHP_BINARY) . ' -r ' . escapeshellarg($code));
  )php"),
            "53 32400");
}

const std::array kernels{
    // It has these two calls, but not RWF_NOWAIT.
    Kernel{"Linux_4_7", {{SYS_preadv2, EOPNOTSUPP}, {SYS_pwritev2, EOPNOTSUPP}}, ENOSYS},
    // At its worst: no byte is ever in memory.
    Kernel{"Linux_5_10", {{SYS_preadv2, 0}, {SYS_pwritev2, EOPNOTSUPP}}, 0},
    // With EPERM for clone3, glibc itself can start no thread or process.
    Kernel{"Container",
           {{SYS_preadv2, EPERM}, {SYS_pwritev2, EPERM}, {SYS_copy_file_range, EPERM}, {SYS_clone3, ENOSYS}},
           EPERM}};

INSTANTIATE_TEST_SUITE_P(, OldKernel, testing::ValuesIn(kernels), testing::PrintToStringParamName());

}  // namespace
}  // namespace minphp::test
