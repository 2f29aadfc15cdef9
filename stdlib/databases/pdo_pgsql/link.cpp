#include "stdlib/databases/pdo_pgsql/link.h"

#include <algorithm>

#include "base/platform/descriptors.h"
#include "base/platform/sockets.h"
#include "base/platform/unread_bytes.h"
#include "stdlib/io/socket.h"

namespace minphp::pdo_pgsql {
namespace {

// What libpq allocates for a connection, roughly.
constexpr std::size_t connection_bytes = 48 << 10;
// It reads at least this much at a time, if so much has come.
constexpr int shortest_read = 8 << 10;

bool is_copying(ExecStatusType status) {
  return status == PGRES_COPY_IN || status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH;
}

}  // namespace

void Parameters::set(std::size_t index, String value, bool is_binary) {
  values[index] = value.c_str();
  lengths[index] = static_cast<int>(value.size());
  bytes += value.size();
  formats[index] = is_binary ? 1 : 0;
  held[index] = std::move(value);
}

Link::~Link() {
  if (socket_ >= 0) forget_descriptor(vm_, socket_);
  if (socket_ >= 0 && !is_own()) {
    // The parent's connection must see no goodbye.
    const OwnedDescriptor unconnected(platform::open_socket(AF_UNIX, SOCK_STREAM));
    platform::replace_descriptor(socket_, unconnected.get());
  }
  PQfinish(handle_);
}

bool Link::open(const std::string& settings, Deadline deadline) {
  // libpq opens the socket itself, so this makes sure that a descriptor is free for it.
  if (!Socket::open(vm_, AF_UNIX, SOCK_DGRAM) || !vm_.heap.admit(connection_bytes)) return give_up("no socket is free");
  own_charge_ = TextCharge(vm_.heap, connection_bytes);
  handle_ = PQconnectStart(settings.c_str());
  if (PQstatus(handle_) == CONNECTION_BAD) return false;
  PQsetNoticeProcessor(
      handle_,
      [](void* self, const char* text) {
        if (Link& link = *static_cast<Link*>(self); link.on_notice) link.notices_.emplace_back(text);
      },
      this);
  for (auto need = PGRES_POLLING_WRITING; need != PGRES_POLLING_OK; need = PQconnectPoll(handle_)) {
    if (need == PGRES_POLLING_FAILED) return false;
    const int socket = PQsocket(handle_);
    const Wake wake =
        wait_for(vm_, socket, need == PGRES_POLLING_READING ? Readiness::Readable : Readiness::Writable, deadline);
    forget_descriptor(vm_, socket);  // the next step may use another
    if (wake != Wake::Ready || vm_.failed())
      return give_up(wake == Wake::TimedOut ? "timeout expired" : "the wait was cancelled");
  }
  socket_ = PQsocket(handle_);
  return PQsetnonblocking(handle_, 1) == 0;
}

bool Link::give_up(std::string_view reason) {
  if (std::exchange(is_broken_, true)) return false;
  breakage_ = reason;
  if (socket_ >= 0 && is_own()) shutdown(socket_, SHUT_RDWR);
  return false;
}

// libpq closes the socket without notice when it fails.
void Link::notice_closing() {
  if (socket_ >= 0 && PQsocket(handle_) != socket_) forget_descriptor(vm_, std::exchange(socket_, -1));
}

bool Link::consume() {
  const bool is_read = is_sound() && PQconsumeInput(handle_) != 0;
  notice_closing();
  return is_read;
}

bool Link::receive(Deadline deadline, bool is_idle) {
  if (!is_sound()) return false;
  const Wake wake = wait_for(vm_, socket_, Readiness::Readable, deadline);
  if (is_idle) return wake == Wake::Ready && vm_.tick();
  return (wake == Wake::Ready && vm_.tick()) || give_up("the wait was cancelled");
}

// The server may stop reading until we do.
bool Link::flush() {
  int result = 0;
  while (is_sound() && (result = PQflush(handle_)) == 1) {
    watch(vm_, socket_, Readiness::Readable);
    if (wait_for(vm_, socket_, Readiness::Writable) != Wake::Ready || vm_.failed())
      return give_up("the wait was cancelled");
    if (!consume()) return false;
  }
  notice_closing();
  return is_sound() && result == 0;
}

void Link::pass_on_notices() {
  for (const std::string& notice : std::exchange(notices_, {})) {
    if (on_notice) on_notice(notice);
  }
}

Reply Link::next_reply() {
  std::size_t arrived = 0;
  TextCharge charge;
  for (bool is_first = true; PQisBusy(handle_) != 0; is_first = false) {
    pass_on_notices();
    if (!receive()) break;
    const int before = is_first ? 0 : platform::unread_bytes(socket_);
    if (!consume() || is_first) continue;
    const int taken = std::max(before - platform::unread_bytes(socket_), std::min(before, shortest_read));
    if (!vm_.heap.admit(taken)) give_up("out of memory");
    charge = TextCharge(vm_.heap, arrived += taken);
  }
  charge = {};
  // After a lost connection, libpq has a result that says so.
  if (is_broken_ || !is_own()) return {};
  Reply reply(vm_.heap, PQgetResult(handle_));
  notice_closing();
  has_leftovers_ = static_cast<bool>(reply);
  pass_on_notices();
  return reply;
}

Reply Link::last_reply() {
  Reply last;
  while (Reply reply = next_reply()) {
    const bool ends = is_copying(reply.status()) || PQstatus(handle_) == CONNECTION_BAD;
    if (!last || last.status() != PGRES_FATAL_ERROR) last = std::move(reply);
    if (ends) break;
  }
  return is_broken_ ? Reply() : std::move(last);
}

bool Link::skip_leftovers() {
  while (has_leftovers_ && is_sound()) {
    const ExecStatusType status = next_reply().status();
    if (status == PGRES_COPY_BOTH) return give_up("replication is not supported");
    if (status == PGRES_COPY_IN && (PQputCopyEnd(handle_, "COPY terminated by new PQexec") < 0 || !flush()))
      return false;
    for (int size = 0; status == PGRES_COPY_OUT && size >= 0;) {
      char* row = nullptr;
      size = PQgetCopyData(handle_, &row, 1);
      PQfreemem(row);
      if (size == 0 && !(receive() && consume())) return false;
    }
  }
  return true;
}

bool Link::begin(const std::function<int(PGconn*)>& send, std::size_t bytes) {
  ++commands_;
  if (!is_own()) give_up({});
  if (is_broken_) breakage_ = "no connection to the server";
  // libpq copies the whole request.
  if (is_broken_ || vm_.failed() || !skip_leftovers() || !vm_.heap.admit(bytes)) return false;
  has_leftovers_ = send(handle_) != 0;
  notice_closing();
  // If the writing fails, the server's reason is still to be read.
  if (has_leftovers_) flush();
  return has_leftovers_ && !is_broken_;
}

bool Link::begin(const char* sql) {
  return begin([&](PGconn* handle) { return PQsendQuery(handle, sql); }, std::string_view(sql).size());
}

bool Link::begin(const char* sql, const Parameters& parameters, bool gives_binary) {
  return begin(
      [&](PGconn* handle) {
        return PQsendQueryParams(handle, sql, parameters.count(), nullptr, parameters.values.data(),
                                 parameters.lengths.data(), parameters.formats.data(), gives_binary ? 1 : 0);
      },
      parameters.bytes);
}

std::string Link::message() const {
  std::string text = is_broken_ ? breakage_ : PQerrorMessage(handle_);
  while (text.ends_with('\n')) text.pop_back();
  return text;
}

bool Link::note_error(pdo::LastError& error, const Reply& reply) const {
  const char* state = PQresultErrorField(reply.get(), PG_DIAG_SQLSTATE);
  return error.set(state != nullptr ? state : "HY000", reply.status(), message());
}

}  // namespace minphp::pdo_pgsql
