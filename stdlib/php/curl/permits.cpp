#include "stdlib/php/curl/permits.h"

#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <cstring>

#include "base/platform/sockets.h"
#include "stdlib/io/local_files.h"
#include "stdlib/support/http_fields.h"

namespace minphp::curl {
namespace {

constexpr const char* empty_file = "/dev/null";

constexpr std::array read_files{CURLOPT_CAINFO,
                                CURLOPT_CAPATH,
                                CURLOPT_COOKIEFILE,
                                CURLOPT_CRLFILE,
                                CURLOPT_ISSUERCERT,
                                CURLOPT_NETRC_FILE,
                                CURLOPT_PINNEDPUBLICKEY,
                                CURLOPT_PROXY_CAINFO,
                                CURLOPT_PROXY_CAPATH,
                                CURLOPT_PROXY_CRLFILE,
                                CURLOPT_PROXY_ISSUERCERT,
                                CURLOPT_PROXY_PINNEDPUBLICKEY,
                                CURLOPT_PROXY_SSLCERT,
                                CURLOPT_PROXY_SSLKEY,
                                CURLOPT_SSH_KNOWNHOSTS,
                                CURLOPT_SSH_PRIVATE_KEYFILE,
                                CURLOPT_SSH_PUBLIC_KEYFILE,
                                CURLOPT_SSLCERT,
                                CURLOPT_SSLKEY};
constexpr std::array saved_files{CURLOPT_ALTSVC, CURLOPT_COOKIEJAR, CURLOPT_HSTS};
// A resolver over HTTPS opens its sockets unseen, active FTP listens, and an engine is a library of OpenSSL's.
constexpr std::array unchecked_options{CURLOPT_DOH_URL, CURLOPT_FTPPORT, CURLOPT_SSLENGINE};

bool is_among(std::span<const CURLoption> options, CURLoption option) {
  return std::ranges::find(options, option) != options.end();
}

FileAccess access_for(CURLoption option) {
  return is_among(saved_files, option) ? FileAccess::Write : FileAccess::Read;
}

// libcurl would hold the thread until someone opened the other end.
bool is_pipe(const char* path) {
  struct stat status{};
  return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool has_scheme(std::string_view url, std::string_view scheme_and_colon) {
  return equals_ignoring_case(url.substr(0, scheme_and_colon.size()), scheme_and_colon);
}

// Empty if it is not set.
std::string_view variable(Vm& vm, std::string_view name) {
  for (const auto& [known, value] : vm.system.environment()) {
    if (known == name) return value;
  }
  return "";
}

std::string_view variable_in_either_case(Vm& vm, std::string name) {
  const std::string_view value = variable(vm, name);
  std::ranges::transform(name, name.begin(), [](char byte) { return to_upper(byte); });
  // A web server makes HTTP_PROXY of a request's header.
  return !value.empty() || name == "HTTP_PROXY" ? value : variable(vm, name);
}

long protocols_named(std::string_view list) {
  struct Protocol {
    std::string_view name;
    long bit;
  };
#define MINPHP_BIT(name) \
  Protocol { #name, CURLPROTO_##name }
  constexpr std::array known{MINPHP_BIT(ALL),    MINPHP_BIT(DICT),   MINPHP_BIT(FILE),    MINPHP_BIT(FTP),
                             MINPHP_BIT(FTPS),   MINPHP_BIT(GOPHER), MINPHP_BIT(GOPHERS), MINPHP_BIT(HTTP),
                             MINPHP_BIT(HTTPS),  MINPHP_BIT(IMAP),   MINPHP_BIT(IMAPS),   MINPHP_BIT(LDAP),
                             MINPHP_BIT(LDAPS),  MINPHP_BIT(MQTT),   MINPHP_BIT(POP3),    MINPHP_BIT(POP3S),
                             MINPHP_BIT(RTMP),   MINPHP_BIT(RTMPE),  MINPHP_BIT(RTMPS),   MINPHP_BIT(RTMPT),
                             MINPHP_BIT(RTMPTE), MINPHP_BIT(RTMPTS), MINPHP_BIT(RTSP),    MINPHP_BIT(SCP),
                             MINPHP_BIT(SFTP),   MINPHP_BIT(SMB),    MINPHP_BIT(SMBS),    MINPHP_BIT(SMTP),
                             MINPHP_BIT(SMTPS),  MINPHP_BIT(TELNET), MINPHP_BIT(TFTP)};
#undef MINPHP_BIT
  long bits = 0;
  for (const Protocol& protocol : known) bits |= http::lists(list, protocol.name) ? protocol.bit : 0;
  return bits;
}

curl_socket_t open_socket(void* engine, curlsocktype /*purpose*/, curl_sockaddr* address) {
  System& system = static_cast<Vm*>(engine)->system;
  bool is_granted = system.allows(address->addr);
  if (is_granted && address->family == AF_UNIX) {
    const char* const path = reinterpret_cast<const sockaddr_un*>(&address->addr)->sun_path;
    is_granted = *path == '\0' || system.grants().all_files || system.resolve_granted(path, FileAccess::Write) == path;
  }
  errno = EACCES;
  return is_granted ? above_standard(platform::open_socket(address->family, address->socktype, address->protocol))
                    : CURL_SOCKET_BAD;
}

std::nullopt_t refuse(Call& call, CURLoption option) {
  call.warning(option_name(option), " needs every grant of files, processes and the network");
  return std::nullopt;
}

}  // namespace

bool has_every_grant(Vm& vm) {
  const SystemGrants& grants = vm.system.grants();
  return grants.all_files && grants.network && !grants.address_filter && grants.processes;
}

void Permits::install(CURL* handle) {
  *this = Permits(*vm_);
  curl_easy_setopt(handle, CURLOPT_OPENSOCKETFUNCTION, open_socket);
  curl_easy_setopt(handle, CURLOPT_OPENSOCKETDATA, vm_);
  // Signals are the host's.
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  // Without it, a transfer that is given up would hold the thread until its look-up of a name had ended.
  curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
  // Without these, OpenSSL would ask at the terminal.
  curl_easy_setopt(handle, CURLOPT_KEYPASSWD, "");
  curl_easy_setopt(handle, CURLOPT_PROXY_KEYPASSWD, "");
  for (const std::string_view setting : {"curl.cainfo", "openssl.cafile"}) {
    const std::string_view path = vm_->settings.get(setting).value_or("");
    if (path.empty()) continue;
    const std::optional<std::string> real = vm_->settings.is_from_host(setting, path)
                                                ? vm_->system.canonical(path)
                                                : vm_->system.resolve(path, FileAccess::Read);
    if (real) curl_easy_setopt(handle, CURLOPT_CAINFO, real->c_str());
  }
}

std::optional<long> Permits::admit(Call& call, CURLoption option, long number) {
  switch (option) {
    case CURLOPT_NOSIGNAL:
    case CURLOPT_QUICK_EXIT:
      return 1;
    case CURLOPT_PROTOCOLS:
    case CURLOPT_REDIR_PROTOCOLS:
      return admit_protocols(call, option, number);
    case CURLOPT_HTTPAUTH:
    case CURLOPT_PROXYAUTH:
    case CURLOPT_SOCKS5_AUTH:
      return has_every_grant(*vm_) ? number : number & ~static_cast<long>(CURLAUTH_NEGOTIATE | CURLAUTH_NTLM_WB);
    case CURLOPT_SSLENGINE_DEFAULT:
      return has_every_grant(*vm_) ? std::optional(number) : refuse(call, option);
    case CURLOPT_NETRC:
      uses_netrc_ = number != CURL_NETRC_IGNORED;
      return number;
    case CURLOPT_PUT:
    case CURLOPT_UPLOAD:
      uploads_ = number != 0;
      return number;
    default:
      return number;
  }
}

std::optional<long> Permits::admit_protocols(Call& call, CURLoption option, long protocols) {
  if ((protocols & CURLPROTO_FILE) != 0 && !vm_->system.base_folders.empty()) {
    call.warning("CURLPROTO_FILE cannot be activated when an open_basedir is set");
    return std::nullopt;
  }
  (option == CURLOPT_PROTOCOLS || option == CURLOPT_PROTOCOLS_STR ? protocols_ : redirect_protocols_) = protocols;
  return protocols;
}

std::optional<String> Permits::admit(Call& call, CURLoption option, const String& text, bool has_started) {
  if (is_among(read_files, option) || is_among(saved_files, option)) return admit_file(call, option, text, has_started);
  // libcurl keeps to the path that it has begun with, so that must stay the one that is checked.
  if (option == CURLOPT_URL && has_started && has_scheme(url_, "file:")) return std::nullopt;
  if (text && is_among(unchecked_options, option) && !has_every_grant(*vm_)) return refuse(call, option);
  if (option == CURLOPT_URL) url_ = text ? text : String::empty_string();
  if (option == CURLOPT_PROXY) has_own_proxy_ = static_cast<bool>(text);
  if (option == CURLOPT_NOPROXY) has_own_exceptions_ = static_cast<bool>(text);
  if (!text) return option == CURLOPT_KEYPASSWD || option == CURLOPT_PROXY_KEYPASSWD ? String::empty_string() : text;
  if (option == CURLOPT_PROTOCOLS_STR || option == CURLOPT_REDIR_PROTOCOLS_STR) {
    if (!admit_protocols(call, option, protocols_named(text))) return std::nullopt;
  }
  if (option == CURLOPT_UNIX_SOCKET_PATH && !text.empty()) {
    if (const std::optional<std::string> real = vm_->system.canonical(text)) return call.string(*real);
  }
  return text;
}

std::optional<String> Permits::admit_file(Call& call, CURLoption option, const String& path, bool has_started) {
  const bool is_pin = option == CURLOPT_PINNEDPUBLICKEY || option == CURLOPT_PROXY_PINNEDPUBLICKEY;
  const bool is_output = option == CURLOPT_COOKIEJAR && path && path == "-" && vm_->system.grants().standard_streams;
  // The old file stays in use until the transfer ends, and with these two options for good.
  const bool adds = has_started || (path && (option == CURLOPT_COOKIEFILE || option == CURLOPT_HSTS));
  String real = path;
  const bool is_file = path && !path.empty() && !is_output && !(is_pin && path.view().starts_with("sha256//"));
  if (is_file) {
    const std::optional<std::string> granted = granted_path(*vm_, path, access_for(option));
    const int error = granted ? ESPIPE : errno;
    // To OpenSSL, a colon would start another folder.
    const bool is_folder = option == CURLOPT_CAPATH || option == CURLOPT_PROXY_CAPATH;
    const bool has_more =
        is_folder && vm_->system.confines_paths() && granted && granted->find(':') != std::string::npos;
    if (!granted || has_more || is_pipe(granted->c_str())) {
      if (error != EPERM) call.warning("Cannot use ", path, " for ", option_name(option), ": ", std::strerror(error));
      return std::nullopt;
    }
    real = call.string(*granted);
  }
  std::erase_if(files_,
                [&](const File& file) { return file.option == option && (!adds || (is_file && file.path == real)); });
  if (is_file) files_.push_back({option, real});
  return real;
}

bool Permits::saves_files() const {
  return std::ranges::any_of(files_, [](const File& file) { return is_among(saved_files, file.option); });
}

bool Permits::may_open_file_url() const {
  if (!vm_->system.base_folders.empty()) return false;
  if (!has_scheme(url_, "file:")) return vm_->system.grants().all_files;
  // CURLOPT_PATH_AS_IS decides which of the two forms libcurl takes.
  return std::ranges::all_of(std::array{0, CURLU_PATH_AS_IS}, [this](int flags) {
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
    char* path = nullptr;
    if (curl_url_set(url.get(), CURLUPART_URL, url_.c_str(), static_cast<unsigned>(flags)) == CURLUE_OK) {
      curl_url_get(url.get(), CURLUPART_PATH, &path, CURLU_URLDECODE);
    }
    const std::unique_ptr<char, decltype(&curl_free)> held(path, curl_free);
    if (path == nullptr) return vm_->system.grants().all_files;
    return vm_->system.resolve(path, uploads_ ? FileAccess::Write : FileAccess::Read) && !is_pipe(path);
  });
}

void Permits::limit_protocols(CURL* handle) const {
  // Even the look-up of a name sends data out.
  long remote = vm_->system.grants().network ? CURLPROTO_HTTP | CURLPROTO_HTTPS : 0;
  if (has_every_grant(*vm_)) remote = CURLPROTO_ALL & ~CURLPROTO_FILE;
  const long first = is_revoked_ ? 0 : remote | (may_open_file_url() ? CURLPROTO_FILE : 0);
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS, protocols_ & first);
  curl_easy_setopt(handle, CURLOPT_REDIR_PROTOCOLS,
                   redirect_protocols_ & (vm_->system.confines_paths() ? remote : first));
}

// libcurl would ask the process's environment, which is not the engine's.
void Permits::choose_proxy(CURL* handle, std::string_view url) const {
  if (has_own_proxy_) return;
  const std::size_t end = url.substr(0, 16).find("://");
  const std::string scheme = end != std::string_view::npos ? lowercase(url.substr(0, end)) : "http";
  std::string_view proxy = variable_in_either_case(*vm_, scheme + "_proxy");
  if (proxy.empty()) proxy = variable_in_either_case(*vm_, "all_proxy");
  curl_easy_setopt(handle, CURLOPT_PROXY, std::string(proxy).c_str());
}

// libcurl would read the file in the home of the process's user.
void Permits::choose_netrc(CURL* handle) {
  if (!uses_netrc_ || std::ranges::find(files_, CURLOPT_NETRC_FILE, &File::option) != files_.end()) return;
  const std::optional<std::string> path =
      vm_->system.resolve(concat(variable(*vm_, "HOME"), "/.netrc"), FileAccess::Read);
  const bool is_usable = path && !is_pipe(path->c_str());
  if (is_usable) files_.push_back({CURLOPT_NETRC_FILE, String(vm_->heap, *path)});
  curl_easy_setopt(handle, CURLOPT_NETRC_FILE, is_usable ? path->c_str() : empty_file);
}

void Permits::apply(CURL* handle) {
  limit_protocols(handle);
  choose_proxy(handle, url_);
  choose_netrc(handle);
  if (has_own_exceptions_) return;
  curl_easy_setopt(handle, CURLOPT_NOPROXY, std::string(variable_in_either_case(*vm_, "no_proxy")).c_str());
}

void Permits::expect_redirect(CURL* handle, std::string_view location) const {
  if (has_scheme(location, "http:") || has_scheme(location, "https:")) choose_proxy(handle, location);
}

void Permits::check_files(CURL* handle) {
  if (is_revoked_ || !vm_->system.confines_paths() || (files_.empty() && !has_scheme(url_, "file:"))) return;
  const InLibrary scope(*vm_);
  is_revoked_ = std::ranges::any_of(files_, [this](const File& file) {
    return !vm_->system.resolve_granted(file.path, access_for(file.option)) || is_pipe(file.path.c_str());
  });
  limit_protocols(handle);
  if (!is_revoked_) return;
  for (const File& file : files_) {
    if (is_among(saved_files, file.option)) curl_easy_setopt(handle, file.option, empty_file);
    if (file.option == CURLOPT_COOKIEFILE) curl_easy_setopt(handle, file.option, nullptr);
  }
}

}  // namespace minphp::curl
