// What a script has printed and its host has yet to get.
//
// Output is gathered so that an echo costs no system call. A signal that ends the process would lose it, so a handler
// may ask for it with surrender(). The handler can strike while the bytes are being appended or written; it then only
// leaves its request, which is met as soon as that step has ended.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <string_view>

namespace minphp {

class PendingOutput {
 public:
  using Heir = void (*)(std::string_view bytes);
  static constexpr std::size_t usual_capacity = std::size_t{32} << 10;

  // Hold one to change the bytes, or to write any.
  class Change {
   public:
    explicit Change(PendingOutput& output) : output_(output), was_changing_(output.is_changing_) {
      output.is_changing_ = true;
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }
    Change(const Change&) = delete;
    Change& operator=(const Change&) = delete;
    ~Change() {
      std::atomic_signal_fence(std::memory_order_seq_cst);
      output_.is_changing_ = was_changing_;
      if (const Heir heir = output_.heir_) output_.surrender(heir);
    }

    [[nodiscard]] std::string& bytes() const { return output_.bytes_; }

   private:
    PendingOutput& output_;
    bool was_changing_;
  };

  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  [[nodiscard]] bool has_room_for(std::size_t size) const { return bytes_.size() + size <= capacity; }

  // Safe in a signal handler on the engine's thread. `heir` must end the process.
  void surrender(Heir heir) {
    heir_ = heir;
    if (!is_changing_) heir(bytes_);
  }

  std::size_t capacity = usual_capacity;
  bool has_lost_reader = false;  // the latest write has failed

 private:
  volatile bool is_changing_ = false;
  volatile Heir heir_ = nullptr;
  std::string bytes_;
};

}  // namespace minphp
