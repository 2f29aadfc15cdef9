// Links the positions that are open on one container, so that a change to it can move them all.
#pragma once

namespace minphp::spl {

// No member leads the ring, so its members may die in any order.
template <typename Cursor>
class CursorRing {
 public:
  CursorRing() = default;
  CursorRing(const CursorRing&) = delete;
  CursorRing& operator=(const CursorRing&) = delete;
  ~CursorRing() { leave(); }

  void join(CursorRing& member) {
    leave();
    if (&member == this) return;
    previous_ = &member;
    next_ = member.next_;
    previous_->next_ = next_->previous_ = this;
  }

  // This one included.
  template <typename Visit>
  void for_each(Visit visit) {
    CursorRing* member = this;
    do {
      visit(*static_cast<Cursor*>(member));
      member = member->next_;
    } while (member != this);
  }

 private:
  void leave() {
    previous_->next_ = next_;
    next_->previous_ = previous_;
    previous_ = next_ = this;
  }

  CursorRing* previous_ = this;
  CursorRing* next_ = this;
};

}  // namespace minphp::spl
