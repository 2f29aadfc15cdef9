// The C API: calls that run as coroutines, and the event loop.
#include <algorithm>

#include "embed/c/options.h"
#include "embed/c/session.h"

namespace minphp::api::c {
namespace {

const Job<>& job_of(const Session& session, minphp_job job) { return *entry_of(session.jobs, job, "job").item; }

}  // namespace

extern "C" {

minphp_job minphp_new_job(minphp_engine engine, minphp_value callable, const minphp_value* arguments,
                          std::size_t count) {
  const auto start = [&](Session& session) {
    const GivenArguments given(session, arguments, count, &session.value(callable));
    Job<> job = session.engine.start(given.all());
    // Nothing has run, so the call could not be queued.
    if (job.is_done()) throw Exception(job.result().error());
    auto& entry = new_entry(session.jobs);
    entry.item = std::move(job);
    return handle_of(entry);
  };
  return made_by([&] { return with_session(engine, start); });
}

minphp_status minphp_free_job(minphp_engine engine, minphp_job job) {
  return in_engine(engine, [&](Session& session) { session.jobs.remove(entry_of(session.jobs, job, "job")); });
}

minphp_status minphp_job_is_done(minphp_engine engine, minphp_job job, int* truth) {
  return in_engine(engine, [&](Session& session) { *required(truth, "truth") = job_of(session, job).is_done(); });
}

minphp_status minphp_job_result(minphp_engine engine, minphp_job job, minphp_value* result) {
  return in_engine(engine, [&](Session& session) { return session.give(job_of(session, job).result(), result); });
}

minphp_status minphp_limit_job(minphp_engine engine, minphp_job job, double seconds, std::uint64_t steps) {
  return in_engine(engine, [&](Session& session) {
    return status_of(job_of(session, job).set_limits({.time = checked_seconds(seconds), .steps = steps}));
  });
}

minphp_status minphp_cancel_job(minphp_engine engine, minphp_job job, double seconds) {
  // A copy, since a finally block may have the host free the handle.
  return in_engine(engine, [&](Session& session) { Job<>(job_of(session, job)).cancel(checked_seconds(seconds)); });
}

minphp_status minphp_run(minphp_engine engine) {
  return in_engine(engine, [](Session& session) { return status_of(session.open_engine().run()); });
}

minphp_status minphp_poll(minphp_engine engine) {
  return in_engine(engine, [](Session& session) { return status_of(session.open_engine().poll()); });
}

minphp_status minphp_has_work(minphp_engine engine, int* truth) {
  return in_engine(engine, [&](Session& session) { *required(truth, "truth") = session.open_engine().has_work(); });
}

minphp_status minphp_next_work(minphp_engine engine, int* descriptor, double* seconds) {
  return in_engine(engine, [&](Session& session) {
    required(seconds, "seconds");
    *required(descriptor, "descriptor") = *session.open_engine().descriptor();
    const auto deadline = session.engine.next_deadline();
    *seconds = deadline ? std::max(0.0, Seconds(*deadline - std::chrono::steady_clock::now()).count()) : -1;
  });
}

}  // extern "C"
}  // namespace minphp::api::c
