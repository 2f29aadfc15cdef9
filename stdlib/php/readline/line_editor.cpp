#include "stdlib/php/readline/line_editor.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cwchar>

#include "stdlib/io/owned_descriptor.h"
#include "vm/sdk/scheduling.h"

namespace minphp::readline {
namespace {

constexpr int most_remembered = 1000;
constexpr std::size_t longest_remembered = 16 << 10;

class LocaleInUse {
 public:
  explicit LocaleInUse(locale_t locale) : earlier(uselocale(locale)) {}
  LocaleInUse(const LocaleInUse&) = delete;
  LocaleInUse& operator=(const LocaleInUse&) = delete;
  ~LocaleInUse() { uselocale(earlier); }

  locale_t earlier;
};

// Ctrl-C empties a terminal's input, so a byte that has just been reported ready may be gone, and a plain read would
// then block the whole engine. Other programs share the descriptor's mode, so it is changed for this one read only.
ssize_t read_without_waiting(char& byte) {
  const int flags = fcntl(STDIN_FILENO, F_GETFL);
  fcntl(STDIN_FILENO, F_SETFL, flags | O_NONBLOCK);
  const ssize_t count = read(STDIN_FILENO, &byte, 1);
  const int error = errno;
  fcntl(STDIN_FILENO, F_SETFL, flags);
  errno = error;
  return count;
}

}  // namespace

LineEditor::LineEditor(Vm& vm) : vm_(vm) {
  history(history_, &event_, H_SETSIZE, most_remembered);
  history(history_, &event_, H_SETUNIQUE, 1);
}

LineEditor::~LineEditor() {
  if (terminal_ != nullptr) el_end(terminal_);
  history_end(history_);
  if (utf8_ != nullptr) freelocale(utf8_);
}

// Making it reads the system's files, which a script without grants must not set off.
locale_t LineEditor::utf8() {
  if (utf8_ == nullptr) utf8_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return utf8_;
}

LineEditor& LineEditor::of(EditLine* terminal) {
  void* editor = nullptr;
  el_get(terminal, EL_CLIENTDATA, &editor);
  return *static_cast<LineEditor*>(editor);
}

// One at a time, so that what follows the line is left for STDIN.
std::optional<char> LineEditor::read_byte() {
  while (vm_.tick() && !vm_.failed()) {
    char byte = 0;
    const ssize_t count = input_is_terminal_               ? read_without_waiting(byte)
                          : is_ready(STDIN_FILENO, POLLIN) ? read(STDIN_FILENO, &byte, 1)
                                                           : -1;
    if (count > 0) return byte;
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) break;
    if (wait_for(vm_, STDIN_FILENO, Readiness::Readable) != Wake::Ready) break;
  }
  return std::nullopt;
}

int LineEditor::read_key(EditLine* terminal, wchar_t* key) {
  LineEditor& editor = of(terminal);
  std::fflush(stdout);
  for (std::mbstate_t state{};;) {
    uselocale(editor.outer_locale_);
    const std::optional<char> byte = editor.read_byte();
    uselocale(editor.utf8_);
    if (!byte) return -1;
    const auto decode = [&] {
      const auto outcome = static_cast<ssize_t>(std::mbrtowc(key, &*byte, 1, &state));
      if (outcome == -1) state = {};
      return outcome;
    };
    // What is not UTF-8 is dropped, but the byte that cuts a character short may be a good key itself.
    ssize_t outcome = decode();
    if (outcome == -1) outcome = decode();
    if (outcome >= 0) return 1;
  }
}

std::optional<std::string> LineEditor::edit_line() {
  const LocaleInUse locale(utf8());
  outer_locale_ = locale.earlier;
  if (terminal_ == nullptr) {
    terminal_ = el_init("minphp", stdin, stdout, stderr);
    if (terminal_ == nullptr) return std::nullopt;
    el_set(terminal_, EL_CLIENTDATA, this);
    el_set(terminal_, EL_EDITOR, "emacs");
    el_set(terminal_, EL_HIST, history, history_);
    el_set(terminal_, EL_GETCFN, read_key);
    el_set(terminal_, EL_PROMPT, +[](EditLine* terminal) { return of(terminal).prompt_.data(); });
    el_set(terminal_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    if (vm_.system.grants().all_files) el_source(terminal_, nullptr);
  }
  el_resize(terminal_);
  // libedit would show the prompt first, and keys typed in that instant would meet the terminal's own editing.
  el_set(terminal_, EL_PREP_TERM, 1);
  int size = 0;
  const char* line = el_gets(terminal_, &size);
  std::fflush(stdout);
  if (line == nullptr || size <= 0 || vm_.failed()) return std::nullopt;
  const std::string_view text = line;
  return std::string(text.substr(0, text.size() - (text.ends_with('\n') ? 1 : 0)));
}

std::optional<std::string> LineEditor::read_plain_line() {
  vm_.output.write_unfiltered(prompt_);
  std::string line;
  for (std::optional<char> byte; (byte = read_byte()) != '\n'; line += *byte) {
    if (!byte || !vm_.heap.admit(line.size())) return line.empty() || vm_.failed() ? std::nullopt : std::optional(line);
  }
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::optional<std::string> LineEditor::read_line(std::string_view prompt) {
  if (std::exchange(is_reading_, true)) {
    vm_.throw_error("readline() is waiting in another coroutine");
    return std::nullopt;
  }
  prompt_ = prompt;
  vm_.output.flush();
  input_is_terminal_ = isatty(STDIN_FILENO) != 0;
  std::optional<std::string> line = input_is_terminal_ && isatty(STDOUT_FILENO) != 0 ? edit_line() : read_plain_line();
  is_reading_ = false;
  return line;
}

void LineEditor::remember(const String& line) {
  if (line.size() <= longest_remembered) history(history_, &event_, H_ENTER, line.c_str());
}

void LineEditor::forget_all() { history(history_, &event_, H_CLEAR); }

std::vector<std::string> LineEditor::remembered() {
  std::vector<std::string> lines;
  for (int step = H_LAST; history(history_, &event_, step) == 0; step = H_PREV) lines.emplace_back(event_.str);
  return lines;
}

bool LineEditor::load_history(const std::string& path) {
  const LocaleInUse locale(utf8());
  return history(history_, &event_, H_LOAD, path.c_str()) >= 0;
}

bool LineEditor::save_history(const std::string& path) {
  const LocaleInUse locale(utf8());
  return history(history_, &event_, H_SAVE, path.c_str()) >= 0;
}

}  // namespace minphp::readline
