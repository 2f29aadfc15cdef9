#include "stdlib/php/core/reference.h"

#include <algorithm>
#include <vector>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace {

constexpr std::string_view introduction = R"(# Library

Every built-in function, class, constant and setting, by extension. A name that is not here is undefined, which is
harmless until a script uses it. Each behaves as [PHP's manual](https://www.php.net/manual/en/) says, apart from the
differences in [language.md](language.md). `minphp --rf NAME` describes a function. An embedded engine has the
names of an [optional module](modules.md#optional-modules) only if its host takes that in.

Signatures read as in PHP, with these additions:

| Mark | Meaning |
|---|---|
| `&?$name` | Takes a reference if the argument can give one, and else a value |
| `= UNKNOWN` | The argument may be left out, but has no default value |
| `tentative` | An override may depart from this return type, at the price of a deprecation |
| `deprecated`, `nodiscard` | As `#[Deprecated]` and `#[NoDiscard]`, with the message |
| `sensitive $name` | As `#[SensitiveParameter]` |

This page is generated from the tables in the source. To update it, run `./dev docs`.
)";
constexpr std::size_t page_width = 120;

using Parts = std::vector<const Builtins*>;

// A signature may be wrapped in the source.
std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char byte : text) {
    if (byte == '\n' || (byte == ' ' && line.ends_with(' '))) {
      if (!line.ends_with(' ')) line += ' ';
    } else {
      line += byte;
    }
  }
  return line;
}

// Only what has code is a method for certain: a property is "int $size", and a constant "const int SIZE = 1".
const Builtin* find_method(const BuiltinClass& entry, std::string_view name) {
  for (const Builtin& member : entry.members) {
    SignatureReader reader(member.signature);
    reader.modifiers();
    if (equals_ignoring_case(reader.word(), name) && reader.accept("(")) return &member;
  }
  return nullptr;
}

std::optional<std::string> describe_method(Vm& vm, std::string_view class_name, std::string_view name) {
  const Class* klass = vm.registry.find_class(class_name, ClassLookup::ShortNames);
  const Function* method = klass != nullptr ? klass->methods.find(name) : nullptr;
  if (method == nullptr) return std::nullopt;
  const BuiltinClass* entry = find_builtin(vm, &Builtins::classes, method->scope->name.view());
  const Builtin* member = entry != nullptr ? find_method(*entry, name) : nullptr;
  if (member == nullptr) return std::nullopt;
  std::string text = on_one_line(member->signature);
  const std::size_t name_start = text.find('(') - name.size();
  return text.insert(name_start, concat(entry->name, "::"));
}

template <typename Entry, typename Describe>
std::vector<std::string> sorted_entries(const Parts& parts, std::span<const Entry> Builtins::* table,
                                        Describe describe) {
  std::vector<std::string> entries;
  for (const Builtins* part : parts) {
    for (const Entry& entry : part->*table) entries.push_back(describe(entry));
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

void add_block(std::string& page, std::string_view title, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  page += concat("\n### ", title, "\n\n```\n");
  for (const std::string& line : lines) page += line + '\n';
  page += "```\n";
}

std::vector<std::string> filled_lines(const std::vector<std::string>& words) {
  std::vector<std::string> lines;
  for (const std::string& word : words) {
    if (lines.empty() || lines.back().size() + 1 + word.size() > page_width) {
      lines.push_back(word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  return lines;
}

std::vector<std::string> class_entries(const Parts& parts) {
  // Each starts with its name only to be sorted by it.
  std::vector<std::string> entries = sorted_entries(parts, &Builtins::classes, [](const BuiltinClass& entry) {
    std::string text = concat(entry.name, "\t", on_one_line(entry.header.substr(0, entry.header.find(';'))));
    for (const Builtin& member : entry.members) text += "\n  " + on_one_line(member.signature);
    return text;
  });
  for (std::string& entry : entries) entry.erase(0, entry.find('\t') + 1);
  return entries;
}

void add_extension(std::string& page, std::string_view name, const Parts& parts) {
  const auto describe_alias = [](const BuiltinAlias& alias) {
    return concat(alias.name, " = ", alias.target, alias.is_short_name ? " (unless the script declares it)" : "");
  };
  page += concat("\n## ", name, "\n");
  add_block(page, "Functions", sorted_entries(parts, &Builtins::functions, [](const Builtin& function) {
              return on_one_line(function.signature);
            }));
  add_block(page, "Other names of functions", sorted_entries(parts, &Builtins::function_aliases, describe_alias));
  add_block(page, "Classes", class_entries(parts));
  add_block(page, "Other names of classes", sorted_entries(parts, &Builtins::class_aliases, describe_alias));
  add_block(page, "Constants", filled_lines(sorted_entries(parts, &Builtins::constants, [](const BuiltinConstant& row) {
              return std::string(row.name);
            })));
  add_block(page, "Settings", sorted_entries(parts, &Builtins::settings, [](const BuiltinSetting& setting) {
              return concat(setting.name, " = \"", setting.default_value, "\"");
            }));
}

}  // namespace

std::optional<std::string> describe_function(Vm& vm, std::string_view name) {
  name = without_leading_backslash(name);
  if (const std::size_t colons = name.find("::"); colons != std::string_view::npos) {
    return describe_method(vm, name.substr(0, colons), name.substr(colons + 2));
  }
  const Builtin* function = find_builtin(vm, &Builtins::functions, name);
  if (function == nullptr) {
    const BuiltinAlias* alias = find_builtin(vm, &Builtins::function_aliases, name);
    if (alias != nullptr) function = find_builtin(vm, &Builtins::functions, alias->target);
  }
  if (function == nullptr) return std::nullopt;
  return on_one_line(function->signature);
}

std::string describe_library(Vm& vm) {
  std::vector<std::string_view> names = extension_names(vm);
  std::sort(names.begin(), names.end(),
            [](std::string_view left, std::string_view right) { return lowercase(left) < lowercase(right); });
  std::string page(introduction);
  for (const std::string_view name : names) {
    Parts parts;
    for (const Module* module : modules_of_extension(vm, name))
      parts.insert(parts.end(), module->parts.begin(), module->parts.end());
    add_extension(page, name, parts);
  }
  return page;
}

}  // namespace minphp
