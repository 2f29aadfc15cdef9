// The index of built-in names, and the loading of modules through it.
#include "vm/engine/catalog.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "embed/modules.h"
#include "vm/engine/host.h"
#include "vm/engine/modules.h"
#include "vm/lifecycle/instance.h"

namespace minphp {
namespace {

struct LoggingHost final : Host {
  bool write_output(std::string_view /*bytes*/) override { return true; }
  void write_log(std::string_view bytes) override { log += bytes; }

  std::string log;
};

TEST(Catalog, LeadsToEveryRowOfEveryModule) {
  LoggingHost host;
  VmInstance vm(host, engine_catalog);
  std::size_t rows = 0;
  for (const Module* module : every_module(vm)) {
    for (const Builtins* part : module->parts) {
      for_each_table([&](auto table) {
        for (const auto& row : part->*table) {
          const auto found = locate_builtin(vm, table, name_in(row));
          EXPECT_TRUE(found.row == &row && found.module == module) << name_in(row);
          ++rows;
        }
      });
    }
  }
  EXPECT_EQ(rows, engine_catalog.names.size());
}

TEST(Catalog, MindsTheKindOfANameAndTheCaseOfAConstantOrSetting) {
  EXPECT_NE(engine_catalog.find(RowKind::Function, "StrLen"), nullptr);
  EXPECT_NE(engine_catalog.find(RowKind::Class, "arrayobject"), nullptr);
  EXPECT_EQ(engine_catalog.find(RowKind::Class, "strlen"), nullptr);
  EXPECT_EQ(engine_catalog.find(RowKind::Constant, "php_eol"), nullptr);
  EXPECT_EQ(engine_catalog.find(RowKind::Setting, "Precision"), nullptr);
  EXPECT_EQ(engine_catalog.find(RowKind::Function, ""), nullptr);
}

TEST(Catalog, TellsApartNamesWithOneHash) {
  // The hash folds case by setting a bit in every byte, which also makes one of these two.
  ASSERT_EQ(name_hash("array\x7fkeys"), name_hash("array_keys"));
  EXPECT_EQ(engine_catalog.find(RowKind::Function, "array\x7fkeys"), nullptr);
}

// The library's catalog, as if `process` and `tokenizer` had to be loaded, and the first needed the second.
class CatalogThatLoads : public testing::Test {
 protected:
  CatalogThatLoads() {
    loads.clear();
    is_missing = false;
    const auto tokenizer = std::ranges::find(modules, "tokenizer", &CatalogModule::name);
    const auto process = std::ranges::find(modules, "process", &CatalogModule::name);
    need = static_cast<std::uint8_t>(tokenizer - modules.begin());
    tokenizer->linked = process->linked = nullptr;
    process->needs = {&need, 1};
    catalog.modules = modules;
    catalog.load = load;
  }

  static const Module* load(std::string_view name, std::string& problem) {
    loads += concat(name, " ");
    problem = "it is missing";
    return is_missing ? nullptr : std::ranges::find(engine_catalog.modules, name, &CatalogModule::name)->linked;
  }

  static inline std::string loads;
  static inline bool is_missing;
  std::uint8_t need = 0;
  std::vector<CatalogModule> modules{engine_catalog.modules.begin(), engine_catalog.modules.end()};
  Catalog catalog = engine_catalog;
  LoggingHost host;
  VmInstance vm{host, catalog};
};

TEST_F(CatalogThatLoads, TellsTheCompilerOfReferencesWithoutLoading) {
  EXPECT_TRUE(vm.registry.find_standard_function("exec")->takes_references);
  EXPECT_FALSE(vm.registry.find_standard_function("shell_exec")->takes_references);
  EXPECT_EQ(vm.registry.find_function("no_such_function"), nullptr);
  EXPECT_EQ(modules_in_use(vm).size(), modules.size() - 2);
  EXPECT_EQ(loads, "");
}

TEST_F(CatalogThatLoads, LoadsAModuleOnceAndAfterThoseThatItNeeds) {
  EXPECT_NE(vm.registry.find_function("exec"), nullptr);
  EXPECT_NE(vm.registry.find_function("popen"), nullptr);
  EXPECT_EQ(loads, "tokenizer process ");
  EXPECT_EQ(modules_in_use(vm).size(), modules.size());
}

TEST_F(CatalogThatLoads, LogsOnceThatAModuleIsMissing) {
  is_missing = true;
  EXPECT_EQ(vm.registry.find_function("token_name"), nullptr);
  EXPECT_EQ(find_extension(vm, "tokenizer"), nullptr);
  EXPECT_EQ(host.log, "Cannot load minphp's module \"tokenizer\": it is missing\n");
}

}  // namespace
}  // namespace minphp
