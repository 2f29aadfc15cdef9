// Takes new connections from a listener that several workers share, so that each gets as many as the others.
#pragma once

#include "stdlib/servers/server/foundation/dispatcher.h"
#include "stdlib/servers/server/foundation/listener.h"
#include "stdlib/servers/server/foundation/sessions.h"

namespace minphp::server {

class Service;

// Carries idle connections from a worker that is being replaced to the others, so that their clients notice nothing.
struct HandoverQueue {
  bool open();
  // The caller then closes its own copy. False if the queue is full.
  [[nodiscard]] bool give(int descriptor) const;
  [[nodiscard]] OwnedDescriptor take() const;

  OwnedDescriptor giving{};
  OwnedDescriptor taking{};
};

class Acceptor {
 public:
  // Without other workers, `handovers` is not open.
  Acceptor(Service& service, const Listener& listener, const HandoverQueue& handovers);
  ~Acceptor();

  // Takes all that are waiting now.
  void accept_the_rest();
  // The worker is not stuck, and may have lost connections.
  void review();

 private:
  void accept_some();
  bool accept_one();
  bool take_over_one();
  [[nodiscard]] bool is_ahead_of(const Seat& other) const;
  bool gives_way();
  void watch(bool is_wanted);

  Service& service_;
  const Listener& listener_;
  const HandoverQueue& handovers_;
  Trigger arrivals_;
  Trigger handed_over_;
  std::int64_t waiting_since_ = 0;  // for another worker to take a connection
  std::int64_t accepted_then_ = 0;
  bool is_out_of_descriptors_ = false;
};

}  // namespace minphp::server
