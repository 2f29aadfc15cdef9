// The system's users and groups, looked up in a way that other threads cannot disturb.
#pragma once

#include <grp.h>
#include <pwd.h>

#include <cerrno>
#include <vector>

namespace minphp {

// A `passwd` or a `group`, with the room for its texts.
template <typename Entry>
class Account {
 public:
  // `look_up` is getpwuid_r() or one of its kin.
  template <typename LookUp, typename Name>
  Account(LookUp look_up, Name name) {
    constexpr std::size_t most_bytes = 16 << 20;
    for (std::size_t size = 1024; error_ == ERANGE && size <= most_bytes; size *= 4) {
      texts_.resize(size);
      error_ = look_up(name, &entry_, texts_.data(), size, &found_);
    }
  }
  Account(const Account&) = delete;
  Account& operator=(const Account&) = delete;

  explicit operator bool() const { return found_ != nullptr; }
  const Entry* operator->() const { return found_; }
  // An errno. It is 0 if there is merely no such entry.
  [[nodiscard]] int error() const { return error_; }

 private:
  Entry entry_{};
  Entry* found_ = nullptr;
  std::vector<char> texts_;
  int error_ = ERANGE;
};

}  // namespace minphp
