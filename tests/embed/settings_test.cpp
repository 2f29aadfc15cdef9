// No setting of a host's is accepted and then ignored.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

namespace fs = std::filesystem;

class HostSettings : public EngineTest {
 protected:
  HostSettings() {
    std::string pattern = fs::temp_directory_path() / "minphp-settings-XXXXXX";
    folder = fs::canonical(mkdtemp(pattern.data()));
  }
  ~HostSettings() override { fs::remove_all(folder); }

  std::string refusal_of(const Setting& setting) {
    try {
      const Engine made(capturing({.settings = {setting}}));
    } catch (const Exception& exception) {
      return exception.error().message;
    }
    return "accepted";
  }

  std::string folder;
};

TEST_F(HostSettings, AnUnknownNameOrABadValueIsAnErrorThatNamesIt) {
  EXPECT_EQ(refusal_of({"precission", "3"}), "Unknown setting precission");
  for (const Setting& bad : std::vector<Setting>{{"precision", "many"},
                                                 {"memory_limit", "12X"},
                                                 {"max_execution_time", "soon"},
                                                 {"error_reporting", "all"},
                                                 {"log_errors", "maybe"},
                                                 {"zend.multibyte", "On"},
                                                 {"date.timezone", "Europe/Atlantis"},
                                                 {"disable_functions", "exit"},
                                                 {"open_basedir", ":"},
                                                 {"error_log", "not-granted.log"},
                                                 {"minphp.jit_perf_map", "1"}}) {
    EXPECT_TRUE(refusal_of(bad).starts_with("Invalid value \"" + bad.value + "\" for the setting " + bad.name))
        << bad.name;
  }
  EXPECT_EQ(output, "");
}

TEST_F(HostSettings, SwitchesAndQuantitiesAreReadAsInPhpIni) {
  engine = Engine(capturing({.settings = {{"zend.assertions", "On"}, {"memory_limit", "1G"}, {"log_errors", "off"}}}));
  EXPECT_EQ(run("echo ini_get('memory_limit'); assert(false);"), "1GAssertionError: assert(false)");
}

TEST_F(HostSettings, ALenientOneIsPassedOver) {
  engine = Engine(capturing({.on_log = [this](std::string_view text) { output += text; },
                             .settings = {{"precission", "3", true}, {"precision", "-7", true}}}));
  EXPECT_EQ(run("var_export([ini_get('precission'), ini_get('precision')] === [false, '14']);"),
            "Invalid value \"-7\" for the setting precision\ntrue");
}

TEST_F(HostSettings, ASharedScriptObeysEachEnginesSettings) {
  const Script script = *Script::compile({"return call_user_func('abs', -2);", "shared", Source::Kind::Code});
  Engine confined({.settings = {{"disable_functions", "call_user_func"}}});
  EXPECT_EQ(confined.run<int>(script).error().message, "Call to undefined function call_user_func()");
  EXPECT_EQ(*engine.run<int>(script), 2);
}

TEST_F(HostSettings, TheHostsLogNeedsNoGrantAndAScriptsDoes) {
  engine = Engine(capturing({.settings = {{"log_errors", "1"}, {"error_log", folder + "/log"}}}));
  EXPECT_EQ(run("echo $absent; var_export(ini_set('error_log', ini_get('error_log') . '2'));"),
            "[Undefined variable $absent]false");
  std::stringstream log;
  log << std::ifstream(folder + "/log").rdbuf();
  EXPECT_TRUE(log.str().ends_with("] PHP Warning:  Undefined variable $absent in eval on line 1\n")) << log.str();
}

TEST_F(HostSettings, OpenBasedirNarrowsTheGrantsAndNeverWidensThem) {
  for (const char* name : {"/a", "/b", "/c"}) fs::create_directory(folder + name);
  engine = Engine(capturing({.grants = {.read = {folder + "/a", folder + "/b"}},
                             .settings = {{"open_basedir", folder + "/b:" + folder + "/c"}},
                             .working_folder = folder}));
  EXPECT_EQ(run("echo json_encode([@is_dir('a'), is_dir('b'), is_dir('c')]);"), "[false,true,false]");
  engine = Engine(capturing());
  EXPECT_EQ(run("var_export(ini_set('open_basedir', '/'));"), "false");
}

TEST_F(HostSettings, EachCallSeesTheFilesAsTheyAreNow) {
  engine = Engine(capturing({.grants = {.read = {folder}}, .working_folder = folder}));
  std::ofstream(folder + "/f") << "1";
  EXPECT_EQ(run("echo filesize('f');"), "1");
  std::ofstream(folder + "/f") << "123";
  EXPECT_EQ(run("echo filesize('f');"), "3");
}

TEST_F(HostSettings, AScriptsFileDoesNotTakeAStandardDescriptorThatTheHostHasClosed) {
  Engine printing({.grants = {.write = {folder}}, .working_folder = folder});
  const int saved = dup(STDERR_FILENO);
  close(STDERR_FILENO);
  const Result<void> ran = printing.eval<void>("$f = fopen('f', 'w'); fwrite($f, 'data'); error_log('noise');");
  dup2(saved, STDERR_FILENO);
  close(saved);
  EXPECT_TRUE(ran);
  EXPECT_EQ(fs::file_size(folder + "/f"), 4U);
}

}  // namespace
}  // namespace embed_test
