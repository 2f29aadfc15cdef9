#include "stdlib/support/code_table.h"

#include <cstring>
#include <utility>
#include <vector>

namespace minphp {
namespace {

struct CodeTables final : LastingState {
  std::vector<std::pair<std::string_view, std::unique_ptr<CodeTable>>> open;
};

}  // namespace

CodeTable* CodeTable::of(Vm& vm, const char* name) {
  auto& open = vm.state<CodeTables>().open;
  const std::string_view wanted = name;
  for (const auto& [known, table] : open) {
    if (known == wanted) return table.get();
  }
  auto table = std::make_unique<CodeTable>(name);
  if (table->reader_.is_open() && table->writer_.is_open())
    return open.emplace_back(wanted, std::move(table)).second.get();
  vm.throw_new("Error", "The C library has no converter for the encoding \"", wanted, "\"");
  return nullptr;
}

CodeTable::CodeTable(const char* name)
    : reader_(name, SystemConverter::characters), writer_(SystemConverter::characters, name) {}

std::array<char32_t, 2> CodeTable::ask_characters(std::uint32_t code) {
  std::array<char, 4> bytes{};
  std::array<char, 8> room{};
  const std::string_view read = reader_.convert_whole({bytes.data(), put_code(code, bytes.data())}, room);
  std::array<char32_t, 2> characters{absent, absent};
  if (!read.empty()) std::memcpy(characters.data(), read.data(), read.size());
  return characters;
}

std::uint32_t CodeTable::ask_character(std::uint32_t code) {
  const auto [first, second] = ask_characters(code);
  // Two characters are two codes, unless the second is a mark.
  return code > 0xff && second != absent && (first < 0x100 && second < 0x100) ? absent : first;
}

char32_t CodeTable::mark_of(std::uint32_t code) { return ask_characters(code)[1]; }

std::uint32_t CodeTable::ask_code(std::uint32_t character) {
  const char32_t one = character;
  return code_of_characters({&one, 1});
}

std::uint32_t CodeTable::code_of_characters(std::u32string_view characters) {
  std::array<char, 4> room{};
  const std::string_view written = writer_.convert_whole(
      {reinterpret_cast<const char*>(characters.data()), characters.size() * sizeof(char32_t)}, room);
  std::uint32_t code = 0;
  for (const char byte : written) code = (code << 8) | minphp::code_of(byte);
  return written.empty() ? absent : code;
}

}  // namespace minphp
