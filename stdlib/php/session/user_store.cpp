// The script's own store: session_set_save_handler(), and SessionHandler, by which it can build on the files.
#include "stdlib/php/session/session.h"
#include "stdlib/support/arguments.h"

namespace minphp {
namespace session {

using Functions = UserHandler::Functions;

Value UserStore::call(Vm& vm, Function function, std::initializer_list<Value> arguments) {
  if (is_running_) {
    warn(vm, "Cannot call session save handler in a recursive manner");
    return {};
  }
  const Callable callable = vm.state<UserHandler>().functions.*function;
  if (!callable) return {};
  is_running_ = true;
  const Value result = callable.call(vm, arguments);
  is_running_ = false;
  return result.dereferenced();
}

bool UserStore::ask(Vm& vm, Function function, std::initializer_list<Value> arguments) {
  const Value result = call(vm, function, arguments);
  if (result.is_undefined() || result.is_true() || result.is_false()) return result.is_true();
  const std::string message =
      concat("Session callback must have a return value of type bool, ", value_name(result), " returned");
  if (!result.is_int() || (result.as_int() != 0 && result.as_int() != -1)) {
    vm.type_error(message);
    return false;
  }
  raise_in_builtin(vm, level::deprecated, {message});
  return result.as_int() == 0;
}

bool UserStore::open(Vm& vm, String path, String name) {
  const bool has_opened = ask(vm, &Functions::open, {path, name});
  is_open_ = true;
  return has_opened;
}

bool UserStore::close(Vm& vm) {
  if (!is_open_) return true;
  const bool has_closed = ask(vm, &Functions::close, {});
  is_open_ = false;
  return has_closed;
}

String UserStore::read(Vm& vm, String id) {
  const Value data = call(vm, &Functions::read, {id});
  return data.is_string() ? data.as_string() : String();
}

bool UserStore::write(Vm& vm, String id, String data) { return ask(vm, &Functions::write, {id, data}); }

bool UserStore::touch(Vm& vm, String id, String data) {
  return ask(vm, vm.state<UserHandler>().functions.touch ? &Functions::touch : &Functions::write, {id, data});
}

bool UserStore::destroy(Vm& vm, String id) { return ask(vm, &Functions::destroy, {id}); }

std::int64_t UserStore::collect(Vm& vm, std::int64_t most_seconds) {
  const Value count = call(vm, &Functions::collect, {most_seconds});
  if (count.is_int()) return count.as_int();
  return count.is_true() ? 1 : -1;
}

String UserStore::create_id(Vm& vm) {
  if (!vm.state<UserHandler>().functions.create_id) return random_id(vm);
  const Value id = call(vm, &Functions::create_id, {});
  if (id.is_string()) return id.as_string();
  if (!vm.failed() || vm.failures.kind == Failure::Exception)
    vm.throw_error(id.is_undefined() ? "No session id returned by function" : "Session id must be a string");
  return {};
}

std::optional<bool> UserStore::has(Vm& vm, String id) {
  if (!vm.state<UserHandler>().functions.validate_id) return std::nullopt;
  return ask(vm, &Functions::validate_id, {id});
}

namespace {

Functions methods_of(Object& handler) {
  const auto method = [&handler](std::string_view name) {
    Function* const found = handler.klass().methods.find(name);
    return found != nullptr ? Callable(*found, handler) : Callable();
  };
  return {method("open"),
          method("close"),
          method("read"),
          method("write"),
          method("destroy"),
          method("gc"),
          method("create_sid"),
          method("validateId"),
          method("updateTimestamp"),
          std::string(handler.klass().name.view())};
}

// The engine has checked the other arguments.
Functions functions_of(Call& call, const Value& open, const Value& close) {
  const auto optional = [&call](std::size_t number) {
    const Value& given = call.argument(number);
    return given.is_set() && !call.failed() ? call.callable_argument(number, given) : Callable();
  };
  Functions functions{.open = call.callable_argument(1, open)};
  if (!call.failed()) functions.close = call.callable_argument(2, close.is_undefined() ? Value(nullptr) : close);
  std::size_t number = 3;
  for (Callable* each : {&functions.read, &functions.write, &functions.destroy, &functions.collect,
                         &functions.create_id, &functions.validate_id, &functions.touch}) {
    *each = optional(number++);
  }
  return functions;
}

Result<bool> set_save_handler(Call& call, const Value& open, const Value& close, const Value& /*read*/,
                              const Value& /*write*/, const Value& /*destroy*/, const Value& /*gc*/,
                              const Value& /*create_sid*/, const Value& /*validate_sid*/,
                              const Value& /*update_timestamp*/) {
  constexpr std::uint32_t fewest_functions = 6;
  Vm& vm = call.vm();
  const bool is_object = call.argument_count() <= 2;
  Functions functions;
  if (is_object) {
    if (!open.is_object() || !open.as_object().is_instance_of("SessionHandlerInterface"))
      return call.type_error(1, "must be of type SessionHandlerInterface, ", value_name(open), " given");
    if (close.is_array() || close.is_object())
      return call.type_error(2, "must be of type bool, ", value_name(close), " given");
    functions = methods_of(open.as_object());
  } else {
    call.deprecated(
        "Providing individual callbacks instead of an object implementing SessionHandlerInterface is deprecated");
    if (call.argument_count() < fewest_functions && !call.failed()) {
      return vm.throw_new("ArgumentCountError", "session_set_save_handler() expects at least 6 arguments, ",
                          call.argument_count(), " given");
    }
    if (!call.failed()) functions = functions_of(call, open, close);
  }
  if (call.failed() || refuses_change(vm, "save handler")) return false;

  auto& session = vm.state<Session>();
  // The one that it replaces goes last, since that can run a destructor.
  std::swap(vm.state<UserHandler>().functions, functions);
  session.is_setting_handler = true;
  change_setting(vm, "save_handler", "user");
  session.is_setting_handler = false;
  // The handler must write before its object is destroyed.
  if (is_object && (close.is_undefined() || to_bool(vm, close)) && !std::exchange(session.closes_at_shutdown, true))
    call_function(vm, "register_shutdown_function", {call.string("session_register_shutdown")});
  return true;
}

// Null, with PHP's Error or warning, if SessionHandler cannot be used now.
FileStore* parent_store(Call& call, bool must_be_open = true) {
  auto& session = call.vm().state<Session>();
  if (!session.is_active()) {
    call.vm().throw_error("Session is not active");
  } else if (&session.store() == &session.files) {
    call.vm().throw_error("Cannot call default session handler");
  } else if (must_be_open && !session.is_parent_open) {
    call.warning("Parent session handler is not open");
  } else {
    return &session.files;
  }
  return nullptr;
}

bool parent_open(Call& call, const String& path, const String& name) {
  FileStore* const store = parent_store(call, false);
  if (store == nullptr || !store->open(call.vm(), path, name)) return false;
  return call.vm().state<Session>().is_parent_open = true;
}

bool parent_close(Call& call) {
  FileStore* const store = parent_store(call);
  if (store == nullptr) return false;
  call.vm().state<Session>().is_parent_open = false;
  return store->close(call.vm());
}

Value parent_read(Call& call, const String& id) {
  FileStore* const store = parent_store(call);
  return or_false(store != nullptr ? store->read(call.vm(), id) : String());
}

bool parent_write(Call& call, const String& id, const String& data) {
  FileStore* const store = parent_store(call);
  return store != nullptr && store->write(call.vm(), id, data);
}

bool parent_destroy(Call& call, const String& id) {
  FileStore* const store = parent_store(call);
  return store != nullptr && store->destroy(call.vm(), id);
}

Value parent_collect(Call& call, std::int64_t most_seconds) {
  FileStore* const store = parent_store(call);
  const std::int64_t count = store != nullptr ? store->collect(call.vm(), most_seconds) : -1;
  return count >= 0 ? Value(count) : Value(false);
}

Value parent_create_id(Call& call) {
  FileStore* const store = parent_store(call, false);
  return or_false(store != nullptr ? store->create_id(call.vm()) : String());
}

#define MINPHP_OPEN "open(string $path, string $name): tentative bool"
#define MINPHP_CLOSE "close(): tentative bool"
#define MINPHP_READ "read(string $id): tentative string|false"
#define MINPHP_WRITE "write(string $id, string $data): tentative bool"
#define MINPHP_DESTROY "destroy(string $id): tentative bool"
#define MINPHP_GC "gc(int $max_lifetime): tentative int|false"
#define MINPHP_CREATE_ID "create_sid(): tentative string"

constexpr auto handler_interface =
    builtin_table(member("abstract " MINPHP_OPEN), member("abstract " MINPHP_CLOSE), member("abstract " MINPHP_READ),
                  member("abstract " MINPHP_WRITE), member("abstract " MINPHP_DESTROY), member("abstract " MINPHP_GC));
constexpr auto id_interface = builtin_table(member("abstract " MINPHP_CREATE_ID));
constexpr auto timestamp_interface =
    builtin_table(member("abstract validateId(string $id): tentative bool"),
                  member("abstract updateTimestamp(string $id, string $data): tentative bool"));
constexpr auto handler_members = builtin_table(
    builtin<parent_open>(MINPHP_OPEN), builtin<parent_close>(MINPHP_CLOSE), builtin<parent_read>(MINPHP_READ),
    builtin<parent_write>(MINPHP_WRITE), builtin<parent_destroy>(MINPHP_DESTROY), builtin<parent_collect>(MINPHP_GC),
    builtin<parent_create_id>(MINPHP_CREATE_ID));

constexpr auto classes = builtin_table(
    builtin_class("interface SessionHandlerInterface", handler_interface),
    builtin_class("interface SessionIdInterface", id_interface),
    builtin_class("interface SessionUpdateTimestampHandlerInterface", timestamp_interface),
    builtin_class("class SessionHandler implements SessionHandlerInterface, SessionIdInterface", handler_members));

constexpr auto functions = builtin_table(builtin<set_save_handler>(
    "session_set_save_handler($open, $close = UNKNOWN, callable $read = UNKNOWN, callable $write = UNKNOWN, "
    "callable $destroy = UNKNOWN, callable $gc = UNKNOWN, ?callable $create_sid = null, "
    "?callable $validate_sid = null, ?callable $update_timestamp = null): bool"));

}  // namespace
}  // namespace session

extern constexpr Builtins session_handler_builtins{.functions = session::functions, .classes = session::classes};

}  // namespace minphp
