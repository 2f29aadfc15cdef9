// A CurlHandle
//
// libcurl always has the same callbacks, which are in callbacks.cpp, and they look here for what the script has asked.
// Settings is all that the script has set and libcurl does not copy, so that a clone is one assignment.
//
// A script can set options in the middle of a transfer, when libcurl may still be pointing to their old values. Those
// that cannot be changed safely then are postponed until the handle has left its driver.
#pragma once

#include <functional>
#include <map>

#include "stdlib/php/curl/driver.h"
#include "stdlib/php/curl/form.h"
#include "stdlib/php/curl/permits.h"

namespace minphp::curl {

enum class Callback : std::uint8_t { Write, Header, Read, Progress, Transfer, Match, Request, HostKey, Debug, Count };
enum class Channel : std::uint8_t { Write, Header, Read, Log, Count };
// Where a body or its headers go.
enum class Sink : std::uint8_t { Nowhere, Output, Returned, Stream, Callback };

// An option's list of texts.
struct TextList {
  std::vector<String> texts;
  std::vector<curl_slist> links;
  TextCharge charge;
};

struct Settings {
  Callable& callback(Callback which) { return callbacks[static_cast<std::size_t>(which)]; }
  Ref<Stream>& stream(Channel which) { return streams[static_cast<std::size_t>(which)]; }

  std::array<Callable, static_cast<std::size_t>(Callback::Count)> callbacks;
  std::array<Ref<Stream>, static_cast<std::size_t>(Channel::Count)> streams;
  std::map<CURLoption, std::shared_ptr<TextList>> lists;
  Value private_data;
  String content;  // of CURLOPT_POSTFIELDS
  Sink body_sink = Sink::Output;
  Sink header_sink = Sink::Nowhere;
  long most_connections = 5;
  bool shows_progress = false;
  bool keeps_request_head = false;
};

class Easy final : public HandleState {
 public:
  static constexpr std::string_view refuses_new = "Cannot directly construct CurlHandle, use curl_init() instead";

  explicit Easy(Vm& vm);
  ~Easy() override;
  void copy_from(Vm& vm, Object& original);
  void trace(Tracer& tracer) const override;

  static Easy& of(CURL* handle);
  [[nodiscard]] Object& object() const { return Object::holding(*this); }

  // Takes over a copy that libcurl has made of another's handle.
  void adopt(CURL* copy, const Easy& original);
  // Starts again on a new handle, and gives up the old one without freeing it.
  CURL* abandon_handle();
  // Frees the handle, which writes its files, and starts again.
  void close();
  void reset();
  // Where its files must be written when the script ends.
  void note_files();

  // As curl_exec().
  CURLcode perform();
  // Warns of streams that the script has closed, and forgets them.
  void drop_closed_streams(Call& call);
  void begin_transfer();

  // Runs PHP code for one of libcurl's callbacks. False if the transfer must end.
  template <typename Work>
  bool call_back(Work work) {
    if (driver == nullptr || driver->current_run() == nullptr) return false;
    const LibraryScope::Pause pause;
    Call call = running_call(vm);
    if (!log.empty()) deliver_log(call);
    if (!vm.failed()) work(call);
    const bool has_failed = vm.failed();
    driver->current_run()->put_exception_aside();
    driver->check_files();
    return !has_failed && !permits.is_revoked();
  }

  // As curl_setopt(), whose last argument has this number.
  bool set_option(Call& call, std::size_t argument, std::int64_t option, const Value& value);
  void apply_postponed_options();
  void install_callbacks();

  CURL* handle = nullptr;
  Driver* driver = nullptr;  // the one that it has joined
  bool has_started = false;  // its driver has run since
  Settings settings;
  Permits permits{vm};
  std::shared_ptr<Form> form;
  std::shared_ptr<CURLSH> share;
  std::map<CURLoption, std::function<CURLcode()>> postponed;
  std::vector<std::shared_ptr<TextList>> replaced_lists;  // in this transfer

  // Of the last transfer.
  String body = String::empty_string();
  String request_head;
  // libcurl reports what it is doing from places where no PHP code may run, so that is delivered later.
  std::vector<std::pair<curl_infotype, String>> log;
  CURLcode error = CURLE_OK;
  std::array<char, CURL_ERROR_SIZE> error_text{};

 private:
  void set_defaults();
  void deliver_log(Call& call);
  void free_handle();

  std::unique_ptr<Driver> own_driver_;  // it keeps the connections between calls of curl_exec()
  std::unordered_set<Easy*>* listed_in_ = nullptr;
};

// For a callback that an option is set to. Empty, with a TypeError unless the value is null, if it is none.
Callable callback_option(Call& call, std::size_t argument, std::string_view option, const Value& value);

}  // namespace minphp::curl
