// Setting the options of a CurlHandle.
#include <algorithm>

#include "stdlib/php/curl/easy.h"
#include "stdlib/support/string_building.h"

namespace minphp::curl {
namespace {

// libcurl holds no pointer to the old values of these while a callback runs. Libraries set them to steer a redirect.
constexpr std::array changeable_texts{CURLOPT_URL,     CURLOPT_PROXY,  CURLOPT_NOPROXY,    CURLOPT_CUSTOMREQUEST,
                                      CURLOPT_REFERER, CURLOPT_COOKIE, CURLOPT_COOKIELIST, CURLOPT_USERAGENT};
// Null puts these back to their defaults, and is the empty string to any other.
constexpr std::array nullable_texts{CURLOPT_CUSTOMREQUEST,
                                    CURLOPT_FTPPORT,
                                    CURLOPT_RANGE,
                                    CURLOPT_FTP_ACCOUNT,
                                    CURLOPT_RTSP_SESSION_ID,
                                    CURLOPT_ACCEPT_ENCODING,
                                    CURLOPT_KRBLEVEL,
                                    CURLOPT_XOAUTH2_BEARER,
                                    CURLOPT_UNIX_SOCKET_PATH,
                                    CURLOPT_ABSTRACT_UNIX_SOCKET,
                                    CURLOPT_DOH_URL,
                                    CURLOPT_SSH_HOST_PUBLIC_KEY_SHA256};
// libcurl would put these in a request as they are.
constexpr std::array header_texts{CURLOPT_CUSTOMREQUEST,  CURLOPT_REFERER,       CURLOPT_COOKIE,
                                  CURLOPT_USERAGENT,      CURLOPT_RANGE,         CURLOPT_ACCEPT_ENCODING,
                                  CURLOPT_REQUEST_TARGET, CURLOPT_XOAUTH2_BEARER};
// In the order of Callback and Channel.
constexpr std::array callback_options{CURLOPT_WRITEFUNCTION,    CURLOPT_HEADERFUNCTION,      CURLOPT_READFUNCTION,
                                      CURLOPT_PROGRESSFUNCTION, CURLOPT_XFERINFOFUNCTION,    CURLOPT_FNMATCH_FUNCTION,
                                      CURLOPT_PREREQFUNCTION,   CURLOPT_SSH_HOSTKEYFUNCTION, CURLOPT_DEBUGFUNCTION};
constexpr std::array stream_options{CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_READDATA, CURLOPT_STDERR};

std::optional<std::size_t> place_in(std::span<const CURLoption> options, CURLoption option) {
  const auto found = std::ranges::find(options, option);
  return found != options.end() ? std::optional(static_cast<std::size_t>(found - options.begin())) : std::nullopt;
}

// Without any line breaks at its end. Null if it has another, which would start a header of its own, or the body.
String one_line(Heap& heap, const String& text) {
  const std::string_view line = text.view().substr(0, text.view().find_last_not_of("\r\n") + 1);
  return line.find_first_of("\r\n") == std::string_view::npos ? part_of(heap, text, line) : String();
}

// Each method converts the value first, since that may run PHP code which uses the handle.
class Setter {
 public:
  Setter(Call& call, Easy& easy, CURLoption option, Value value)
      : call_(call), vm_(call.vm()), easy_(easy), settings_(easy.settings), option_(option), value_(std::move(value)) {}

  bool set(std::size_t argument) {
    if (const auto place = place_in(callback_options, option_))
      return set_callback(argument, static_cast<Callback>(*place));
    if (const auto place = place_in(stream_options, option_)) return set_stream(static_cast<Channel>(*place));
    if (option_ == CURLOPT_POSTFIELDS) return set_content();
    if (option_ == CURLOPT_SHARE) return set_share();
    if (option_ == CURLOPT_PRIVATE) {
      std::swap(settings_.private_data, value_);
      return true;
    }
    if (option_ < CURLOPTTYPE_OBJECTPOINT || (option_ >= CURLOPTTYPE_OFF_T && option_ < CURLOPTTYPE_BLOB))
      return set_number();
    if (option_ >= CURLOPTTYPE_BLOB) return set_blob();
    return curl_easy_option_by_id(option_)->type == CURLOT_SLIST ? set_list() : set_text();
  }

 private:
  template <typename... Pieces>
  bool refuse(std::string_view error_class, const Pieces&... message) const {
    vm_.throw_new(error_class, call_.frame().function->name, "(): ", message...);
    return false;
  }

  template <typename Change>
  bool change_now(Change change) {
    const InLibrary scope(vm_);
    easy_.error = change();
    if (easy_.driver != nullptr) easy_.permits.apply(easy_.handle);
    return easy_.error == CURLE_OK;
  }

  template <typename Change>
  bool change_when_safe(Change change) {
    if (!easy_.has_started) return change_now(change);
    easy_.postponed[option_] = std::move(change);
    return true;
  }

  bool set_number() {
    long number = to_int(vm_, value_);
    if (option_ == CURLOPT_SSL_VERIFYHOST && number == 1) {
      call_.notice("CURLOPT_SSL_VERIFYHOST no longer accepts the value 1, value 2 will be used instead");
      number = 2;
    }
    const std::optional<long> admitted = call_.failed() ? std::nullopt : easy_.permits.admit(call_, option_, number);
    if (!admitted) return false;
    if (option_ == CURLOPT_MAXCONNECTS && number >= 0) settings_.most_connections = number;
    if (option_ == CURLOPT_NOPROGRESS) settings_.shows_progress = number == 0;
    if (option_ == CURLOPT_NOPROGRESS || option_ == CURLOPT_DNS_USE_GLOBAL_CACHE) return true;
    const auto change = [&easy = easy_, option = option_, given = *admitted] {
      return curl_easy_setopt(easy.handle, option, given);
    };
    return option_ == CURLOPT_UPLOAD_BUFFERSIZE || option_ == CURLOPT_BUFFERSIZE ? change_when_safe(change)
                                                                                 : change_now(change);
  }

  bool set_text() {
    String text = value_.is_null() && place_in(nullable_texts, option_) ? String() : to_string(vm_, value_);
    if (call_.failed()) return false;
    if (text && until_nul(text).size() < text.size())
      return refuse("ValueError", "cURL option must not contain any null bytes");
    if (text && place_in(header_texts, option_)) {
      text = one_line(vm_.heap, text);
      if (!text) return refuse("ValueError", "The ", option_name(option_), " option must not contain a line break");
    }
    const std::optional<String> admitted = easy_.permits.admit(call_, option_, text, easy_.has_started);
    if (!admitted || call_.failed()) return false;
    easy_.note_files();
    // It can read and write the files of the cookies at once.
    if (option_ == CURLOPT_COOKIELIST) easy_.permits.check_files(easy_.handle);
    const auto change = [&easy = easy_, option = option_, given = *admitted] {
      if (option != CURLOPT_COOKIELIST && easy.permits.is_revoked()) return CURLE_BAD_FUNCTION_ARGUMENT;
      return curl_easy_setopt(easy.handle, option, given ? given.c_str() : nullptr);
    };
    return place_in(changeable_texts, option_) ? change_now(change) : change_when_safe(change);
  }

  bool set_blob() {
    const String bytes = to_string(vm_, value_);
    return !call_.failed() && change_when_safe([&easy = easy_, option = option_, bytes] {
      const curl_blob blob{const_cast<char*>(bytes.c_str()), bytes.size(), CURL_BLOB_COPY};
      return curl_easy_setopt(easy.handle, option, &blob);
    });
  }

  bool set_list() {
    if (!value_.is_array())
      return refuse("TypeError", "The ", option_name(option_), " option must have an array value");
    const bool is_headers = option_ == CURLOPT_HTTPHEADER || option_ == CURLOPT_PROXYHEADER;
    const std::size_t bytes = value_.as_array().size() * (sizeof(String) + sizeof(curl_slist));
    if (!vm_.heap.admit(bytes)) return false;
    auto list = std::make_shared<TextList>();
    list->charge = TextCharge(vm_.heap, bytes);
    list->links.reserve(value_.as_array().size());
    for (const auto [key, each] : value_.as_array()) {
      String& text = list->texts.emplace_back(to_string(vm_, each));
      if (call_.failed() || !tick_for_text(vm_, text.size())) return false;
      if (is_headers) text = one_line(vm_.heap, text);
      if (!text) {
        return refuse("ValueError", "The ", option_name(option_), " option must have only one header in each item");
      }
      list->links.push_back({const_cast<char*>(text.c_str()), nullptr});
      if (list->links.size() > 1) list->links.end()[-2].next = &list->links.back();
    }
    curl_slist* const first = list->links.empty() ? nullptr : list->links.data();
    std::swap(list, settings_.lists[option_]);
    if (list && easy_.has_started) easy_.replaced_lists.push_back(std::move(list));
    return change_now([&] { return curl_easy_setopt(easy_.handle, option_, first); });
  }

  bool set_content() {
    const bool has_fields = value_.is_array() || value_.is_object();
    const Array given = has_fields ? to_array(vm_, value_) : Array();
    const String content = has_fields ? String::empty_string() : to_string(vm_, value_);
    std::optional<std::vector<FormField>> fields = call_.failed() ? std::nullopt : read_fields(call_, given);
    if (!fields) return false;
    // The change leaves the old form here, which may close a script's stream as it goes.
    const auto form = std::make_shared<std::shared_ptr<Form>>(
        given.empty() ? nullptr : std::make_shared<Form>(easy_, std::move(*fields)));
    return change_when_safe([&easy = easy_, content, form] {
      std::swap(easy.form, *form);
      easy.settings.content = content;
      curl_easy_setopt(easy.handle, CURLOPT_MIMEPOST, nullptr);
      curl_easy_setopt(easy.handle, CURLOPT_POSTFIELDS, easy.form ? nullptr : content.c_str());
      curl_easy_setopt(easy.handle, CURLOPT_POSTFIELDSIZE_LARGE,
                       static_cast<curl_off_t>(easy.form ? -1 : length_of(content)));
      return easy.form ? curl_easy_setopt(easy.handle, CURLOPT_MIMEPOST, easy.form->mime) : CURLE_OK;
    });
  }

  bool set_share() {
    std::shared_ptr<CURLSH> share = share_in(value_);
    return !share || change_when_safe([&easy = easy_, share] {
      const CURLcode outcome = curl_easy_setopt(easy.handle, CURLOPT_SHARE, share.get());
      easy.share = share;
      return outcome;
    });
  }

  Sink& sink_of(Channel channel) const {
    return channel == Channel::Write ? settings_.body_sink : settings_.header_sink;
  }
  static Sink default_sink(Channel channel) { return channel == Channel::Write ? Sink::Output : Sink::Nowhere; }

  bool set_callback(std::size_t argument, Callback which) {
    Callable callback = callback_option(call_, argument, option_name(option_), value_);
    if (call_.failed()) return false;
    if (which == Callback::Write || which == Callback::Header) {
      const Channel channel = which == Callback::Write ? Channel::Write : Channel::Header;
      sink_of(channel) = callback ? Sink::Callback : settings_.stream(channel) ? Sink::Stream : default_sink(channel);
    }
    std::swap(settings_.callback(which), callback);
    if (which == Callback::Match || which == Callback::HostKey) easy_.install_callbacks();
    return true;
  }

  bool set_stream(Channel channel) {
    Ref<Stream> stream(as_stream(value_));
    if (!stream && !value_.is_null()) {
      return refuse("TypeError", "supplied ", value_.is_resource() ? "resource" : "argument",
                    " is not a valid File-Handle resource");
    }
    const std::string_view mode = stream && stream->mode ? stream->mode.view() : "r+";
    if (channel != Channel::Read && mode.starts_with('r') && mode.find('+') == std::string_view::npos) {
      return refuse("ValueError", "The provided file handle must be writable");
    }
    if (channel == Channel::Write || channel == Channel::Header)
      sink_of(channel) = stream ? Sink::Stream : default_sink(channel);
    std::swap(settings_.stream(channel), stream);
    return true;
  }

  Call& call_;
  Vm& vm_;
  Easy& easy_;
  Settings& settings_;
  CURLoption option_;
  Value value_;
};

}  // namespace

bool Easy::set_option(Call& call, std::size_t argument, std::int64_t option, const Value& value) {
  // Its driver may have gone without a chance to do this.
  if (!has_started) apply_postponed_options();
  error = CURLE_OK;
  if (option == own_option::binary_transfer) return true;
  if (option == own_option::return_transfer) {
    settings.body_sink = to_int(vm, value) != 0 ? Sink::Returned : Sink::Output;
  } else if (option == own_option::safe_upload) {
    if (!is_truthy(value))
      vm.throw_new("ValueError", call.frame().function->name, "(): Disabling safe uploads is no longer supported");
  } else if (option == own_option::header_out && settings.callback(Callback::Debug)) {
    vm.throw_new("ValueError",
                 "CURLINFO_HEADER_OUT option must not be set when the CURLOPT_DEBUGFUNCTION option is set");
  } else if (option == own_option::header_out) {
    settings.keeps_request_head = to_int(vm, value) == 1;
    curl_easy_setopt(handle, CURLOPT_VERBOSE, settings.keeps_request_head ? 1L : 0L);
  } else if (option_name(option).empty()) {
    call.value_error(2, argument == 2 ? "must contain only valid cURL options" : "is not a valid cURL option");
  } else {
    return Setter(call, *this, static_cast<CURLoption>(option), value).set(argument) && !vm.failed();
  }
  return !vm.failed();
}

void Easy::apply_postponed_options() {
  replaced_lists.clear();
  if (postponed.empty()) return;
  const auto changes = std::exchange(postponed, {});
  permits.check_files(handle);
  const InLibrary scope(vm);
  for (const auto& [option, change] : changes) change();
}

}  // namespace minphp::curl
