// A debugger's breakpoints
//
// Code comes and goes while a debugger is attached, so a breakpoint is only a name and a line, and is looked up each
// time that a line starts. The table keeps the lines of each file that has run, and so can move a new breakpoint to one
// that has code without asking the engine. That lets any thread use it.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_map>

#include "minphp/debugging.h"

namespace minphp::api::detail {

class Breakpoints {
 public:
  using Status = Debugger::BreakpointStatus;
  using Match = std::pair<int, Debugger::Breakpoint>;

  Result<Status> add(const Debugger::Breakpoint& breakpoint);
  Result<void> remove(int id);
  Result<Status> status(int id);

  // `version` tells one compilation of the file from another.
  bool knows(std::string_view file, std::uintptr_t version);
  // Gives the breakpoints that this changes.
  std::vector<Status> learn(std::string_view file, std::uintptr_t version, std::vector<std::uint32_t> lines);

  [[nodiscard]] bool has_any() const { return count_.load(std::memory_order_relaxed) != 0; }
  // `function` is empty unless one starts here.
  std::vector<Match> find(std::string_view file, std::uint32_t line, std::string_view function);
  // Counts a hit, and says whether it is one that the breakpoint wants.
  bool hit(int id);

 private:
  struct Entry {
    [[nodiscard]] bool is_in(std::string_view file) const { return file == given.file || file == real_path; }

    Debugger::Breakpoint given;
    std::string real_path;
    Status status;
  };
  struct File {
    std::uintptr_t version;
    std::vector<std::uint32_t> lines;
  };

  bool place(Entry& entry, const File& file);
  void unlist(const Entry& entry);

  std::mutex mutex_;
  std::map<int, Entry> entries_;
  std::unordered_multimap<int, const Entry*> by_line_;  // those of functions have the line 0
  std::map<std::string, File, std::less<>> files_;
  std::atomic<std::size_t> count_ = 0;
  int last_id_ = 0;
};

}  // namespace minphp::api::detail
