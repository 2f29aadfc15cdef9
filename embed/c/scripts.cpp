#include "embed/c/scripts.h"

#include "embed/c/session.h"

namespace minphp::api::c {
namespace {

constinit SharedTable<std::optional<Script>> scripts;

}  // namespace

Script script_of(minphp_script script) {
  const auto lock = lock_shared_tables();
  return *entry_of(scripts.table, script, "script").item;
}

Source source_of(const char* name, const char* text, std::size_t size) {
  return {.text = std::string(bytes_at(text, size, "text")), .name = required(name, "name")};
}

extern "C" {

minphp_status minphp_eval(minphp_engine engine, const char* code, minphp_value* result) {
  return in_engine(engine,
                   [&](Session& session) { return session.give(session.engine.eval(required(code, "code")), result); });
}

minphp_status minphp_run_file(minphp_engine engine, const char* path, minphp_value* result) {
  return in_engine(
      engine, [&](Session& session) { return session.give(session.engine.run_file(required(path, "path")), result); });
}

minphp_script minphp_new_script(const char* name, const char* text, std::size_t size) {
  return made_by([&] {
    Script script = *Script::compile(source_of(name, text, size));
    const auto lock = lock_shared_tables();
    auto& entry = new_entry(scripts.table);
    entry.item = std::move(script);
    return handle_of(entry);
  });
}

minphp_status minphp_free_script(minphp_script script) {
  return guarded([&] {
    const auto lock = lock_shared_tables();
    scripts.table.remove(entry_of(scripts.table, script, "script"));
  });
}

minphp_status minphp_run_script(minphp_engine engine, minphp_script script, minphp_value* result) {
  return in_engine(engine,
                   [&](Session& session) { return session.give(session.engine.run(script_of(script)), result); });
}

}  // extern "C"
}  // namespace minphp::api::c
