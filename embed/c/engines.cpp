// The C API: an engine's life and its limits.
#include "base/text.h"
#include "embed/c/options.h"
#include "embed/c/session.h"

namespace minphp::api::c {
namespace {

Options options_for(minphp_options options) {
  if (options == 0) return {};
  const auto lock = lock_shared_tables();
  return *entry_of(option_sets.table, options, "options").item;
}

Session& begin_to_close(minphp_engine engine) {
  const auto lock = lock_shared_tables();
  ListedSession& listed = entry_of(sessions.table, engine, "engine").item;
  if (!listed.takes_interrupts) refuse("The engine is being freed");
  Session& session = *listed.session;
  if (session.activity != Session::Activity::Idle) refuse("An engine cannot be freed while it is running");
  listed.takes_interrupts = false;
  session.activity = Session::Activity::Running;
  session.is_closing = true;
  return session;
}

}  // namespace

constinit SharedTable<ListedSession> sessions;

extern "C" {

const char* minphp_version() { return MINPHP_VERSION; }

minphp_engine minphp_new_engine(minphp_options options) {
  return made_by([&] {
    auto session = std::make_unique<Session>(options_for(options));
    session->null = session->lend({});
    const auto lock = lock_shared_tables();
    auto& entry = new_entry(sessions.table);
    session->handle = handle_of(entry);
    entry.item = {.session = session.release(), .takes_interrupts = true};
    return handle_of(entry);
  });
}

minphp_status minphp_free_engine(minphp_engine engine) {
  return guarded([&] {
    // The handle stays valid meanwhile, for the host functions that destructors call.
    delete &begin_to_close(engine);
    const auto lock = lock_shared_tables();
    sessions.table.remove(*sessions.table.find(engine));
  });
}

minphp_status minphp_set_time_limit(minphp_engine engine, double seconds) {
  return in_engine(engine, [&](Session& session) { session.open_engine().set_time_limit(checked_seconds(seconds)); });
}

minphp_status minphp_set_memory_limit(minphp_engine engine, std::size_t bytes) {
  return in_engine(engine, [&](Session& session) {
    if (!session.open_engine().set_memory_limit(bytes)) refuse(concat("The script holds more than ", bytes, " bytes"));
  });
}

minphp_status minphp_memory_used(minphp_engine engine, std::size_t* bytes) {
  return in_engine(engine, [&](Session& session) { *required(bytes, "bytes") = session.open_engine().memory_used(); });
}

minphp_status minphp_interrupt(minphp_engine engine) {
  return guarded([&] {
    const auto lock = lock_shared_tables();
    const ListedSession& listed = entry_of(sessions.table, engine, "engine").item;
    if (!listed.takes_interrupts) refuse("The engine is being freed");
    listed.session->engine.interrupt();
  });
}

}  // extern "C"
}  // namespace minphp::api::c
