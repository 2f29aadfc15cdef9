// The modules that the program loads: its own on first use, and others by -d extension.
#include <gtest/gtest.h>

#include <filesystem>

#include "tests/support/process.h"

namespace minphp::test {
namespace {

std::string beside_program(const std::string& file) { return std::filesystem::path(cli_path()).replace_filename(file); }

// The output, and then the status in brackets unless it is 0.
std::string run(const std::string& code, const std::string& setting = "precision=14") {
  const ProcessResult result = run_process({cli_path(), "-d", setting, "-r", code});
  return result.output + (result.status == 0 ? "" : "[" + std::to_string(result.status) + "]");
}

constexpr const char* print_loaded = R"php(
  preg_match_all('~libminphp_(\w+)~', file_get_contents('/proc/self/maps'), $found);
  echo '(', implode(' ', array_unique($found[1])), ')';
)php";

TEST(FirstUse, CompilingACallLoadsNothing) {
  EXPECT_EQ(run(std::string("function unused() { return token_name(1) . exec('a', $lines); }") + print_loaded), "()");
}

TEST(FirstUse, AFunctionAClassOrAConstantLoadsOnlyItsModule) {
  EXPECT_EQ(run(std::string("exec('echo a', $lines); echo $lines[0];") + print_loaded), "a(process)");
  EXPECT_EQ(run(std::string("echo new ReflectionClass('stdclass')->name;") + print_loaded), "stdClass(reflection)");
  EXPECT_EQ(run(std::string("echo PASSWORD_BCRYPT;") + print_loaded), "2y(password)");
}

TEST(FirstUse, ANameIsTakenBeforeItsModuleIsLoaded) {
  EXPECT_NE(run("function filter_var() {}").find("Cannot redeclare function filter_var()"), std::string::npos);
}

TEST(FirstUse, ADisabledFunctionStaysAbsent) {
  EXPECT_EQ(run("echo json_encode([function_exists('exec'), function_exists('system')]);", "disable_functions=exec"),
            "[false,true]");
}

TEST(FirstUse, NeitherAnotherFolderNorTheLackOfDescriptorsStopsALoad) {
  const std::string code = R"php(
    // UndefinedBehaviorSanitizer needs a pipe when it first meets a C++ class, so it meets them now.
    $holder = (object) ['files' => [fopen('/dev/null', 'r'), @fopen('none', 'r')]];
    gc_collect_cycles();
    $holder = filter_var(1);
    while ($files[] = @fopen('/dev/null', 'r'));
    chdir('/usr');
    ini_set('open_basedir', '/usr/share');
    echo token_name(T_ECHO);
    $files = null;
  )php";
  EXPECT_EQ(run_process({"/bin/sh", "-c", R"(ulimit -n 64; exec "$0" -r "$1")", cli_path(), code}).output, "T_ECHO");
}

TEST(Extension, LoadsAModuleByItsPath) {
  EXPECT_EQ(run("$tally = new Tally(); $tally->add(1.5); echo greet(), $tally->total(), extension_loaded('greeting');",
                "extension=" + beside_program("greeting.so")),
            "Hello, world!1.51");
}

TEST(Extension, ThatWillNotLoadEndsTheProgram) {
  const std::string output = run("echo 'ran';", "extension=./absent.so");
  EXPECT_TRUE(output.starts_with("Cannot load the module ./absent.so: ") && output.ends_with("\n[1]")) << output;
}

TEST(Extension, ByNameIsPassedOverAndReportedIfItIsAbsent) {
  EXPECT_EQ(run("echo 'ran';", "extension=mbstring.so"), "ran");
  EXPECT_EQ(run("echo 'ran';", "extension=absent"),
            "minphp has no extension \"absent\". To load a module, give its path, with a slash.\nran");
}

TEST(Extension, CannotBeLoadedByAScript) {
  EXPECT_EQ(run("echo json_encode([ini_set('extension', '" + beside_program("greeting.so") +
                "'), function_exists('greet'), function_exists('dl')]);"),
            "[false,false,false]");
}

}  // namespace
}  // namespace minphp::test
