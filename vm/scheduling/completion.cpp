#include "vm/scheduling/completion.h"

#include "base/platform/bell.h"
#include "vm/scheduling/reactor.h"

namespace minphp {
namespace {

void ring(int bell) {
  if (bell >= 0) platform::ring_bell(bell);
}

}  // namespace

bool Completion::enlist(Vm& vm) {
  if (is_complete_) return false;
  Loop& loop = Loop::of(vm);
  const std::shared_ptr<Mailbox>& mailbox = loop.reactor().mailbox();
  {
    const std::scoped_lock lock(process_mutex());
    if (is_complete_) return false;
    mailbox_ = mailbox;
  }
  strand_id_ = loop.current().id;
  loop.current().awaited = this;
  loop.expect_outside();
  return true;
}

bool Completion::enlist_for_thread(Vm& vm) {
  vm.notice_fork();
  if (!enlist(vm)) return false;
  Loop& loop = Loop::of(vm);
  loop.enlist(loop.awaiting_threads);
  return true;
}

void Completion::complete() {
  const std::scoped_lock lock(process_mutex());
  is_complete_ = true;
  const std::shared_ptr<Mailbox> mailbox = std::move(mailbox_);
  if (!mailbox || mailbox->is_closed_) return;
  mailbox->posted_.push_back(shared_from_this());
  if (!mailbox->has_mail_.exchange(true)) ring(mailbox->bell_);
}

bool Mailbox::deliver(Loop& loop) {
  if (!has_mail_) return false;
  std::vector<std::shared_ptr<Completion>> arrived;
  {
    const std::scoped_lock lock(process_mutex());
    has_mail_ = false;
    arrived.swap(posted_);
  }
  for (const std::shared_ptr<Completion>& completion : arrived) {
    const std::int64_t id = completion->strand_id_;
    Strand* strand = id == Strand::main_id ? &loop.main_strand() : loop.strands.find(id);
    if (strand != nullptr && strand->awaited == completion.get()) loop.wake(*strand);
  }
  return true;
}

void Mailbox::set_bell(int descriptor) {
  const std::scoped_lock lock(process_mutex());
  bell_ = descriptor;
  if (has_mail_) ring(bell_);
}

void Mailbox::close() {
  std::vector<std::shared_ptr<Completion>> undelivered;
  const std::scoped_lock lock(process_mutex());
  is_closed_ = true;
  bell_ = -1;
  undelivered.swap(posted_);
}

}  // namespace minphp
