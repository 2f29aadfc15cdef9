// Prints the source file that tells the CLI which names are in which optional module.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "vm/model/tables.h"

namespace minphp {

#define MINPHP_MODULE(topic) extern const Module topic##_module;
#include "stdlib/optional_modules.def"

namespace {

[[maybe_unused]] std::string describe(const std::string& name, const Module& module) {
  std::vector<std::uint32_t> hashes;
  const auto add = [&hashes](const auto&... tables) {
    (std::for_each(tables.begin(), tables.end(), [&](const auto& row) { hashes.push_back(row.hash); }), ...);
  };
  for (const Builtins* part : module.parts) {
    add(part->functions, part->classes, part->constants, part->settings, part->class_aliases, part->function_aliases);
  }
  std::sort(hashes.begin(), hashes.end());
  std::string text = concat("constexpr std::array<std::uint32_t, ", hashes.size(), "> ", name, "_hashes{");
  for (const std::uint32_t hash : hashes) text += concat(hash, "U,");
  return text + concat("};\nconstexpr minphp::api::Module ", name, "{{.name = \"", name, "\", .extension = \"",
                       module.extension, "\", .hashes = ", name, "_hashes, .load = load_module}};\n");
}

std::string index_source() {
  std::string text =
      "#include <array>\n#include \"cli/module_loader.h\"\n#include \"embed/modules.h\"\nnamespace cli {\n";
  std::string list;
#define MINPHP_MODULE(topic) text += describe(#topic, topic##_module), list += "&" #topic ",";
#include "stdlib/optional_modules.def"  // NOLINT(readability-duplicate-include)
  return text + "std::vector<const minphp::api::Module*> loadable_modules() { return {" + list + "}; }\n}\n";
}

}  // namespace
}  // namespace minphp

int main() { return std::fputs(minphp::index_source().c_str(), stdout) < 0 || std::fflush(stdout) != 0 ? 1 : 0; }
