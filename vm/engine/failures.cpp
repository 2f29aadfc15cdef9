#include "vm/engine/failures.h"

#include "vm/model/throwable.h"

namespace minphp {

Failed Failures::throw_object(ObjectRef throwable) {
  if (!throwable) return {};
  PendingFailure older = take();
  kind = Failure::Exception;
  exception = std::move(throwable);
  restore(std::move(older));
  return {};
}

Failed Failures::exit(int status) {
  exit_status = status;
  restore({Failure::Exit});
  return {};
}

PendingFailure Failures::take() { return {std::exchange(kind, Failure::None), std::move(exception)}; }

void Failures::restore(PendingFailure older) {
  if (kind == Failure::Exception && older.kind == Failure::Exception) {
    chain_previous(*exception, std::move(older.exception));
  } else if (older.kind > kind && !(kind == Failure::Exception && older.kind == Failure::Unwind)) {
    kind = older.kind;
    exception = std::move(older.exception);
  }
}

}  // namespace minphp
