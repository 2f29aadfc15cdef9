// Reads lines from the process's standard input, with libedit's editing and history if that is a terminal. It waits for
// each key on the event loop, so other coroutines run meanwhile.
#pragma once

#include <histedit.h>

#include <clocale>
#include <optional>
#include <string>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::readline {

class LineEditor final : public ScratchState {
 public:
  explicit LineEditor(Vm& vm);
  ~LineEditor() override;

  // Without its line break. Nothing at the end of the input, and if the wait is cut short.
  std::optional<std::string> read_line(std::string_view prompt);

  void remember(const String& line);
  void forget_all();
  // Oldest first.
  std::vector<std::string> remembered();
  bool load_history(const std::string& path);
  bool save_history(const std::string& path);

 private:
  locale_t utf8();
  static LineEditor& of(EditLine* terminal);
  static int read_key(EditLine* terminal, wchar_t* key);
  std::optional<char> read_byte();
  std::optional<std::string> edit_line();
  std::optional<std::string> read_plain_line();

  Vm& vm_;
  History* history_ = history_init();
  HistEvent event_{};
  // libedit takes its encoding from the locale, and the process's own is not ours to change.
  locale_t utf8_ = nullptr;
  locale_t outer_locale_ = nullptr;
  EditLine* terminal_ = nullptr;
  std::string prompt_;
  bool is_reading_ = false;
  bool input_is_terminal_ = false;
};

}  // namespace minphp::readline
