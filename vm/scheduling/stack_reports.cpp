#include "vm/scheduling/stack_reports.h"

#include "vm/engine/host.h"
#include "vm/semantics/exceptions.h"
#include "vm/system/error_log.h"

namespace minphp {
namespace {

std::string rule(char mark) { return ' ' + std::string(65, mark) + '\n'; }

std::string section_for(const Strand& strand, std::string_view note = {}) {
  const std::string title = strand.is_main() ? "Main" : concat("Coroutine-", strand.id);
  std::string text =
      concat("\n  [", title, "]", note, "\n", rule('-'), stack_from(strand.loop().vm(), strand.top_frame()));
  if (strand.origin.line != 0) text += concat("started at ", strand.origin.file, ":", strand.origin.line, "\n");
  return text;
}

std::string_view note_on(const Strand& strand) {
  if (strand.state() == Strand::State::Running) return " running";
  return strand.state() == Strand::State::Waiting ? " waiting" : " ready";
}

}  // namespace

std::string name_of(const Strand& strand) {
  if (strand.is_main()) return "the main script";
  if (strand.origin.line == 0) return concat("coroutine ", strand.id);
  return concat("coroutine ", strand.id, " (started at ", strand.origin.file, ":", strand.origin.line, ")");
}

SourcePosition position_of(const Strand& strand) {
  for (const Frame* frame = strand.top_frame(); frame != nullptr; frame = frame->caller) {
    if (frame->is_user_code()) return {frame->function->code->file->path, frame->line()};
  }
  return strand.origin;
}

std::string stack_from(Vm& vm, const Frame* frame) {
  if (frame == nullptr) return {};
  std::string text;
  // A trace lists calls, so it would leave out where the innermost function is.
  if (frame->is_user_code()) text = concat("at ", frame->function->code->file->path, ":", frame->line(), "\n");
  const Array trace = backtrace(vm, frame, {.with_arguments = vm.settings.trace_has_arguments});
  return text += format_trace(vm, trace, false).view();
}

std::string describe_deadlock(std::span<const Strand* const> asleep) {
  std::string text = concat("\n", rule('='), "  [FATAL ERROR]: all coroutines (count: ", asleep.size(),
                            ") are asleep - deadlock!\n", rule('='));
  for (const Strand* strand : asleep) text += section_for(*strand);
  return text += '\n' + rule('=');
}

std::string describe_strands(Loop& loop) {
  std::string text =
      concat("\n", rule('='), "  Stacks of all coroutines (count: ", loop.strands.size(), ")\n", rule('='));
  text += section_for(loop.main_strand(), note_on(loop.main_strand()));
  for (const std::int64_t id : loop.strands.ids()) {
    const Strand& strand = *loop.strands.find(id);
    text += section_for(strand, note_on(strand));
  }
  return text += '\n' + rule('=');
}

void show_report(Vm& vm, int level, std::string text, SourcePosition position) {
  const Diagnostic report{level, std::move(text), std::string(position.file), position.line};
  const bool logs = setting_is_on(*vm.settings.get("log_errors"));
  if (logs) log_line(vm, report.message);
  if (vm.host.take_diagnostic(report)) return;
  if (vm.settings.display_errors) {
    vm.output.write_unfiltered(report.message);
  } else if (!logs) {
    vm.host.write_log(report.message);
  }
}

}  // namespace minphp
