// A key for how an English word sounds, by Lawrence Philips's Metaphone. "0" stands for "th", and "X" for "sh".
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

[[gnu::always_inline]] inline bool is_one_of(char letter, std::string_view letters) {
  std::uint32_t set = 0;
#pragma GCC unroll 8
  for (const char each : letters) set |= 1U << (each - 'A');
  return is_upper(letter) && ((set >> (letter - 'A')) & 1) != 0;
}
bool is_vowel(char letter) { return is_one_of(letter, "AEIOU"); }
bool softens(char letter) { return is_one_of(letter, "EIY"); }

// What the letters at one place come to.
struct Sound {
  std::string_view key;
  std::size_t letters = 1;
};

// A word, and a place in it.
class Speller {
 public:
  explicit Speller(std::string_view word) : word_(word) {}

  [[gnu::flatten]] String run(Heap& heap, std::size_t longest) {
    // No letter has a longer key than X's two.
    String key = String::uninitialized(heap, (2 * word_.size()) + 2);
    if (!key) return key;
    char* const start = key->data();
    char* end = start;
    while (place_ < word_.size() && !is_alpha(word_[place_])) ++place_;
    for (Sound sound = first_sound();; sound = next_sound()) {
      for (const char letter : sound.key) *end++ = letter;
      place_ += sound.letters;
      if (place_ >= word_.size() || std::cmp_greater_equal(end - start, longest))
        return {heap, std::string_view(start, end)};
    }
  }

 private:
  // In upper case, and NUL outside the word.
  [[nodiscard, gnu::always_inline]] char at(int distance) const {
    const std::size_t index = place_ + distance;
    return index < word_.size() ? to_upper(word_[index]) : '\0';
  }

  [[nodiscard, gnu::always_inline]] bool follows(std::string_view letters) const {
    return at(1) == letters[0] && at(2) == letters[1] && (letters.size() == 2 || at(3) == letters[2]);
  }

  [[nodiscard]] Sound itself() const { return {std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ").substr(at(0) - 'A', 1)}; }

  [[nodiscard]] Sound first_sound() const {
    if (at(0) == 'A' && at(1) == 'E') return {"E", 2};
    if (is_vowel(at(0))) return itself();
    if (is_one_of(at(0), "GKP") && at(1) == 'N') return {"N", 2};
    if (at(0) == 'W' && at(1) == 'R') return {"R", 2};
    if (at(0) == 'W' && (at(1) == 'H' || is_vowel(at(1)))) return {"W", 2};
    return at(0) == 'X' ? Sound{"S"} : Sound{"", 0};
  }

  [[nodiscard]] Sound sound_of_c() const {
    if (!softens(at(1))) return at(1) == 'H' ? Sound{"X", 2} : Sound{"K"};
    if (follows("IA")) return {"X", 2};
    return {at(-1) == 'S' ? "" : "S", 2};
  }

  [[nodiscard]] Sound sound_of_g() const {
    if (at(1) == 'H') return is_one_of(at(-3), "BDH") || at(-4) == 'H' ? Sound{} : Sound{"F", 2};
    if (at(1) == 'N') return {!is_alpha(at(2)) || follows("NED") ? "" : "K"};
    return {softens(at(1)) && at(-1) != 'G' ? "J" : "K"};
  }

  [[nodiscard]] Sound sound_of_t() const {
    if (follows("IO") || follows("IA")) return {"X"};
    if (at(1) == 'H') return {"0", 2};
    return {follows("CH") ? "" : "T"};
  }

  [[nodiscard]] Sound next_sound() const {
    if (at(0) == at(-1) && at(0) != 'C') return {};
    switch (at(0)) {
      case 'B':
        return {at(-1) == 'M' ? "" : "B"};
      case 'C':
        return sound_of_c();
      case 'D':
        return at(1) == 'G' && softens(at(2)) ? Sound{"J", 2} : Sound{"T"};
      case 'G':
        return sound_of_g();
      case 'H':
        return {is_vowel(at(1)) && !is_one_of(at(-1), "CGPST") ? "H" : ""};
      case 'K':
        return {at(-1) == 'C' ? "" : "K"};
      case 'P':
        return {at(1) == 'H' ? "F" : "P"};
      case 'Q':
        return {"K"};
      case 'S':
        if (at(1) == 'H') return {"X", 2};
        return {follows("IO") || follows("IA") ? "X" : "S"};
      case 'T':
        return sound_of_t();
      case 'V':
        return {"F"};
      case 'W':
      case 'Y':
        return is_vowel(at(1)) ? itself() : Sound{};
      case 'X':
        return {"KS"};
      case 'Z':
        return {"S"};
      default:
        return is_one_of(at(0), "FJLMNR") ? itself() : Sound{};
    }
  }

  std::string_view word_;
  std::size_t place_ = 0;
};

Result<String> metaphone(Call& call, std::string_view word, std::int64_t longest) {
  if (longest < 0) return call.value_error(2, "must be greater than or equal to 0");
  if (!tick_for_text(call.vm(), word.size())) return Failed{};
  return Speller(until_nul(word)).run(call.heap(), longest == 0 ? SIZE_MAX : longest);
}

constexpr auto functions =
    builtin_table(builtin<metaphone>("metaphone(string $string, int $max_phonemes = 0): string"));

}  // namespace

extern constexpr Builtins metaphone_builtins{.functions = functions};

}  // namespace minphp
