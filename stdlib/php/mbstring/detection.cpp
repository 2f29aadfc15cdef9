// Guessing an encoding
//
// A text is read in each candidate, and each character adds demerits: one if it is common in some language, and many
// if it is rare, or malformed. The candidate with the fewest wins, and an earlier one has a small advantage.
#include <algorithm>

#include "stdlib/php/mbstring/encoding.h"
#include "stdlib/support/code_table.h"

namespace minphp::mbstring {
namespace {

constexpr std::size_t demerits_of_malformed = 1000;
constexpr std::size_t demerits_of_improper = 500;

// The first and last of each run of common characters outside the East Asian syllables and ideographs.
constexpr std::u16string_view common_runs =
    u" ~¡¬®ÿāāĄćČďĒēĘěĞğĪīİıŁńŇňōōŐőŘśŞšŤťūūŮűŹž\u0300\u030a\u0370\u04ff\u0591\u05f4\u0600\u06ff\u0900\u097f"
    u"\u0e01\u0e5b\u1100\u11ff\u200b\u200b\u2010\u2027\u202f\u203e\u2080\u2089\u20ac\u20ac\u20b9\u20b9\u2122\u2122"
    u"\u2150\u216f\u2190\u21ff\u2212\u2212\u2500\u2500\u3000\u301f\u3041\u30ff\u3131\u318e\u3300\u33ff\ufe10\ufe19"
    u"\uff01\uff9f\uffe5\uffe5";

// Each national standard puts its everyday characters in one range of codes.
bool is_everyday(Vm& vm, char32_t character, Encoding standard, std::uint32_t first, std::uint32_t last) {
  CodeTable* const table = vm.failed() ? nullptr : CodeTable::of(vm, table_name_of(standard));
  return table != nullptr && table->code_of(character) >= first && table->code_of(character) <= last;
}

// What has been found out about the characters below U+10000.
class CommonCharacters final : public LastingState {
 public:
  bool has(Vm& vm, char32_t character) {
    Answer& answer = answers_[character];
    if (answer == Answer::Unknown) answer = is_common(vm, character) ? Answer::Common : Answer::Rare;
    return answer == Answer::Common;
  }

 private:
  enum class Answer : std::uint8_t { Unknown, Common, Rare };

  [[gnu::noinline]] static bool is_common(Vm& vm, char32_t character) {
    if (character >= 0xac00 && character <= 0xd7a3) return is_everyday(vm, character, Encoding::EucKr, 0xb0a1, 0xc8fe);
    if (character >= 0x4e00 && character <= 0x9fff) {
      return is_everyday(vm, character, Encoding::EucJp, 0xb0a1, 0xcffe) ||
             is_everyday(vm, character, Encoding::EucCn, 0xb0a1, 0xd7fe);
    }
    const auto bound = std::ranges::lower_bound(common_runs, character);
    return bound != common_runs.end() && (*bound == character || (bound - common_runs.begin()) % 2 == 1);
  }

  std::array<Answer, 0x10000> answers_{};
};

// Runs of punctuation are what shifted text looks like in ASCII.
constexpr auto demerits_of_ascii = [] {
  std::array<std::uint8_t, 0x80> demerits{};
  for (std::size_t code = 0; code < demerits.size(); ++code)
    demerits[code] = code > ' ' && code < '0' ? 6 : is_control(static_cast<char>(code)) ? 30 : 1;
  return demerits;
}();

[[gnu::always_inline]] inline std::size_t demerits_of(Vm& vm, CommonCharacters& common, char32_t character) {
  if (character < 0x80) return demerits_of_ascii[character];
  if (character > 0xffff) return character == malformed ? demerits_of_malformed : 40;
  return common.has(vm, character) ? 1 : 30;
}

struct Scorer final : Consumer {
  Scorer(Vm& engine, bool traditional)
      : vm(engine), common(engine.state<CommonCharacters>()), is_traditional(traditional) {}

  void put(Characters batch) override {
    std::size_t demerits = 0;
    for (const char32_t character : batch) {
      const bool is_usual = is_traditional && is_everyday(vm, character, Encoding::Big5, 0xa440, 0xc67e);
      demerits += is_usual ? 1 : demerits_of(vm, common, character);
    }
    sum += demerits;
    if (demerits >= demerits_of_malformed && std::ranges::count(batch, malformed) > 0) is_sound = false;
  }

  Vm& vm;
  CommonCharacters& common;
  bool is_traditional;
  std::size_t sum = 0;
  bool is_sound = true;
};

std::size_t demerits_of(Vm& vm, std::string_view text, Encoding encoding) {
  const std::string_view mark = encoding == Encoding::Utf8      ? "\xef\xbb\xbf"
                                : encoding == Encoding::Utf16Be ? "\xfe\xff"
                                : encoding == Encoding::Utf16Le ? "\xff\xfe"
                                                                : "";
  if (text.starts_with(mark)) text.remove_prefix(mark.size());
  const bool is_traditional = encoding == Encoding::Big5 || encoding == Encoding::Cp950 || encoding == Encoding::EucTw;
  Scorer scorer(vm, is_traditional);
  const bool is_proper = decode(vm, text, encoding, scorer);
  const bool has_rules =
      scheme_of(encoding) == Scheme::Utf7 || encoding == Encoding::Jis || encoding == Encoding::Iso2022Jp;
  return has_rules && !(is_proper && scorer.is_sound) ? scorer.sum + demerits_of_improper : scorer.sum;
}

}  // namespace

std::optional<Encoding> guess(Vm& vm, std::span<const String> texts, Encodings candidates, bool strict) {
  if (candidates.empty()) return std::nullopt;
  const auto all = [texts](auto test) { return std::ranges::all_of(texts, test); };
  if (std::ranges::all_of(candidates, extends_ascii) && all([](const String& text) { return is_ascii(text); })) {
    return candidates[0];
  }
  const auto is_possible = [&](Encoding encoding) {
    return !strict || all([&](const String& text) { return is_valid(vm, text, encoding); });
  };
  // The order of mb_list_encodings() is no preference.
  const bool is_ordered = candidates.size() + static_cast<std::size_t>(Encoding::Bytes) + 1 < encoding_count;
  std::vector<std::pair<Encoding, float>> remaining;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const double handicap = is_ordered ? 0.3 * static_cast<double>(index) / static_cast<double>(candidates.size()) : 0;
    if (is_possible(candidates[index])) remaining.emplace_back(candidates[index], static_cast<float>(1 + handicap));
  }
  if (remaining.size() == 1) return remaining[0].first;
  std::optional<Encoding> best;
  std::size_t fewest = SIZE_MAX;
  for (const auto& [encoding, factor] : remaining) {
    std::size_t demerits = 0;
    for (const String& text : texts) demerits += demerits_of(vm, text, encoding);
    demerits = static_cast<std::size_t>(static_cast<double>(demerits) * factor);
    if (demerits >= fewest) continue;
    fewest = demerits;
    best = encoding;
  }
  return best;
}

}  // namespace minphp::mbstring
