#include "vm/scheduling/running_files.h"

#include <unordered_map>
#include <vector>

#include "vm/scheduling/loop.h"
#include "vm/semantics/first_use.h"

namespace minphp {
namespace {

struct RunningFiles final : ScratchState {
  struct Run {
    std::string path;
    std::unique_ptr<FirstUse> mark;
  };

  std::unordered_map<std::uint32_t, Run> runs;
  std::unordered_map<std::string, std::uint32_t> by_path;
  std::unordered_map<const Frame*, std::uint32_t> by_frame;
  std::vector<std::uint32_t> around{0};  // for every run so far; the number of the one around it is lower
  std::uint32_t main_within = 0;         // the main script has no Strand until there is a Loop
};

std::string mark_name(const std::string& path) { return "file " + path; }

std::uint32_t& within(Vm& vm, RunningFiles& files) {
  const Loop* loop = Loop::existing(vm);
  return loop == nullptr || loop->current().is_main() ? files.main_within : loop->current().within;
}

void end(Vm& vm, RunningFiles& files, std::uint32_t run) {
  if (std::uint32_t& innermost = within(vm, files); innermost == run) innermost = files.around[run];
  files.by_path.erase(files.runs.at(run).path);
  files.runs.erase(run);
}

}  // namespace

std::uint32_t begin_file_run(Vm& vm, const std::string& path) {
  // The marks' own state is made first, so that it is destroyed after this one.
  auto mark = std::make_unique<FirstUse>(vm, mark_name(path));
  auto& files = vm.state<RunningFiles>();
  const auto run = static_cast<std::uint32_t>(files.around.size());
  files.around.push_back(std::exchange(within(vm, files), run));
  files.runs.emplace(run, RunningFiles::Run{path, std::move(mark)});
  files.by_path.emplace(path, run);
  return run;
}

void attach_file_run(Vm& vm, std::uint32_t run, const Frame* frame) {
  auto& files = vm.state<RunningFiles>();
  if (frame == nullptr) return end(vm, files, run);
  files.by_frame.emplace(frame, run);
}

void end_file_run(Vm& vm, const Frame& frame) {
  auto* files = vm.states.find<RunningFiles>();
  if (files == nullptr) return;
  if (const auto entry = files->by_frame.extract(&frame)) end(vm, *files, entry.mapped());
}

bool await_file_run(Vm& vm, const std::string& path) {
  auto* files = vm.states.find<RunningFiles>();
  if (files == nullptr) return true;
  const auto found = files->by_path.find(path);
  if (found == files->by_path.end()) return true;
  std::uint32_t run = within(vm, *files);
  while (run > found->second) run = files->around[run];
  return run != found->second && FirstUse(vm, mark_name(path)).is_first();
}

std::uint32_t innermost_file_run(Vm& vm) {
  auto* files = vm.states.find<RunningFiles>();
  return files != nullptr ? within(vm, *files) : 0;
}

}  // namespace minphp
