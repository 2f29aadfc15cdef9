// Grants and limits.
#include <pthread.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

namespace fs = std::filesystem;

class Sandbox : public EngineTest {
 protected:
  Sandbox() {
    std::string pattern = fs::temp_directory_path() / "minphp-sandbox-XXXXXX";
    root = fs::canonical(mkdtemp(pattern.data()));
    for (const char* folder : {"read", "write", "write-not", "secret"}) {
      fs::create_directory(root / folder);
      std::ofstream(root / folder / "file") << folder;
    }
    fs::create_symlink("../secret", root / "write/out");
    fs::create_symlink("../secret/new", root / "write/dangling");
    fs::create_symlink("../read/file", root / "write/inside");
    fs::create_symlink("loop", root / "write/loop");
    engine =
        Engine(capturing({.grants = {.read = {root / "read"}, .write = {root / "write"}}, .working_folder = root}));
  }
  ~Sandbox() override { fs::remove_all(root); }

  bool succeeds(const std::string& call) { return engine.eval<bool>("return (bool) @" + call + ";").value_or(false); }

  fs::path root;
};

TEST_F(Sandbox, NothingIsGrantedByDefault) {
  engine = Engine(capturing({.working_folder = root}));
  for (const char* call :
       {"file_get_contents('read/file')", "file_exists('read')", "(include 'read/file')", "scandir('.')", "glob('*')",
        "touch('new')", "tmpfile()", "getenv()", "getenv('PATH')", "shell_exec('echo hi')", "popen('true', 'r')",
        "proc_open('true', [], $pipes)", "stream_socket_server('tcp://127.0.0.1:0')", "fopen('php://fd/3', 'r')",
        "error_log('x', 3, 'log')", "realpath('read')"}) {
    EXPECT_FALSE(succeeds(call)) << call;
  }
  EXPECT_EQ(run("fwrite(STDOUT, 'to the host'); echo stream_get_contents(STDIN);"), "to the host");
}

TEST_F(Sandbox, GrantedFoldersWork) {
  for (const char* call : {"file_get_contents('read/file')", "file_get_contents('write/inside')", "scandir('read')",
                           "file_put_contents('write/new', 'x')", "mkdir('write/a/b', recursive: true)",
                           "rename('write/new', 'write/a/moved')", "is_file('write/a/../a/moved')",
                           "unlink('write/out')", "glob('read/*')", "chdir('read')", "is_file('file')"}) {
    EXPECT_TRUE(succeeds(call)) << call;
  }
  EXPECT_NE(fs::current_path(), root / "read");
}

TEST_F(Sandbox, NoPathLeadsOut) {
  for (const char* call : {"file_get_contents('read/../secret/file')",
                           "file_get_contents('write/out/file')",
                           "is_dir('write/out/')",
                           "file_get_contents('write/missing/../out/file')",
                           "file_get_contents('write-not/file')",
                           "scandir('write/..')",
                           "file_put_contents('write/dangling', 'x')",
                           "file_put_contents('write/inside', 'x')",
                           "is_file('write/loop')",
                           "file_put_contents('read/file', 'x')",
                           "unlink('read/file')",
                           "rename('read/file', 'write/taken')",
                           "copy('secret/file', 'write/copy')",
                           "rename('write', 'write/self')",
                           "glob('write/out/*')",
                           "glob('s*/*')",
                           "(include 'write/out/file')",
                           "chmod('read/file', 0777)",
                           "link('read/file', 'write/hard')",
                           "fopen('read/file', 'r+')",
                           "(@symlink('../secret/file', 'write/mine') && readfile('write/mine'))"}) {
    EXPECT_FALSE(succeeds(call)) << call;
  }
  EXPECT_FALSE(fs::exists(root / "secret/new"));
}

TEST_F(Sandbox, TheFilterSeesEachAddress) {
  std::vector<std::string> seen;
  const auto only_any_port = [&seen](const Address& address) {
    seen.push_back(address.host + " " + std::to_string(address.port));
    return address.port == 0;
  };
  engine = Engine(capturing({.grants = {.network = only_any_port}}));
  ASSERT_TRUE(succeeds("$server = stream_socket_server('tcp://127.0.0.1:0')"));
  const auto port = *engine.eval<std::string>("return explode(':', stream_socket_get_name($server, false))[1];");
  EXPECT_FALSE(succeeds("stream_socket_client('tcp://127.0.0.1:" + port + "')"));
  EXPECT_FALSE(succeeds("stream_socket_client('tcp://[::ffff:127.0.0.1]:" + port + "')"));
  EXPECT_EQ(seen, (std::vector<std::string>{"127.0.0.1 0", "127.0.0.1 " + port, "127.0.0.1 " + port}));
}

TEST_F(Sandbox, TheEnvironmentIsTheEnginesOwn) {
  engine = Engine({.grants = {.environment = true}});
  EXPECT_TRUE(succeeds("getenv('PATH') && putenv('MINPHP_TEST=1')"));
  EXPECT_EQ(std::getenv("MINPHP_TEST"), nullptr);
}

using Limits = EngineTest;

TEST_F(Limits, TimeHoldsEverywhereAndStartsAfreshAtEachEntry) {
  for (const char* endless : {
           "while (true);",
           "sleep(1000);",
           "$a = []; for ($i = 0; $i < 60; $i++) $a = [$a, $a]; mb_check_encoding($a);",
           "set_time_limit(0); ini_set('max_execution_time', 0); while (true);",
           "while (true) { set_time_limit(1); ini_restore('max_execution_time'); }",
           "$big = str_repeat('x', 1 << 20); while (true) $copy = $big . 'y';",
           "while (true) try { while (true); } finally { continue_forever: goto continue_forever; }",
           "$a = range(0, 99999); while (true) usort($a, fn() => rand(-1, 1));",
           "ini_set('pcre.backtrack_limit', 2e9); while (true) preg_match('/(a+)+$/', str_repeat('a', 60) . 'b');",
           "levenshtein(str_repeat('a', 1 << 20), str_repeat('b', 1 << 20));",
           "$a = []; for ($i = 0; $i < 60; $i++) $a = [$a, $a]; count($a, COUNT_RECURSIVE);",
       }) {
    engine.set_time_limit(50ms);
    EXPECT_EQ(engine.eval(endless).error().kind, Kind::TimeLimit) << endless;
    engine.set_time_limit(60s);
    EXPECT_EQ(*engine.eval<int>("for ($i = 0; $i < 50000; $i++); return $i;"), 50000);
  }
}

TEST_F(Limits, SlowHostFunctionsCountAgainstTheTime) {
  int calls = 0;
  *engine.define("slow", [&calls] {
    ++calls;
    std::this_thread::sleep_for(10ms);
  });
  engine.set_time_limit(50ms);
  EXPECT_EQ(engine.eval("while (true) slow();").error().kind, Kind::TimeLimit);
  EXPECT_LE(calls, 6);
}

TEST_F(Limits, MemoryHoldsAndTheEngineGoesOn) {
  engine = Engine(capturing({.memory_limit = 4 << 20, .time_limit = 60s}));
  for (const char* greedy :
       {"$a = []; while (true) $a[] = [rand()];", "for ($a = 'x';;) $a .= $a;",
        "eval(str_repeat('1 + ', 1 << 19) . '1;');",
        "$a = []; for ($i = 0; $i < 60; $i++) $a = [$a, $a]; filter_var($a, options: FILTER_REQUIRE_ARRAY);",
        "ini_set('memory_limit', -1); $a = str_repeat('x', 8 << 20);", "$a = function () use (&$a) { $a(); }; $a();"}) {
    EXPECT_EQ(engine.eval(greedy).error().kind, Kind::MemoryLimit) << greedy;
    EXPECT_LT(engine.memory_used(), 12U << 20);
    *engine.set("a", nullptr);
    EXPECT_EQ(*engine.eval<int>("return strlen(str_repeat('x', 1 << 20));"), 1 << 20);
  }
}

TEST_F(Limits, AnotherThreadInterrupts) {
  engine.set_time_limit(no_time_limit);
  for (const char* endless : {"while (true);", "sleep(1000);"}) {
    const std::jthread other([this] {
      std::this_thread::sleep_for(10ms);
      engine.interrupt();
    });
    EXPECT_EQ(engine.eval(endless).error().kind, Kind::Interrupted);
  }
  EXPECT_TRUE(engine.eval("for ($i = 0; $i < 50000; $i++);"));
}

TEST_F(Limits, DestructionIsBoundedToo) {
  run("for ($i = 0; $i < 3000; $i++) ob_start(function () { while (true); });");
  engine.set_time_limit(50ms);
  run("$o = new class { function __destruct() { while (true); } };");
  engine = Engine();
  EXPECT_TRUE(output.starts_with("[Maximum execution time")) << output;
}

TEST_F(Limits, ASmallStackSurvivesEndlessRecursion) {
  const auto recurse = [](void* /*nothing*/) -> void* {
    for (const std::string& endless : std::vector<std::string>{
             "function f() { f(); } f();",
             "function f() { host(); } f();",
             "function f() { $a = [1, 2]; usort($a, 'f'); } f();",
             "class A { function __toString() { return \"$this\"; } } echo new A;",
             "class A { function __destruct() { new A; } } new A;",
             "function g() { foreach (g() as $x) yield; } iterator_to_array(g());",
             "$a = $b = []; for ($i = 0; $i < 1e4; $i++) { $a = [$a]; $b = [$b]; } $a == $b; serialize($a);",
             "return " + std::string(100'000, '[') + std::string(100'000, ']') + ";",
             "return " + std::string(5'000, '!') + "$a;",
         }) {
      Engine small({.memory_limit = 8 << 20, .time_limit = 60s, .on_output = [](std::string_view) {}});
      *small.define("host", [&small] { return small.call("f"); });
      const Result<Value> result = small.eval(endless);
      EXPECT_TRUE(!result && result.error().kind != Kind::TimeLimit) << endless.substr(0, 80);
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, recurse, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace
}  // namespace embed_test
