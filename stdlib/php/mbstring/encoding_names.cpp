#include "stdlib/php/mbstring/encoding_names.h"

#include <array>

#include "base/text.h"

namespace minphp::mbstring {
namespace {

// The texts are in the rows, so that loading the program has no addresses to mend.
struct Names {
  char name[17];
  char mime_name[17];
  char aliases[112];
  char table_name[15];
};

constexpr Names names[] = {
#define MINPHP_ENCODING(enumerator, scheme, ...) {__VA_ARGS__},
#include "stdlib/php/mbstring/encodings.def"
#undef MINPHP_ENCODING
};

const Names& names_of(Encoding encoding) { return names[static_cast<std::size_t>(encoding)]; }

// An open hash table of all names. Where two encodings have one, a proper name beats a MIME name, and that an alias.
class NameIndex {
 public:
  consteval NameIndex() {
    for (std::size_t row = 0; row < encoding_count; ++row) add(row, Field::Name, names[row].name);
    for (std::size_t row = 0; row < encoding_count; ++row) add(row, Field::MimeName, names[row].mime_name);
    for (std::size_t row = 0; row < encoding_count; ++row) add(row, Field::Aliases, names[row].aliases);
  }

  [[nodiscard]] constexpr std::optional<Encoding> find(std::string_view name) const {
    const Entry& entry = entries_[place_of(name)];
    return entry.size == 0 ? std::nullopt : std::optional(static_cast<Encoding>(entry.row));
  }

 private:
  enum class Field : std::uint8_t { Name, MimeName, Aliases };

  struct Entry {
    std::uint8_t row = 0;
    Field field = Field::Name;
    std::uint8_t start = 0;
    std::uint8_t size = 0;

    [[nodiscard]] constexpr std::string_view text() const {
      if (field == Field::Aliases) return {&names[row].aliases[start], size};
      return {field == Field::Name ? &names[row].name[0] : &names[row].mime_name[0], size};
    }
  };

  [[nodiscard]] constexpr std::size_t place_of(std::string_view name) const {
    std::size_t place = name_hash(name) % entries_.size();
    while (entries_[place].size != 0 && !equals_ignoring_case(entries_[place].text(), name)) {
      place = (place + 1) % entries_.size();
    }
    return place;
  }

  consteval void add(std::size_t row, Field field, std::string_view words) {
    for (std::size_t start = 0, end = 0; start < words.size(); start = ++end) {
      while (end < words.size() && words[end] != ' ') ++end;
      Entry& entry = entries_[place_of(words.substr(start, end - start))];
      if (entry.size != 0) continue;
      entry = {static_cast<std::uint8_t>(row), field, static_cast<std::uint8_t>(start),
               static_cast<std::uint8_t>(end - start)};
    }
  }

  std::array<Entry, 512> entries_{};
};

constexpr NameIndex name_index;

}  // namespace

std::string_view name_of(Encoding encoding) { return names_of(encoding).name; }
std::string_view mime_name_of(Encoding encoding) { return names_of(encoding).mime_name; }
std::string_view aliases_of(Encoding encoding) { return names_of(encoding).aliases; }
const char* table_name_of(Encoding encoding) { return names_of(encoding).table_name; }
std::optional<Encoding> find_encoding(std::string_view name) { return name_index.find(name); }

}  // namespace minphp::mbstring
