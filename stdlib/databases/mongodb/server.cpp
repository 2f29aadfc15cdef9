#include "stdlib/databases/mongodb/server.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "stdlib/databases/mongodb/transport.h"
#include "stdlib/databases/mongodb/types.h"

namespace minphp::mongodb {
namespace {

constexpr std::size_t most_servers_kept = 8;
constexpr std::size_t most_idle_connections = 64;
constexpr std::size_t connection_bytes = 32 << 10;  // what the library allocates, roughly
constexpr std::int32_t default_timeout = 30'000;

enum ServerCode : std::uint16_t { TimeLimitExceeded = 50, DuplicateKey = 11000 };
// These say that the server is shutting down or is no longer the primary.
constexpr std::array<std::int64_t, 8> state_changes{91, 189, 10058, 10107, 11600, 11602, 13435, 13436};

struct RecentServers final : ScratchState {
  std::vector<std::shared_ptr<Server>> servers;  // the latest last
};

// The library logs to standard output. As it is loaded, it also puts counters in /dev/shm, where a killed process would
// leave them.
[[maybe_unused]] const int library_started = [] {
  mongoc_init();
  mongoc_log_set_handler(nullptr, nullptr);
  return shm_unlink(concat("/mongoc-", getpid()).c_str());
}();

}  // namespace

// One single-threaded client of the library. After it has lost a server it would sleep, holding up the whole engine,
// before it looked again. So it is then dropped, and a new one looks.
class Connection {
 public:
  Connection(Vm& vm, const mongoc_uri_t* uri) : vm_(vm), transport_(vm, uri), client_(transport_.make_client(uri)) {
    vm.heap.charge(connection_bytes);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    if (client_ != nullptr) {
      const bool says_goodbye = is_sound() && owed_ == nullptr;
      if (is_sound()) send_owed();
      // This makes it forget its sessions rather than end them.
      if (!says_goodbye) mongoc_client_reset(client_);
    }
    mongoc_client_destroy(client_);
    bson_destroy(owed_);
    vm_.heap.refund(connection_bytes);
  }

  // The replies on one that was inherited through fork() could reach either process.
  [[nodiscard]] bool is_sound() const { return !is_broken_ && process_ == getpid(); }
  [[nodiscard]] bool is_reusable() const { return is_sound() && !transport_.has_lost_socket(); }
  [[nodiscard]] bool is_new() const { return !has_answered_; }

  void owe(const String& database, const Document& command) {
    owed_database_ = database.view();
    bson_destroy(owed_);
    owed_ = bson_copy(command.get());
  }

  String run(Call& call, const String& database, const Document& command, Deadline deadline) {
    if (vm_.failed()) return {};
    if (client_ == nullptr || !is_sound()) {
      throw_mongo(vm_, "MongoCursorException", "The connection has been lost", ConnectionLost);
      return {};
    }
    transport_.begin(call, deadline);
    send_owed();
    String reply = is_broken_ ? String() : send(database.c_str(), command.get());
    transport_.end();
    if (!reply) throw_failure();
    return vm_.failed() ? String() : reply;
  }

 private:
  void send_owed() {
    if (owed_ == nullptr) return;
    send(owed_database_.c_str(), owed_);
    bson_destroy(owed_);
    owed_ = nullptr;
  }

  String send(const char* database, const bson_t* command) {
    bson_t reply;
    error_ = {};
    mongoc_client_command_simple(client_, database, command, nullptr, &reply, &error_);
    const std::string_view bytes(reinterpret_cast<const char*>(bson_get_data(&reply)), reply.len);
    const bool is_answered = bson_has_field(&reply, "ok") && transport_.interruption() == 0;
    const auto has_changed = [&](const char* path) {
      return std::ranges::count(state_changes, int_field(bytes, path)) > 0;
    };
    is_broken_ = !is_answered || (error_.code != 0 && has_changed("code")) || has_changed("writeConcernError.code");
    has_answered_ = has_answered_ || is_answered;
    String copy = is_answered && vm_.heap.admit(bytes.size()) ? String(vm_.heap, bytes) : String();
    bson_destroy(&reply);
    return copy;
  }

  void throw_failure() const {
    const int interruption = transport_.interruption();
    const std::string_view reason = interruption != 0 ? std::strerror(interruption) : error_.message;
    if (error_.domain == MONGOC_ERROR_SERVER_SELECTION || error_.code == MONGOC_ERROR_CLIENT_AUTHENTICATE) {
      throw_mongo(vm_, "MongoConnectionException", reason, CannotConnect);
    } else if (interruption == ETIMEDOUT) {
      throw_mongo(vm_, "MongoCursorTimeoutException", "Read timed out", TimedOut);
    } else {
      throw_mongo(vm_, "MongoCursorException", reason, ConnectionLost);
    }
  }

  Vm& vm_;
  Transport transport_;
  mongoc_client_t* client_;
  pid_t process_ = getpid();
  bool is_broken_ = false;
  bool has_answered_ = false;
  bson_error_t error_{};
  bson_t* owed_ = nullptr;
  std::string owed_database_;
};

std::shared_ptr<Server> Server::at(Vm& vm, std::string_view address, const Array& options) {
  Uri uri = parse_uri(vm, address, options);
  if (!uri) return nullptr;
  auto server = std::make_shared<Server>(vm, std::move(uri));
  auto& recent = vm.state<RecentServers>().servers;
  const auto known =
      std::ranges::find_if(recent, [&](const auto& other) { return other->identity_ == server->identity_; });
  if (known != recent.end()) server = *known;
  if (known != recent.end() || recent.size() == most_servers_kept)
    recent.erase(known != recent.end() ? known : recent.begin());
  recent.push_back(server);
  return server;
}

Server::Server(Vm& vm, Uri uri) : vm_(vm), uri_(std::move(uri)), identity_(identity_of(*uri_)) {
  vm.heap.charge(connection_bytes);
}

Server::~Server() { vm_.heap.refund(connection_bytes); }

void Server::close_idle_connections() { idle_.clear(); }

bool Server::connect(Call& call, std::shared_ptr<Server> server) {
  Lease lease(std::move(server));
  if (!lease.is_new()) return true;
  const String reply = lease.run(call, call.string("admin"), Document(call.vm()).add("ping", 1));
  return check_reply(call.vm(), reply, "MongoConnectionException");
}

Lease::Lease(std::shared_ptr<Server> server) : server_(std::move(server)) {
  for (auto& idle = server_->idle_; !connection_ && !idle.empty(); idle.pop_back()) {
    if (idle.back()->is_reusable()) connection_ = std::move(idle.back());
  }
  if (!connection_) connection_ = std::make_unique<Connection>(server_->vm_, server_->uri());
}

Lease::~Lease() {
  if (connection_->is_sound() && server_->idle_.size() < most_idle_connections)
    server_->idle_.push_back(std::move(connection_));
}

bool Lease::is_new() const { return connection_->is_new(); }

String Lease::run(Call& call, const String& database, const Document& command, Timeout timeout) {
  const std::int64_t milliseconds =
      timeout.value_or(mongoc_uri_get_option_as_int32(server_->uri(), MONGOC_URI_SOCKETTIMEOUTMS, default_timeout));
  return connection_->run(call, database, command,
                          milliseconds > 0 ? deadline_after(static_cast<double>(milliseconds) / 1e3) : never);
}

void Lease::run_later(const String& database, const Document& command) { connection_->owe(database, command); }

bool check_reply(Vm& vm, const String& reply, std::string_view exception_class) {
  if (!reply) return false;
  if (int_field(reply, "ok") != 0) return true;
  throw_server_error(vm, decode(vm, reply), exception_class);
  return false;
}

Failed throw_server_error(Vm& vm, const Array& error, std::string_view exception_class) {
  const Value* number = error->find_text("code");
  const Value* text = error->find_text("errmsg");
  const std::int64_t code = number != nullptr && number->is_int() ? number->as_int() : 0;
  if (code == DuplicateKey && exception_class == "MongoWriteConcernException")
    exception_class = "MongoDuplicateKeyException";
  if (code == TimeLimitExceeded) exception_class = "MongoExecutionTimeoutException";
  return throw_mongo(vm, exception_class,
                     text != nullptr && text->is_string() ? text->as_string().view() : "Unknown error", code, &error);
}

}  // namespace minphp::mongodb
