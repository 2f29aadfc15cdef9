// The sockets of one libmongoc client. The library does all its networking through them, so the host's grants hold for
// the members of a replica set too, and where it would block, only the calling coroutine waits.
#pragma once

#include <mongoc/mongoc.h>

#include <vector>

#include "stdlib/io/endpoint.h"
#include "stdlib/io/socket.h"

namespace minphp::mongodb {

class Transport {
 public:
  Transport(Vm& vm, const mongoc_uri_t* uri);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  // Null on failure. This must outlive the client.
  mongoc_client_t* make_client(const mongoc_uri_t* uri);
  // Outside of these two, what would have to wait fails at once.
  void begin(Call& call, Deadline deadline);
  void end() { call_ = nullptr; }

  // The errno that has cut short a wait since begin(), or 0. All waits then fail.
  [[nodiscard]] int interruption() const { return interruption_; }
  // Whether a server has hung up on an idle connection.
  [[nodiscard]] bool has_lost_socket() const;

 private:
  class Stream;

  mongoc_stream_t* connect(const mongoc_uri_t* uri, const mongoc_host_list_t& host, bson_error_t* error);
  int connect(const Socket& socket, const SocketAddress& address, Deadline deadline);
  // Empty if it has worked, and else the reason.
  std::string encrypt(Socket& socket, const mongoc_host_list_t& host, Deadline deadline);
  // Ready or not, it is true if the caller may look again. `deadline` is for one of the library's steps.
  bool wait(std::span<const pollfd> sockets, Deadline deadline = never);

  Vm& vm_;
  std::optional<TlsOptions> encryption_;
  Call* call_ = nullptr;
  Deadline deadline_ = never;
  int interruption_ = 0;
  std::vector<int> sockets_;
};

}  // namespace minphp::mongodb
