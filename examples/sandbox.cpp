// Runs scripts that nobody has vetted. The host goes on, whatever they do.
#include <minphp/minphp.h>

#include <iostream>

void run_untrusted(const std::string& code) {
  using namespace std::chrono_literals;
  minphp::Engine engine({
      .memory_limit = 4 << 20,
      .time_limit = 500ms,
      .grants = {.read = {"examples"}},
      .on_output = [](std::string_view bytes) { std::cout << "output: " << bytes << '\n'; },
      .on_diagnostic = [](const minphp::Diagnostic& warning) { std::cout << "warning: " << warning.message << '\n'; },
  });
  const minphp::Result<void> result = engine.eval<void>(code);
  if (result) return;
  using Kind = minphp::Error::Kind;
  const Kind kind = result.error().kind;
  std::cout << (kind == Kind::TimeLimit     ? "too slow"
                : kind == Kind::MemoryLimit ? "too big"
                                            : result.error().message)
            << '\n';
}

int main() {
  run_untrusted("echo trim(file_get_contents('examples/hello.out'));");
  run_untrusted("file_get_contents('examples/../CMakeLists.txt');");
  run_untrusted("while (true);");
  run_untrusted("for ($text = 'x';;) $text .= $text;");
  run_untrusted("throw new LogicException('I give up');");
}
