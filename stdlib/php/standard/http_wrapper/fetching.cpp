#include "stdlib/php/standard/http_wrapper/fetching.h"

#include "stdlib/io/context.h"
#include "stdlib/io/filter.h"
#include "stdlib/php/standard/http_wrapper/request.h"
#include "stdlib/php/standard/network/connections.h"
#include "stdlib/support/http_fields.h"

namespace minphp::http_wrapper {
namespace {

constexpr std::size_t longest_head = 1 << 20;

std::string_view without_ending(std::string_view line) { return line.substr(0, line.find_last_not_of("\r\n \t") + 1); }

int status_in(std::string_view line) {
  constexpr std::size_t start = std::string_view("HTTP/1.1 ").size();
  return line.size() > start ? static_cast<int>(string_to_int(line.substr(start, 4))) : 0;
}

// Tells the context's callback of the bytes that pass.
class Progress final : public Filter {
 public:
  Progress(Vm& /*vm*/, std::int64_t total) : total_(total) {}

  FilterStatus pass(Call& call, Brigade& data, std::size_t& consumed, Flush flush) override {
    const Ref<Resource> context = stream != nullptr ? stream->context : nullptr;
    const std::int64_t before = done_;
    for (const String& piece : data) done_ += length_of(piece);
    consumed += static_cast<std::size_t>(done_ - before);
    if (done_ > before)
      notify(call.vm(), context, {.code = Notification::Progress, .transferred = done_, .total = total_});
    if (flush == Flush::Closing && !std::exchange(has_ended_, true)) {
      notify(call.vm(), context, {.code = Notification::Completed, .transferred = done_, .total = total_});
    }
    return FilterStatus::PassedOn;
  }

 private:
  std::int64_t total_;
  std::int64_t done_ = 0;
  bool has_ended_ = false;
};

struct Response {
  String status_line;
  int status = 0;
  std::string location;
  std::optional<std::int64_t> length;
  bool is_chunked = false;
  bool is_decoded = false;
};

class Fetching {
 public:
  Fetching(Call& call, Opening& opening, Wanted wanted)
      : call_(call), opening_(opening), context_(opening.options.context), wanted_(wanted) {}

  [[nodiscard]] std::optional<Array> headers() const { return has_connected_ ? std::optional(headers_) : std::nullopt; }

  Ref<Stream> run() {
    if (opening_.mode.find_first_of("awx+") != std::string_view::npos) {
      fail("HTTP wrapper does not support writeable connections");
      return nullptr;
    }
    if (!request_.prepare(call_.vm(), opening_.url, context_, opening_.problem) || !read_options()) return nullptr;
    for (; connect() && send() && read_head(); --requests_left_) {
      const bool is_last = takes_errors_ && requests_left_ == 1;
      if (response_.location.empty() ? is_accepted() : !follows() || is_last) return begin_body();
      if (response_.location.empty()) {
        fail(concat("HTTP request failed! ", response_.status_line));
        break;
      }
      tell({.code = Notification::Redirected, .message = response_.location});
      if (!request_.follow(response_.location, response_.status, opening_.problem)) break;
      if (requests_left_ <= 1 && !fail("Redirection limit reached, aborting")) break;
    }
    return nullptr;
  }

 private:
  [[nodiscard]] Value option(std::string_view name) const { return context_option(context_, "http", name); }
  void tell(const Notice& notice) const { notify(call_.vm(), context_, notice); }
  bool fail(std::string reason) {
    opening_.problem = std::move(reason);
    return false;
  }

  bool read_options() {
    constexpr std::int64_t longest_timeout = INT64_MAX / 1'000'000;
    const Value timeout = option("timeout");
    timeout_ = timeout.is_undefined() ? default_socket_timeout(call_.vm()) : to_float(call_.vm(), timeout);
    if (!(timeout_ <= static_cast<double>(longest_timeout)))
      return fail(concat("timeout must be lower than ", longest_timeout));
    if (const Value most = option("max_redirects"); !most.is_undefined()) requests_left_ = to_int(call_.vm(), most);
    takes_errors_ = wanted_ == Wanted::Headers || is_truthy(option("ignore_errors"));
    return !call_.failed();
  }

  [[nodiscard]] bool is_success() const {
    return (response_.status >= 200 && response_.status < 400) || response_.status == 101;
  }
  [[nodiscard]] bool is_accepted() const { return takes_errors_ || is_success(); }
  [[nodiscard]] bool follows() const {
    if (const Value given = option("follow_location"); !given.is_undefined()) return is_truthy(given);
    return (response_.status >= 300 && response_.status <= 303) || response_.status == 307 || response_.status == 308;
  }

  bool connect() {
    const Url& url = request_.url;
    const std::string own = concat(url.is_secure ? "ssl://" : "tcp://", url.host_and_port());
    head_size_ = 0;
    socket_ = nullptr;
    if (call_.failed()) return false;
    SocketError error;
    socket_ = connect_stream(call_, request_.proxy.empty() ? own : request_.proxy, context_, timeout_, error);
    if (!socket_) return fail(std::move(error.message));
    socket_->timeout = timeout_;
    socket_->uri = call_.string(own);
    if (request_.needs_tunnel() && !open_tunnel()) return fail("Cannot connect to HTTPS server through proxy");
    has_connected_ = true;
    tell({.code = Notification::Connect});
    return !call_.failed();
  }

  bool open_tunnel() {
    if (!has_tls(call_.vm()) || !write(request_.tunnel_head())) return false;
    String line = next_line();
    const bool is_granted = line && status_in(line) / 100 == 2;
    while (line && !without_ending(line).empty()) line = next_line();
    std::string problem;
    return is_granted && line &&
           secure_stream(call_, *socket_, any_tls_version | tls_client_bit, deadline_after(timeout_), problem);
  }

  bool write(std::string_view bytes) { return !call_.failed() && socket_->write(call_, bytes) == bytes.size(); }

  // A server may answer without reading all of it, so a write that fails is left for the read to show.
  bool send() {
    constexpr std::size_t longest_joined = 64 << 10;
    if (request_.authenticates()) tell({.code = Notification::AuthRequired});
    std::string head = request_.head(call_);
    const std::string_view content = request_.content ? request_.content.view() : "";
    if (content.size() <= longest_joined) {
      write(head.append(content));
    } else if (write(head)) {
      write(content);
    }
    return !call_.failed();
  }

  // Null at the end, and if the head grows too long.
  String next_line() {
    String line = head_size_ < longest_head ? socket_->read_line(call_, longest_head - head_size_) : String();
    head_size_ += line ? line.size() : 0;
    return call_.failed() || head_size_ >= longest_head || socket_->timed_out ? String() : line;
  }

  bool read_status() {
    String line = next_line();
    while (line && status_in(line) / 100 == 1 && status_in(line) != 101) {
      line = next_line();
      while (line && !equals_ignoring_case(line.view().substr(0, 6), "HTTP/1")) line = next_line();
    }
    if (!line) return fail("HTTP request failed!");
    response_ = {.status_line = line, .status = status_in(line)};
    headers_.edit(call_.heap()).append(call_.string(without_ending(line)));
    if (!is_success()) {
      tell({.code = response_.status == 403 ? Notification::AuthResult : Notification::Failure,
            .is_error = true,
            .message = line.view(),
            .message_code = response_.status});
    }
    return true;
  }

  bool read_head() {
    if (!read_status()) return false;
    std::string header;
    for (String line = next_line(); line && line != "\r\n" && line != "\n"; line = next_line()) {
      const char first = line.view()[0];
      if (first == '\r') return fail("HTTP invalid header name (cannot start with CR character)!");
      if (first != ' ' && first != '\t') {
        if (!take_header(header)) return false;
        header = without_ending(line);
      } else if (header.empty()) {
        return fail("HTTP invalid response format (folding header at the start)!");
      } else if (const std::string_view more = http::trimmed(without_ending(line)); !more.empty()) {
        header.append(" ").append(more);
      }
    }
    if (head_size_ >= longest_head) return fail("HTTP response headers are too long");
    if (socket_->timed_out) return fail("HTTP request failed!");
    return take_header(header) && !call_.failed();
  }

  bool take_header(std::string_view line) {
    if (line.empty()) return true;
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return fail("HTTP invalid response format (no colon in header line)!");
    if (line.find_first_of(" \t") < colon) return fail("HTTP invalid response format (space in header name)!");
    const std::string_view value = http::trimmed(line.substr(colon + 1));
    if (is_header(line, "location")) {
      response_.location = value;
    } else if (is_header(line, "content-type")) {
      tell({.code = Notification::MimeTypeIs, .message = value});
    } else if (is_header(line, "content-length") && !value.empty() && is_digit(value[0])) {
      response_.length = string_to_int(value);
      tell({.code = Notification::FileSizeIs, .message = line, .total = response_.length.value_or(0)});
    } else if (is_header(line, "transfer-encoding") && equals_ignoring_case(value.substr(0, 7), "chunked")) {
      const Value decodes = option("auto_decode");
      response_.is_chunked = true;
      response_.is_decoded = wanted_ == Wanted::Body && (decodes.is_undefined() || is_truthy(decodes));
      if (response_.is_decoded) return true;
    }
    headers_.edit(call_.heap()).append(call_.string(line));
    return true;
  }

  bool add_filter(const Ref<Filter>& filter) {
    return filter && !call_.failed() && socket_->add_filter(call_, filter, Direction::Reading);
  }

  Ref<Stream> begin_body() {
    socket_->begin_message(response_.is_chunked ? 0 : response_.length.value_or(INT64_MAX));
    socket_->mode = call_.string(opening_.mode);
    socket_->wrapper_data = headers_;
    if (context_ && static_cast<StreamContext&>(*context_).notification.is_set()) {
      const std::int64_t total = response_.length.value_or(0);
      tell({.code = Notification::Progress, .total = total});
      if (wanted_ == Wanted::Body && !add_filter(make_resource<Progress>(call_.vm(), total))) return nullptr;
    }
    if (response_.is_decoded && !add_filter(make_filter(call_, "dechunk", {}))) return nullptr;
    return socket_;
  }

  Call& call_;
  Opening& opening_;
  Ref<Resource> context_;
  Wanted wanted_;
  Array headers_;
  Request request_;
  Response response_;
  Ref<SocketStream> socket_;
  double timeout_ = 0;
  std::int64_t requests_left_ = 20;
  std::size_t head_size_ = 0;
  bool takes_errors_ = false;
  bool has_connected_ = false;
};

}  // namespace

Ref<Stream> fetch(Call& call, Opening& opening, Wanted wanted, std::optional<Array>& headers) {
  Fetching fetching(call, opening, wanted);
  Ref<Stream> stream = fetching.run();
  headers = fetching.headers();
  return stream;
}

}  // namespace minphp::http_wrapper
