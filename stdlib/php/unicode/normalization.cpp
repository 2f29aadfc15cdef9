#include "stdlib/php/unicode/normalization.h"

#include <utf8proc.h>

#include <algorithm>
#include <memory>

#include "base/utf8.h"
#include "stdlib/support/room.h"

namespace minphp::unicode {
namespace {

using CodePoint = utf8proc_int32_t;

constexpr std::size_t longest_decomposition = 18;
constexpr std::size_t form_count = static_cast<std::size_t>(Form::Caseless) + 1;

utf8proc_option_t options_of(Form form) {
  constexpr int composed = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
  constexpr std::array<int, form_count> options{UTF8PROC_DECOMPOSE,
                                                UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT,
                                                composed,
                                                composed | UTF8PROC_COMPAT,
                                                composed | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE,
                                                UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD};
  return static_cast<utf8proc_option_t>(options[static_cast<std::size_t>(form)]);
}

bool composes(Form form) { return (options_of(form) & UTF8PROC_COMPOSE) != 0; }
bool folds(Form form) { return form >= Form::CompatiblyFolded; }
int combining_class(CodePoint character) { return utf8proc_get_property(character)->combining_class; }

// Marks, and the vowels and final consonants of Hangul.
bool may_join_previous(CodePoint character) {
  const utf8proc_category_t category = utf8proc_category(character);
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ||
         (character >= 0x1161 && character <= 0x11c2);
}

// What utf8proc has said of the characters that a form has met, since it takes many steps to say it.
class FormTable {
 public:
  struct Entry {
    bool is_known = false;
    bool is_settled = false;
    std::uint8_t size = 0;  // of its decomposition, of which only a short one is here
    std::array<CodePoint, 3> parts{};
  };

  explicit FormTable(Form form) : form_(form) {}

  [[gnu::always_inline]] const Entry& find(char32_t character) {
    if (character > 0xffff) return describe(character, uncached_);
    std::unique_ptr<Page>& page = pages_[character >> 8];
    if (page == nullptr) page = std::make_unique<Page>();
    Entry& entry = (*page)[character & 0xff];
    return entry.is_known ? entry : describe(character, entry);
  }

  std::size_t decompose(char32_t character, CodePoint* out) const {
    return utf8proc_decompose_char(static_cast<CodePoint>(character), out, longest_decomposition, options_of(form_),
                                   nullptr);
  }

 private:
  using Page = std::array<Entry, 256>;

  [[gnu::noinline]] const Entry& describe(char32_t character, Entry& entry) const {
    std::array<CodePoint, longest_decomposition> parts{};
    auto size = static_cast<utf8proc_ssize_t>(decompose(character, parts.data()));
    entry = {.is_known = true, .size = static_cast<std::uint8_t>(size), .parts = {parts[0], parts[1], parts[2]}};
    if (size == 0 || combining_class(parts[0]) != 0 || (composes(form_) && may_join_previous(parts[0]))) return entry;
    if (composes(form_)) size = utf8proc_normalize_utf32(parts.data(), size, options_of(form_));
    entry.is_settled = size == 1 && std::cmp_equal(parts[0], std::uint32_t{character});
    return entry;
  }

  Form form_;
  std::array<std::unique_ptr<Page>, 256> pages_;
  Entry uncached_;
};

struct FormTables final : LastingState {
  FormTable& of(Form form) {
    std::unique_ptr<FormTable>& table = tables[static_cast<std::size_t>(form)];
    if (table == nullptr) table = std::make_unique<FormTable>(form);
    return *table;
  }

  std::array<std::unique_ptr<FormTable>, form_count> tables;
};

// The bytes before the first character that is not settled.
std::size_t settled_prefix(FormTable& table, std::string_view text, Form form) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t passed = text.size() - rest.size();
    const char32_t character = utf8::take(rest);
    if (character < 0x80 ? folds(form) && is_upper(static_cast<char>(character)) : !table.find(character).is_settled) {
      return passed;
    }
  }
  return text.size();
}

// Takes a character and the unsettled ones after it, decomposed.
void take_run(FormTable& table, std::string_view& text, HeapVector<CodePoint>& run) {
  run.clear();
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    const char32_t character = utf8::take(rest);
    const FormTable::Entry& entry = table.find(character);
    if (entry.is_settled && !run.empty()) return;
    std::array<CodePoint, longest_decomposition> long_one;
    const CodePoint* const parts = entry.size <= entry.parts.size() ? entry.parts.data() : long_one.data();
    if (parts == long_one.data()) table.decompose(character, long_one.data());
    for (std::size_t index = 0; index < entry.size; ++index) {
      if (!admit_growth(run)) return;
      run.push_back(parts[index]);
    }
  }
}

// utf8proc's own sort takes quadratic time.
void order_marks(std::span<CodePoint> run) {
  const auto is_starter = [](CodePoint character) { return character < 0x300 || combining_class(character) == 0; };
  for (auto at = run.begin(); run.end() - at > 1;) {
    const auto end = std::find_if(at, run.end(), is_starter);
    if (end - at > 1) std::ranges::stable_sort(at, end, {}, combining_class);
    at = end == run.end() ? end : end + 1;
  }
}

}  // namespace

bool is_settled(Vm& vm, std::string_view text, Form form) {
  if (!folds(form)) text.remove_prefix(utf8::ascii_prefix(text));
  return text.empty() || settled_prefix(vm.state<FormTables>().of(form), text, form) == text.size();
}

void normalize(Vm& vm, std::string_view text, Form form, StringBuilder& out) {
  FormTable& table = vm.state<FormTables>().of(form);
  HeapVector<CodePoint> run(vm.heap);
  while (!text.empty() && vm.tick() && !vm.failed()) {
    std::size_t kept = settled_prefix(table, text, form);
    if (composes(form) && kept > 0 && kept < text.size()) {
      while (--kept > 0 && utf8::is_continuation(text[kept])) {
      }
    }
    out << text.substr(0, kept);
    text.remove_prefix(kept);
    take_run(table, text, run);
    order_marks(run);
    if (composes(form) && run.size() > 1)
      run.resize(utf8proc_normalize_utf32(run.data(), std::ssize(run), options_of(form)));
    for (const CodePoint character : run) {
      if (char* const room = out.reserve(4)) out.advance(utf8::write(character, room) - room);
    }
  }
}

}  // namespace minphp::unicode
