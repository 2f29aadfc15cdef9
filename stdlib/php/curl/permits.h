// What the host's grants let one handle do
//
// libcurl opens sockets and files itself. Each socket is made by open_socket(), which sees every address, whether a
// redirect, a proxy or a name has led to it. A path is checked when it is set, but libcurl opens it later, and by then
// the script may have put a link there. So where paths are confined, they are checked again after any PHP code has run.
//
// Some of libcurl's features reach the system in ways that cannot be checked: they start programs, load libraries or
// use the keys of the process's user. Those are only for an engine that has every grant.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stdlib/php/curl/library.h"

namespace minphp::curl {

bool has_every_grant(Vm& vm);

class Permits {
 public:
  explicit Permits(Vm& vm) : vm_(&vm) {}

  // For a new handle, or one that was reset.
  void install(CURL* handle);
  // Each looks at an option that is being set, and gives the value for libcurl. Nothing, with a warning, if it is
  // refused. Null text puts the option back to its default.
  std::optional<long> admit(Call& call, CURLoption option, long number);
  std::optional<String> admit(Call& call, CURLoption option, const String& text, bool has_started);
  // Passes on what follows from the options: the protocols, and the environment's proxy.
  void apply(CURL* handle);
  // For the Location of a response.
  void expect_redirect(CURL* handle, std::string_view location) const;
  void check_files(CURL* handle);

  [[nodiscard]] bool may_open_file_url() const;
  // If so, a file is no longer granted, and no transfer may go on.
  [[nodiscard]] bool is_revoked() const { return is_revoked_; }
  // Whether libcurl writes a file when the handle goes.
  [[nodiscard]] bool saves_files() const;

 private:
  struct File {
    CURLoption option;
    String path;
  };

  std::optional<String> admit_file(Call& call, CURLoption option, const String& path, bool has_started);
  std::optional<long> admit_protocols(Call& call, CURLoption option, long protocols);
  void limit_protocols(CURL* handle) const;
  void choose_proxy(CURL* handle, std::string_view url) const;
  void choose_netrc(CURL* handle);

  Vm* vm_;
  std::vector<File> files_;
  String url_ = String::empty_string();
  long protocols_ = CURLPROTO_ALL;
  long redirect_protocols_ = CURLPROTO_HTTP | CURLPROTO_HTTPS | CURLPROTO_FTP | CURLPROTO_FTPS;
  bool has_own_proxy_ = false;
  bool has_own_exceptions_ = false;  // CURLOPT_NOPROXY
  bool uses_netrc_ = false;
  bool uploads_ = false;
  bool is_revoked_ = false;
};

}  // namespace minphp::curl
