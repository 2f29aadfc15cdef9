// From a DSN to a connection: finding the driver, and keeping persistent connections.
#include <algorithm>
#include <array>

#include "stdlib/databases/pdo/objects.h"
#include "stdlib/io/opening.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/scripts.h"

namespace minphp::pdo {
namespace {

constexpr std::array<std::string_view, 3> driver_names{"mysql", "pgsql", "sqlite"};

const Driver* find_driver(Vm& vm, std::string_view name) {
  if (std::ranges::find(driver_names, name) == driver_names.end()) return nullptr;
  const Module* module = find_module(vm, concat("pdo_", name));
  return module != nullptr ? static_cast<const Driver*>(module->parts.front()) : nullptr;
}

// A strand shares one with its own earlier PDO objects, as a PHP process does. Another strand gets it only when those
// are gone, so that two requests never meet in one transaction.
class PersistentConnections final : public LastingState {
 public:
  std::shared_ptr<Connection> take(Call& call, const std::string& key) {
    const std::int64_t strand = Loop::of(call.vm()).current().id;
    while (true) {
      auto found = std::ranges::find_if(
          entries_, [&](const Entry& entry) { return entry.users > 0 && entry.strand == strand && entry.key == key; });
      if (found == entries_.end()) {
        found =
            std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.users == 0 && entry.key == key; });
      }
      if (found == entries_.end()) return nullptr;
      found->strand = strand;
      ++found->users;
      std::shared_ptr<Connection> connection = found->connection;
      const Turn turn(*connection);
      if (turn && connection->is_alive(call)) return connection;
      std::erase_if(entries_, [&](const Entry& entry) { return entry.connection == connection; });
      if (call.failed()) return nullptr;
    }
  }

  void add(Vm& vm, std::string key, std::shared_ptr<Connection> connection) {
    entries_.push_back({std::move(key), std::move(connection), Loop::of(vm).current().id, 1});
  }

  void give_back(const std::shared_ptr<Connection>& connection) {
    const auto is_its = [&](const Entry& entry) { return entry.connection == connection; };
    const auto found = std::ranges::find_if(entries_, is_its);
    if (found != entries_.end() && --found->users > 0) return;
    if (!connection->release()) std::erase_if(entries_, is_its);
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<Connection> connection;
    std::int64_t strand;
    int users;
  };

  std::vector<Entry> entries_;
};

// Follows an alias in the settings, and "uri:". Nothing, with an exception, if there is no name of a driver in it.
std::optional<std::string> resolve_dsn(Call& call, std::string_view given) {
  constexpr std::string_view by_uri = "uri:";
  constexpr std::size_t longest_in_file = 511;
  const auto refuse = [&](std::string_view reason) {
    if (!call.failed()) call.argument_error("PDOException", 1, {"must be a valid data source ", reason});
    return std::nullopt;
  };
  std::string dsn(until_nul(given));
  if (dsn.find(':') == std::string::npos) {
    const std::string setting = concat("pdo.dsn.", dsn);
    Function* reader = call.vm().registry.find_function("get_cfg_var");
    const Value named = reader != nullptr ? Callable(*reader).call(call.vm(), {call.string(setting)}) : Value();
    if (!named.is_string()) return refuse("name");
    dsn = named.as_string().view();
    if (dsn.find(':') == std::string::npos) {
      call.vm().throw_new("PDOException", "invalid data source name (via INI: ", setting, ")");
      return std::nullopt;
    }
  }
  if (!dsn.starts_with(by_uri)) return dsn;
  call.vm().deprecated(
      "Looking up the DSN from a URI is deprecated due to possible security concerns with DSNs coming from remote "
      "URIs");
  const Ref<Stream> file = call.failed() ? nullptr : open_stream(call, dsn.substr(by_uri.size()), "rb");
  const String line = file ? file->read_line(call, longest_in_file) : String();
  if (!line) return refuse("URI");
  dsn = until_nul(line);
  return dsn.find(':') != std::string::npos ? std::optional(dsn) : refuse("name (via URI)");
}

// The class of another driver is always wrong. connect() also refuses a script's subclass of PDO itself.
bool check_class(Call& call, const Class& klass, const Driver& driver, bool is_factory) {
  if (klass.depth == 0 || klass.is_subtype_of(driver.class_name)) return true;
  if (!is_factory && !klass.lineage[1]->is_builtin()) return true;
  const std::string_view method = is_factory ? "::connect()" : "::__construct()";
  call.vm().throw_new("PDOException", klass.display_name(), method, " cannot be used for connecting to the \"",
                      driver.name, "\" driver, either call ", driver.class_name, method, " or PDO", method, " instead");
  return false;
}

// Empty unless the connection is to be persistent.
std::string persistent_key(Vm& vm, std::string_view dsn, const Login& login) {
  const Value wanted = login.option(attribute::persistent);
  if (wanted.is_undefined()) return {};
  const bool is_label =
      wanted.is_string() && !wanted.as_string().empty() && !parse_number(wanted.as_string()).is_numeric();
  if (!is_label && to_int(vm, wanted) == 0) return {};
  std::string key;
  for (const std::string_view part :
       {dsn, login.user.value_or(""), login.password.value_or(""), is_label ? wanted.as_string().view() : ""}) {
    key += concat(part.size(), ":", part);
  }
  return key;
}

std::shared_ptr<Connection> obtain_connection(Call& call, const Driver& driver, std::string_view dsn,
                                              const Login& login) {
  Vm& vm = call.vm();
  std::string key = persistent_key(vm, dsn, login);
  std::shared_ptr<Connection> connection = key.empty() ? nullptr : vm.state<PersistentConnections>().take(call, key);
  if (connection || call.failed()) return connection;
  connection = driver.connect(call, login);
  if (!connection) return nullptr;
  connection->driver = &driver;
  connection->is_persistent = !key.empty();
  if (!key.empty()) vm.state<PersistentConnections>().add(vm, std::move(key), connection);
  return connection;
}

// `self` is null for PDO::connect(), which makes the object.
ObjectRef open(Call& call, ObjectRef self, std::string_view given_dsn, Login login) {
  Vm& vm = call.vm();
  const std::optional<std::string> dsn = resolve_dsn(call, given_dsn);
  if (!dsn) return nullptr;
  const std::size_t colon = dsn->find(':');
  const Driver* driver = find_driver(vm, std::string_view(*dsn).substr(0, colon));
  if (driver == nullptr) {
    vm.throw_new("PDOException", "could not find driver");
    return nullptr;
  }
  Class& klass = self ? self->klass() : call.called_class();
  if (!check_class(call, klass, *driver, !self)) return nullptr;
  if (!self) self = klass.depth == 0 ? instantiate(vm, driver->class_name) : instantiate(vm, klass);
  if (!self) return nullptr;

  login.source = std::string_view(*dsn).substr(colon + 1);
  ConnectionObject opened;
  opened.connection = obtain_connection(call, *driver, *dsn, login);
  if (!opened.connection) return nullptr;
  opened.connection->error_mode = ErrorMode::Exception;
  auto& state = self->state<ConnectionObject>();
  std::swap(state.connection, opened.connection);
  for (const auto [key, value] : login.options) {
    if (key.is_int() && state.connection) apply_attribute(call, state, key.as_int(), Value(value.dereferenced()), 4);
    if (call.failed()) return nullptr;
  }
  return self;
}

}  // namespace

void ConnectionObject::disconnect() {
  const std::shared_ptr<Connection> left = std::move(connection);
  if (!left) return;
  // The table is gone if the engine is being destroyed.
  if (auto* table = left->is_persistent ? left->vm.states.find<PersistentConnections>() : nullptr) {
    table->give_back(left);
  } else {
    left->release();
  }
}

void construct_connection(Call& call, std::string_view dsn, std::optional<std::string_view> user,
                          std::optional<std::string_view> password, const Array* options) {
  const std::shared_ptr<Connection> present = call.state<ConnectionObject>().connection;
  if (present && present->is_in_use()) {
    call.vm().throw_error("The PDO connection is in use");
    return;
  }
  open(call, ObjectRef(&call.self()), dsn, {{}, user, password, options != nullptr ? *options : Array()});
}

Value connect(Call& call, std::string_view dsn, std::optional<std::string_view> user,
              std::optional<std::string_view> password, const Array* options) {
  return open(call, nullptr, dsn, {{}, user, password, options != nullptr ? *options : Array()});
}

Array available_drivers(Call& call) {
  Array names(call.heap());
  for (const std::string_view name : driver_names) {
    if (find_driver(call.vm(), name) != nullptr) names->append(call.string(name));
  }
  return names;
}

}  // namespace minphp::pdo
