#include "stdlib/php/session/session.h"

#include "stdlib/support/random.h"
#include "stdlib/support/response_headers.h"

namespace minphp::session {
namespace {

// Undefined if there is none.
Value element_of_global(Vm& vm, std::string_view variable, std::string_view key) {
  const Value* cell = vm.globals.find(String(vm.heap, variable));
  const Value* found =
      cell != nullptr && cell->dereferenced().is_array() ? cell->dereferenced().as_array()->find_text(key) : nullptr;
  return found != nullptr ? found->dereferenced() : Value();
}

bool has_user_store(const Vm& vm) { return equals_ignoring_case(text_setting(vm, "save_handler"), "user"); }

std::string store_and_path(const Vm& vm) {
  return concat(has_user_store(vm) ? "user" : "files", " (path: ", text_setting(vm, "save_path"), ")");
}

bool open_store(Vm& vm, Store& store) {
  return store.open(vm, String(vm.heap, text_setting(vm, "save_path")), String(vm.heap, text_setting(vm, "name")));
}

// It does not draw from mt_rand(), whose numbers a script may have seeded.
bool is_collection_due(Vm& vm) {
  const std::int64_t probability = number_setting(vm, "gc_probability");
  std::array<char, 8> bytes{};
  if (probability <= 0 || !fill_securely(vm, bytes)) return false;
  const auto divisor = static_cast<std::uint64_t>(std::max<std::int64_t>(number_setting(vm, "gc_divisor"), 1));
  return std::bit_cast<std::uint64_t>(bytes) % divisor < static_cast<std::uint64_t>(probability);
}

}  // namespace

bool refuses_while_active(Vm& vm, std::string_view deed) {
  const Session* session = vm.states.find<Session>();
  if (session == nullptr || !session->is_active()) return false;
  warn(vm, deed, " when a session is active", std::string(session->origin()));
  return true;
}

bool refuses_after_headers(Vm& vm, std::string_view deed) {
  if (!headers_are_sent(vm)) return false;
  const OutputStart& start = vm.output.start;
  warn(vm, deed, " after headers have already been sent",
       start.file.empty() ? "" : concat(" (sent from ", start.file, " on line ", start.line, ")"));
  return true;
}

bool Session::is_possible() const {
  return (has_user_store(vm_) || equals_ignoring_case(text_setting(vm_, "save_handler"), "files")) &&
         is_known_format(text_setting(vm_, "serialize_handler"));
}

void Session::start() {
  if (!is_possible()) {
    const std::string format = text_setting(vm_, "serialize_handler");
    const bool lacks_store = is_known_format(format);
    return warn(vm_, "Cannot find session ", lacks_store ? "save" : "serialization", " handler \"",
                lacks_store ? text_setting(vm_, "save_handler") : format, "\" - session startup failed");
  }
  shows_id_ = !is_on(vm_, "use_only_cookies");
  needs_cookie_ = true;
  if (!id) find_id();
  // A script may put the id into a page.
  if (id && until_nul(id).find_first_of("\r\n\t <>'\"\\") != std::string_view::npos) id = {};
  if (load() && (!is_active_ || send_cache_headers(vm_))) return;
  if (is_active_) close(false);
  id = {};
}

void Session::find_id() {
  const std::string name = text_setting(vm_, "name");
  const auto look_in = [&](std::string_view variable) {
    const Value found = element_of_global(vm_, variable, name);
    if (found.is_string()) id = found.as_string();
    needs_cookie_ = needs_cookie_ && found.is_undefined();
    return !found.is_undefined();
  };
  if (is_on(vm_, "use_cookies") && look_in("_COOKIE")) shows_id_ = false;
  if (is_on(vm_, "use_only_cookies")) return;
  if (!id) look_in("_GET");
  if (!id) look_in("_POST");
  const Value referrer = element_of_global(vm_, "_SERVER", "HTTP_REFERER");
  if (referrer.is_string() && !referrer.as_string().empty() &&
      referrer.as_string().view().find(text_setting(vm_, "referer_check")) == std::string_view::npos)
    id = {};
}

bool Session::load() {
  is_active_ = true;
  store_ = has_user_store(vm_) ? static_cast<Store*>(&user_store) : &files;
  if (!open_store(vm_, store())) return fail("Failed to initialize storage module");
  if (!id || until_nul(id).empty() || (is_on(vm_, "use_strict_mode") && !store().has(vm_, id).value_or(true))) {
    id = store().create_id(vm_);
    if (!id || vm_.failed()) return fail_with_error("Failed to create session ID");
    needs_cookie_ = true;
  }
  announce_id();
  make_variables();
  const String data = store().read(vm_, id_or_empty());
  if (!data) return fail("Failed to read session data");
  // After the read, so that it cannot remove this session.
  if (is_collection_due(vm_)) store().collect(vm_, number_setting(vm_, "gc_maxlifetime"));
  data_as_read_ = is_on(vm_, "lazy_write") ? data : String();
  decode(data);
  const SourcePosition position = vm_.position();
  origin_ = vm_.user_frame() == nullptr ? " (session started automatically)"
                                        : concat(" (started from ", position.file, " on line ", position.line, ")");
  return true;
}

void Session::announce_id() {
  static constexpr BuiltinConstant row =
      constant("SID", "").deprecated("since 8.4, as GET/POST sessions were deprecated");
  if (std::exchange(needs_cookie_, false) && is_on(vm_, "use_cookies")) send_cookie(vm_, id_or_empty());
  const String text(vm_.heap, shows_id_ ? concat(text_setting(vm_, "name"), "=", id_or_empty()) : "");
  const bool is_new = vm_.registry.find_constant("SID") == nullptr && vm_.registry.add_constant("SID", text);
  // This is the one constant that PHP changes.
  auto* const sid = const_cast<Constant*>(vm_.registry.find_constant("SID"));
  if (is_new) sid->builtin = &row;
  if (sid == nullptr || sid->builtin != &row || sid->value.as_string().view() == text.view()) return;
  earlier_sids_.edit(vm_.heap).append(std::exchange(sid->value, text));
}

void Session::make_variables() {
  const Ref<Reference> earlier = std::exchange(variables_, Reference::make(vm_.heap, Array()));
  const Value unbound = std::exchange(vm_.globals.find_or_add(String(vm_.heap, "_SESSION")), Value(variables_));
}

void Session::clear_variables() {
  if (has_variables()) assign(vm_, *Ref<Reference>(variables_), Array());
}

bool Session::decode(const String& data) {
  if (!variables_) make_variables();
  if (decode_variables(vm_, data, *Ref<Reference>(variables_))) return true;
  // A limit says nothing against the stored data.
  if (vm_.failed() && vm_.failures.kind != Failure::Exception) {
    close(false);
    return false;
  }
  PendingFailure cause = vm_.take_failure();
  destroy();
  make_variables();
  warn(vm_, "Failed to decode session object. Session has been destroyed");
  vm_.restore_failure(std::move(cause));
  return false;
}

String Session::encode() {
  if (has_variables()) return encode_variables(vm_, Array(variables_->value.as_array()));
  warn(vm_, "Cannot encode non-existent session");
  return {};
}

void Session::write() {
  const String data = encode();
  if (vm_.failed()) return;
  const bool is_unchanged = data && data_as_read_ && data.view() == data_as_read_.view();
  if (store().is_open() && (is_unchanged ? store().touch(vm_, id_or_empty(), data)
                                         : store().write(vm_, id_or_empty(), data ? data : String::empty_string())))
    return;
  const std::string path = text_setting(vm_, "save_path");
  if (!user_store.is_open()) {
    return warn(vm_, "Failed to write session data (", has_user_store(vm_) ? "user" : "files",
                "). Please verify that the current setting of session.save_path is correct (", path, ")");
  }
  const std::string owner = vm_.state<UserHandler>().functions.class_name;
  const std::string_view touch = owner.empty() ? "update_timestamp" : "updateTimestamp";
  warn(vm_, "Failed to write session data using user defined save handler. (session.save_path: ", path,
       ", handler: ", owner, owner.empty() ? "" : "::", is_unchanged ? touch : "write", ")");
}

void Session::close(bool writes) {
  if (writes && has_variables()) write();
  if (store().is_open()) store().close(vm_);
  // A handler that has failed before it closed its parent must not keep the lock.
  files.close(vm_);
  is_active_ = is_parent_open = false;
}

bool Session::destroy() {
  if (!is_active_) {
    warn(vm_, "Trying to destroy uninitialized session");
    return false;
  }
  const bool is_destroyed = !id || store().destroy(vm_, id);
  if (!is_destroyed) warn(vm_, "Session object destruction failed");
  const Ref<Reference> variables = std::move(variables_);
  close(false);
  id = data_as_read_ = {};
  origin_.clear();
  return is_destroyed;
}

bool Session::regenerate_id(bool destroys_old) {
  if (destroys_old) {
    if (!store().destroy(vm_, id_or_empty())) return fail("Session object destruction failed. ID");
  } else if (const String data = encode();
             vm_.failed() || !store().write(vm_, id_or_empty(), data ? data : String::empty_string())) {
    return fail("Session write failed. ID");
  }
  store().close(vm_);
  id = data_as_read_ = {};
  if (!open_store(vm_, store())) return fail_with_error("Failed to open session");
  id = unused_id(is_on(vm_, "use_strict_mode"));
  if (!id) return fail_with_error("Failed to create new session ID");
  if (!store().read(vm_, id)) return fail_with_error("Failed to create(read) session ID");
  needs_cookie_ = true;
  announce_id();
  return true;
}

String Session::unused_id(bool checks) {
  constexpr int most_retries = 3;
  String made = store().create_id(vm_);
  for (int retry = 0; checks && made && retry < most_retries && store().has(vm_, made).value_or(false); ++retry) {
    made = store().create_id(vm_);
  }
  return made;
}

bool Session::fail(std::string_view what) {
  close(false);
  warn(vm_, what, ": ", store_and_path(vm_));
  return false;
}

bool Session::fail_with_error(std::string_view what) {
  close(false);
  if (!vm_.failed()) vm_.throw_error(what, ": ", store_and_path(vm_));
  return false;
}

void Session::shut_down(Vm& /*vm*/, ShutdownPhase phase) {
  if (phase == ShutdownPhase::Resources && is_active_) close(true);
}

}  // namespace minphp::session
