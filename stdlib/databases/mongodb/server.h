// A MongoDB deployment, and the pool of connections to it. Every operation is a command on a connection that it has to
// itself, so any number of coroutines can share a MongoClient. Commands go to the primary, and are never tried again.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "stdlib/databases/mongodb/documents.h"
#include "stdlib/databases/mongodb/uri.h"
#include "vm/sdk/builtin.h"

namespace minphp::mongodb {

class Connection;

// In milliseconds; nothing for the client's own, and 0 or less for none.
using Timeout = std::optional<std::int64_t>;

class Server {
 public:
  // An engine keeps the servers that it has used last, as the legacy driver's connections outlived their clients.
  // Null, with an exception, if the address or an option is refused.
  static std::shared_ptr<Server> at(Vm& vm, std::string_view address, const Array& options);
  Server(Vm& vm, Uri uri);
  ~Server();

  // Makes sure of one connection. False, with an exception, if it cannot.
  static bool connect(Call& call, std::shared_ptr<Server> server);
  void close_idle_connections();
  [[nodiscard]] const mongoc_uri_t* uri() const { return uri_.get(); }

 private:
  friend class Lease;

  Vm& vm_;
  Uri uri_;
  std::string identity_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

// The use of one connection, which returns to the pool afterwards. Neither making nor dropping it waits.
class Lease {
 public:
  explicit Lease(std::shared_ptr<Server> server);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  // The bytes of the reply, which may say that the command has failed. Null, with an exception, if none has come.
  String run(Call& call, const String& database, const Document& command, Timeout timeout = {});
  // For a command whose reply nobody needs. It is sent before the connection's next, or as that is closed.
  void run_later(const String& database, const Document& command);
  [[nodiscard]] bool is_new() const;

 private:
  std::shared_ptr<Server> server_;
  std::unique_ptr<Connection> connection_;
};

// False if the reply is null, or says that the command has failed: then it throws that as `exception_class`.
bool check_reply(Vm& vm, const String& reply, std::string_view exception_class);
// Throws an `error` that has the fields `code` and `errmsg`. Some codes have a class of their own.
Failed throw_server_error(Vm& vm, const Array& error, std::string_view exception_class);

}  // namespace minphp::mongodb
