// Engines in shared objects that a host loads with dlopen().
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <stdexcept>

#include "tests/support/process.h"

namespace minphp::test {
namespace {

// Runs code in one of the builds of plug_in.cpp, which stays loaded.
std::string run_in(const std::string& name, const char* code) {
  const std::string path = std::filesystem::path(cli_path()).replace_filename("plug_in_" + name + ".so");
  void* plug_in = dlopen(path.c_str(), RTLD_NOW);
  if (plug_in == nullptr) throw std::runtime_error(dlerror());
  std::string report;
  reinterpret_cast<void (*)(const char*, std::string&)>(dlsym(plug_in, "run_in_plug_in"))(code, report);
  return report;
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

void expect_hot_loop_is_compiled(const std::string& name) {
  const std::string report = run_in(name, R"php(
    function sum(int $count): int { $sum = 0; for ($i = 1; $i <= $count; ++$i) $sum += $i; return $sum; }
    return (string) sum(3_000_000);
  )php");
  EXPECT_EQ(first_line(report), "4500001500000");
  if (!MINPHP_TESTS_JIT) GTEST_SKIP() << "This build has no JIT";
  const std::string_view label = "\nbytes ";
  const std::size_t place = report.find(label);
  ASSERT_NE(place, std::string::npos) << report;
  EXPECT_GT(std::stol(report.substr(place + label.size())), 0) << report;
}

TEST(PlugIn, OnTheStaticLibraryCompilesHotCode) { expect_hot_loop_is_compiled("static"); }

TEST(PlugIn, OnTheSharedLibraryCompilesHotCode) { expect_hot_loop_is_compiled("shared"); }

TEST(PlugIn, OnTheCoreLibraryWithItsJitCompilesHotCode) { expect_hot_loop_is_compiled("core_jit"); }

TEST(PlugIn, OnTheCoreLibraryKeepsItsOwnModulesBesideAFullOne) {
  const char* const code = "return var_export(function_exists('preg_match'), true);";
  EXPECT_EQ(first_line(run_in("shared", code)), "true");
  EXPECT_EQ(first_line(run_in("core", code)), "false");
}

// Each copy of the engine numbers the modules' states as it meets them, so the copies must not share those numbers.
TEST(PlugIn, TwoOnTheStaticLibraryShareNothing) {
  EXPECT_EQ(first_line(run_in("static", "mt_srand(1); return (string) mt_rand();")), "895547922");
  EXPECT_EQ(first_line(run_in("static_twin", R"php(
    $first = strtok('a b', ' ') . preg_replace('/x/', 'y', 'x') . json_encode(1);
    mt_srand(1);
    return $first . mt_rand() . strtok(' ');
  )php")),
            "ay1895547922b");
}

}  // namespace
}  // namespace minphp::test
