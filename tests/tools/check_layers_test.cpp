#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "tests/support/process.h"

namespace minphp::test {
namespace {

// What tools/check-layers says of a tree of these files. It is empty if the tree passes.
std::string complaint_about(const std::map<std::string, std::string>& files) {
  const auto root = std::filesystem::temp_directory_path() / ("minphp_layers_" + std::to_string(getpid()));
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << "\n";
  }
  const ProcessResult result = run_process({"tools/check-layers", "--root", root.string()});
  std::filesystem::remove_all(root);
  EXPECT_EQ(result.status, result.output.empty() ? 0 : 1);
  return result.output;
}

std::string including(const std::string& path) { return "#include \"" + path + "\""; }

TEST(Layers, AFolderMayIncludeFromBelow) {
  EXPECT_EQ(complaint_about({{"vm/model/a.h", ""}, {"vm/gc/b.h", including("vm/model/a.h")}}), "");
}

TEST(Layers, AFolderMayNotIncludeFromAbove) {
  EXPECT_EQ(complaint_about({{"vm/model/a.h", including("vm/gc/b.h")}, {"vm/gc/b.h", ""}}),
            "vm/model/a.h includes vm/gc/b.h, which is in a higher layer\n");
}

TEST(Layers, ASubfolderMayNotBeInACycleWithItsParent) {
  const std::string complaint = complaint_about(
      {{"vm/jit/a.h", including("vm/jit/x64/b.h")}, {"vm/jit/c.h", ""}, {"vm/jit/x64/b.h", including("../c.h")}});
  EXPECT_TRUE(complaint.starts_with("These folders are in a cycle:")) << complaint;
  EXPECT_NE(complaint.find("vm/jit/x64/b.h includes vm/jit/c.h"), std::string::npos) << complaint;
}

TEST(Layers, ANewFolderNeedsAPlace) {
  EXPECT_EQ(complaint_about({{"vm/misc/a.h", ""}}),
            "vm/misc/a.h is in no layer: add its folder to LAYERS in tools/check-layers\n");
}

TEST(Layers, AModuleSeesOnlyTheSdk) {
  EXPECT_EQ(complaint_about({{"vm/engine/vm.h", ""},
                             {"vm/sdk/builtin.h", including("vm/engine/vm.h")},
                             {"stdlib/php/a/topic.cmake", "minphp_uses()"},
                             {"stdlib/php/a/good.cpp", including("vm/sdk/builtin.h")},
                             {"stdlib/php/a/bad.cpp", including("vm/engine/vm.h")}}),
            "stdlib/php/a/bad.cpp includes vm/engine/vm.h, but a module sees the engine only through vm/sdk\n");
}

TEST(Layers, ATopicSeesOnlyTheTopicsThatItNames) {
  std::map<std::string, std::string> files{{"stdlib/servers/a/topic.cmake", "minphp_uses()"},
                                           {"stdlib/servers/a/a.h", ""},
                                           {"stdlib/php/b/topic.cmake", "minphp_uses()"},
                                           {"stdlib/php/b/b.h", including("stdlib/servers/a/a.h")}};
  EXPECT_EQ(complaint_about(files),
            "stdlib/php/b/b.h includes stdlib/servers/a/a.h, whose topic its topic.cmake does not name in "
            "minphp_uses()\n");
  files["stdlib/php/b/topic.cmake"] = "minphp_uses(a)";
  EXPECT_EQ(complaint_about(files), "");
}

TEST(Layers, AFolderOfTestsMirrorsASourceFolderOrFile) {
  EXPECT_EQ(complaint_about({{"vm/gc/collector.h", ""},
                             {"tests/vm/gc/a.phpt", ""},
                             {"tests/vm/gc/collector/b.phpt", ""},
                             {"tests/vm/cycles/c.phpt", ""}}),
            "tests/vm/cycles mirrors no source folder or file\n");
}

}  // namespace
}  // namespace minphp::test
