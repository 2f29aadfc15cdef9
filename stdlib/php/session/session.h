// Sessions
//
// A session keeps $_SESSION from one request of a visitor to the next. Starting one finds its id in a cookie, reads its
// data from a Store, and decodes that. Closing it, at the latest when the script ends, encodes and writes it back. An
// engine has one session, as it has one $_SESSION, whichever coroutine uses it.
//
// The store may be the script's own code, which may call any session function. So nothing here keeps a view of the
// state across a call of the store.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "stdlib/php/session/store.h"
#include "stdlib/php/standard/serialize/numbering.h"
#include "vm/sdk/builtin.h"

namespace minphp::session {

// Each takes the name without its "session.".
std::string text_setting(const Vm& vm, std::string_view name);
bool is_on(const Vm& vm, std::string_view name);
std::int64_t number_setting(const Vm& vm, std::string_view name);
bool change_setting(Vm& vm, std::string_view name, std::string_view value);

template <typename... Pieces>
void warn(Vm& vm, const Pieces&... message) {
  raise_in_builtin(vm, level::warning, {message...});
}
// Each is true, with a warning that `deed` cannot be done, if that holds. `deed` is as "Session ID cannot be changed".
bool refuses_while_active(Vm& vm, std::string_view deed);
bool refuses_after_headers(Vm& vm, std::string_view deed);
inline bool refuses_change(Vm& vm, std::string_view subject) {
  const std::string deed = concat("Session ", subject, " cannot be changed");
  return refuses_while_active(vm, deed) || refuses_after_headers(vm, deed);
}

// The three formats of session.serialize_handler.
bool is_known_format(std::string_view name);
// Null if there is nothing to write, or on failure.
String encode_variables(Vm& vm, const Array& variables);
// Adds to the array in `variables`, or replaces it. False if the data is malformed.
bool decode_variables(Vm& vm, const String& data, Reference& variables);

void send_cookie(Vm& vm, const String& id);
// False, with a warning, if they come too late.
bool send_cache_headers(Vm& vm);

// Reach it by vm.state<Session>().
class Session final : public ScratchState {
 public:
  explicit Session(Vm& vm) : vm_(vm) {}

  [[nodiscard]] bool is_active() const { return is_active_; }
  // Whether the settings name a store and a format that exist.
  [[nodiscard]] bool is_possible() const;
  // As " (started from FILE on line 3)".
  [[nodiscard]] const std::string& origin() const { return origin_; }
  // Of an active session.
  Store& store() { return *store_; }

  void start();
  // The rest are for an active session.
  bool load();
  void close(bool writes);
  bool destroy();
  bool regenerate_id(bool destroys_old);
  // One that no stored session has. Null on failure.
  String unused_id(bool checks);
  bool decode(const String& data);

  // These two may be used at any time. Null, with a warning, if there is no $_SESSION to encode.
  String encode();
  void clear_variables();

  void shut_down(Vm& vm, ShutdownPhase phase) override;
  [[nodiscard]] std::string_view obstacle() const override { return is_active_ ? "a session is active" : ""; }

  String id;  // may be null
  FileStore files;
  UserStore user_store;
  bool is_parent_open = false;  // by SessionHandler::open()
  bool is_setting_handler = false;
  bool closes_at_shutdown = false;  // a shutdown function has been registered for that

 private:
  void find_id();
  void announce_id();
  void make_variables();
  [[nodiscard]] bool has_variables() const { return variables_ && variables_->value.is_array(); }
  void write();
  // Ends the session, with PHP's warning or Error, which names the store and its path.
  bool fail(std::string_view what);
  bool fail_with_error(std::string_view what);
  [[nodiscard]] String id_or_empty() const { return id ? id : String::empty_string(); }

  Vm& vm_;
  Store* store_ = &files;
  Ref<Reference> variables_;  // what $_SESSION was bound to at the start
  String data_as_read_;       // null unless writing is lazy
  std::string origin_;
  Array earlier_sids_;  // compiled code may still point at them
  bool is_active_ = false;
  bool needs_cookie_ = false;
  bool shows_id_ = false;  // in the constant SID
};

}  // namespace minphp::session
