#include "embed/debugger/breakpoints.h"

#include <algorithm>
#include <filesystem>

#include "embed/core.h"

namespace minphp::api::detail {
namespace {

// A host may give each of a million sources a name of its own.
constexpr std::size_t most_known_files = 65'536;

Failure unknown_breakpoint(int id) { return usage_error(concat("There is no breakpoint ", id)); }

// The file need not exist.
std::string real_path_of(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : real.string();
}

}  // namespace

Result<Breakpoints::Status> Breakpoints::add(const Debugger::Breakpoint& breakpoint) {
  const bool is_on_line = breakpoint.function.empty();
  if (is_on_line ? breakpoint.file.empty() || breakpoint.line < 1 : !breakpoint.file.empty() || breakpoint.line != 0)
    return usage_error("A breakpoint needs either a file and a line from 1 up, or a function");
  if (breakpoint.hits.every == 0) return usage_error("A breakpoint cannot stop at every 0 hits");
  Entry made{breakpoint, is_on_line ? real_path_of(breakpoint.file) : "", {.line = breakpoint.line}};
  if (made.given.function.starts_with('\\')) made.given.function.erase(0, 1);

  const std::lock_guard lock(mutex_);
  made.status.id = ++last_id_;
  Entry& entry = entries_.emplace(last_id_, std::move(made)).first->second;
  by_line_.emplace(entry.status.line, &entry);
  count_ = entries_.size();
  if (!is_on_line) return entry.status;
  entry.status.state = Status::State::Pending;
  auto file = files_.find(entry.given.file);
  if (file == files_.end()) file = files_.find(entry.real_path);
  if (file != files_.end()) place(entry, file->second);
  return entry.status;
}

Result<void> Breakpoints::remove(int id) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return unknown_breakpoint(id);
  unlist(found->second);
  entries_.erase(found);
  count_ = entries_.size();
  return {};
}

Result<Breakpoints::Status> Breakpoints::status(int id) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return unknown_breakpoint(id);
  return found->second.status;
}

void Breakpoints::unlist(const Entry& entry) {
  const auto [first, end] = by_line_.equal_range(entry.status.line);
  by_line_.erase(std::find_if(first, end, [&](const auto& listed) { return listed.second == &entry; }));
}

// True if that changes its status.
bool Breakpoints::place(Entry& entry, const File& file) {
  const auto found = std::ranges::lower_bound(file.lines, static_cast<std::uint32_t>(entry.given.line));
  const Status::State state = found != file.lines.end() ? Status::State::Set : Status::State::NoCode;
  const int line = found != file.lines.end() ? static_cast<int>(*found) : entry.given.line;
  if (state == entry.status.state && line == entry.status.line) return false;
  unlist(entry);
  entry.status.state = state;
  entry.status.line = line;
  by_line_.emplace(line, &entry);
  return true;
}

bool Breakpoints::knows(std::string_view file, std::uintptr_t version) {
  const std::lock_guard lock(mutex_);
  const auto found = files_.find(file);
  return found != files_.end() && found->second.version == version;
}

std::vector<Breakpoints::Status> Breakpoints::learn(std::string_view file, std::uintptr_t version,
                                                    std::vector<std::uint32_t> lines) {
  const std::lock_guard lock(mutex_);
  if (files_.size() >= most_known_files) files_.clear();
  const File& known = files_[std::string(file)] = {version, std::move(lines)};
  std::vector<Status> changed;
  for (auto& [id, entry] : entries_) {
    if (entry.given.function.empty() && entry.is_in(file) && place(entry, known)) changed.push_back(entry.status);
  }
  return changed;
}

std::vector<Breakpoints::Match> Breakpoints::find(std::string_view file, std::uint32_t line,
                                                  std::string_view function) {
  const std::lock_guard lock(mutex_);
  std::vector<Match> matches;
  const auto gather = [&](int listed_line, auto fits) {
    for (auto [at, end] = by_line_.equal_range(listed_line); at != end; ++at) {
      if (fits(*at->second)) matches.emplace_back(at->second->status.id, at->second->given);
    }
  };
  if (line != 0) gather(static_cast<int>(line), [&](const Entry& entry) { return entry.is_in(file); });
  if (!function.empty())
    gather(0, [&](const Entry& entry) { return equals_ignoring_case(entry.given.function, function); });
  std::ranges::sort(matches, {}, &Match::first);
  return matches;
}

bool Breakpoints::hit(int id) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return false;
  const std::uint64_t count = ++found->second.status.hits;
  const Debugger::Breakpoint::Hits& wanted = found->second.given.hits;
  return count >= wanted.first && count <= wanted.last && count % wanted.every == 0;
}

}  // namespace minphp::api::detail
