// The exceptions of several tasks, to be thrown as one: later ones join the chain of the first.
#pragma once

#include "vm/semantics/exceptions.h"

namespace minphp {

class FailureChain {
 public:
  // Null if nothing has failed.
  [[nodiscard]] Object* first() const { return first_.get(); }

  void add(ObjectRef exception) {
    // The latest leads to the chain's end sooner than the first does.
    if (latest_) chain_previous(*latest_, exception);
    if (!first_) first_ = exception;
    latest_ = std::move(exception);
  }
  ObjectRef take() {
    latest_ = nullptr;
    return std::move(first_);
  }
  void trace(Tracer& tracer) const {
    tracer(first_);
    tracer(latest_);
  }

 private:
  ObjectRef first_;
  ObjectRef latest_;
};

}  // namespace minphp
