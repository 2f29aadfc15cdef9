// The functions that start, change and end a session.
#include "stdlib/php/session/session.h"
#include "stdlib/support/arguments.h"

namespace minphp {
namespace session {
namespace {

// PHP's PHP_SESSION_ constants.
enum Status : std::uint8_t { Disabled, None, Active };

Session& session_of(Call& call) { return call.vm().state<Session>(); }

bool needs_session(Call& call, std::string_view deed) {
  if (!session_of(call).is_active()) call.warning(deed, " when there is no active session");
  return session_of(call).is_active();
}

// Gives the option read_and_close.
bool apply_options(Call& call, const Array& options) {
  Vm& vm = call.vm();
  bool only_reads = false;
  for (const auto [key, element] : *options) {
    if (call.failed()) break;
    if (key.is_int()) {
      call.value_error(1, "must be of type array with keys as string");
      break;
    }
    const std::string_view name = key.as_string()->view();
    const Value value = element.dereferenced();
    if (!value.is_string() && !value.is_int() && !value.is_true() && !value.is_false()) {
      vm.type_error("session_start(): Option \"", name, "\" must be of type string|int|bool, ", type_name(value),
                    " given");
    } else if (name != "read_and_close") {
      if (!change_setting(vm, name, to_string(vm, value))) call.warning("Setting option \"", name, "\" failed");
    } else if (value.is_string() && !parse_number(value.as_string()).is_numeric()) {
      vm.type_error(R"(session_start(): Option "read_and_close" value must be of type compatible with int, ")",
                    value.as_string(), "\" given");
    } else {
      only_reads = to_int(vm, value) != 0;
    }
  }
  return only_reads;
}

bool start(Call& call, const Array& options) {
  Session& session = session_of(call);
  if (session.is_active()) {
    call.notice("Ignoring session_start() because a session is already active", std::string(session.origin()));
    return true;
  }
  if (is_on(call.vm(), "use_cookies") && refuses_after_headers(call.vm(), "Session cannot be started")) return false;
  const bool only_reads = apply_options(call, options);
  if (call.failed()) return false;
  session.start();
  if (!session.is_active()) {
    session.clear_variables();
    return false;
  }
  if (only_reads) session.close(false);
  return true;
}

template <bool writes>
bool close(Call& call) {
  if (!session_of(call).is_active()) return false;
  session_of(call).close(writes);
  return true;
}

bool reset(Call& call) {
  if (!session_of(call).is_active()) return false;
  session_of(call).load();
  return true;
}

bool unset(Call& call) {
  if (!session_of(call).is_active()) return false;
  session_of(call).clear_variables();
  return true;
}

bool destroy(Call& call) { return session_of(call).destroy(); }

int status(Call& call) {
  if (session_of(call).is_active()) return Active;
  return session_of(call).is_possible() ? None : Disabled;
}

Value id(Call& call, const String* wanted) {
  Vm& vm = call.vm();
  constexpr std::string_view deed = "Session ID cannot be changed";
  if (wanted != nullptr &&
      (refuses_while_active(vm, deed) || (is_on(vm, "use_cookies") && refuses_after_headers(vm, deed))))
    return false;
  String& current = session_of(call).id;
  const String before = call.string(current ? until_nul(current) : "");
  if (wanted != nullptr) current = *wanted;
  return before;
}

bool regenerate_id(Call& call, bool destroys_old) {
  constexpr std::string_view deed = "Session ID cannot be regenerated";
  return needs_session(call, deed) && !refuses_after_headers(call.vm(), deed) &&
         session_of(call).regenerate_id(destroys_old);
}

Result<Value> create_id(Call& call, std::string_view prefix) {
  if (!path_argument(call, 1, prefix)) return Failed{};
  if (prefix.size() > longest_id) return call.value_error(1, "cannot be longer than ", longest_id, " characters");
  if (!prefix.empty() && !is_valid_id(prefix)) {
    call.warning(
        R"(Prefix cannot contain special characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed)");
    return false;
  }
  Session& session = session_of(call);
  const String made =
      session.is_active() && !session.user_store.is_running() ? session.unused_id(true) : random_id(call.vm());
  if (made) return call.string(concat(prefix, made));
  call.warning("Failed to create new ID");
  return false;
}

Value encode(Call& call) { return or_false(session_of(call).encode()); }

bool decode(Call& call, const String& data) {
  return needs_session(call, "Session data cannot be decoded") && session_of(call).decode(data);
}

Value collect(Call& call) {
  if (!needs_session(call, "Session cannot be garbage collected")) return false;
  const std::int64_t count = session_of(call).store().collect(call.vm(), number_setting(call.vm(), "gc_maxlifetime"));
  return count >= 0 ? Value(count) : Value(false);
}

// It is itself a shutdown function, and so puts the write after those that the script has registered.
void register_shutdown(Call& call) {
  call_function(call.vm(), "register_shutdown_function", {call.string("session_write_close")});
}

constexpr auto functions = builtin_table(
    builtin<start>("session_start(array $options = []): bool"), builtin<close<true>>("session_write_close(): bool"),
    builtin<close<true>>("session_commit(): bool"), builtin<close<false>>("session_abort(): bool"),
    builtin<reset>("session_reset(): bool"), builtin<unset>("session_unset(): bool"),
    builtin<destroy>("session_destroy(): bool"), builtin<status>("session_status(): int"),
    builtin<id>("session_id(?string $id = null): string|false"),
    builtin<regenerate_id>("session_regenerate_id(bool $delete_old_session = false): bool"),
    builtin<create_id>(R"(session_create_id(string $prefix = ""): string|false)"),
    builtin<encode>("session_encode(): string|false"), builtin<decode>("session_decode(string $data): bool"),
    builtin<collect>("session_gc(): int|false"), builtin<register_shutdown>("session_register_shutdown(): void"));

constexpr auto constants = builtin_table(constant("PHP_SESSION_DISABLED", Disabled), constant("PHP_SESSION_NONE", None),
                                         constant("PHP_SESSION_ACTIVE", Active));

}  // namespace
}  // namespace session

extern constexpr Builtins session_builtins{.functions = session::functions, .constants = session::constants};

}  // namespace minphp
