#include "cli/web_server/document_root.h"

#include <sys/stat.h>

#include <charconv>
#include <climits>

#include "base/text.h"

namespace cli::web_server {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// clang-format off
constexpr std::pair<std::string_view, std::string_view> media_types[] = {
    {"html", "text/html"}, {"htm", "text/html"}, {"css", "text/css"}, {"js", "text/javascript"},
    {"mjs", "text/javascript"}, {"txt", "text/plain"}, {"text", "text/plain"}, {"log", "text/plain"},
    {"ini", "text/plain"}, {"conf", "text/plain"}, {"csv", "text/csv"}, {"tsv", "text/tab-separated-values"},
    {"md", "text/markdown"}, {"ics", "text/calendar"}, {"vtt", "text/vtt"}, {"yaml", "text/yaml"}, {"yml", "text/yaml"},
    {"png", "image/png"}, {"apng", "image/apng"}, {"gif", "image/gif"}, {"jpg", "image/jpeg"}, {"jpeg", "image/jpeg"},
    {"jpe", "image/jpeg"}, {"svg", "image/svg+xml"}, {"svgz", "image/svg+xml"}, {"webp", "image/webp"},
    {"avif", "image/avif"}, {"heic", "image/heic"}, {"jxl", "image/jxl"}, {"ico", "image/vnd.microsoft.icon"},
    {"bmp", "image/bmp"}, {"tif", "image/tiff"}, {"tiff", "image/tiff"}, {"woff", "font/woff"}, {"woff2", "font/woff2"},
    {"ttf", "font/ttf"}, {"otf", "font/otf"}, {"eot", "application/vnd.ms-fontobject"}, {"json", "application/json"},
    {"map", "application/json"}, {"jsonld", "application/ld+json"}, {"webmanifest", "application/manifest+json"},
    {"xml", "application/xml"}, {"xsl", "application/xml"}, {"xsd", "application/xml"},
    {"xslt", "application/xslt+xml"}, {"xhtml", "application/xhtml+xml"}, {"rss", "application/rss+xml"},
    {"atom", "application/atom+xml"}, {"wsdl", "application/wsdl+xml"}, {"wasm", "application/wasm"},
    {"pdf", "application/pdf"}, {"rtf", "application/rtf"}, {"epub", "application/epub+zip"},
    {"zip", "application/zip"}, {"gz", "application/gzip"}, {"tar", "application/x-tar"},
    {"bz2", "application/x-bzip2"}, {"xz", "application/x-xz"}, {"7z", "application/x-7z-compressed"},
    {"bin", "application/octet-stream"}, {"doc", "application/msword"}, {"xls", "application/vnd.ms-excel"},
    {"ppt", "application/vnd.ms-powerpoint"}, {"odt", "application/vnd.oasis.opendocument.text"},
    {"ods", "application/vnd.oasis.opendocument.spreadsheet"},
    {"odp", "application/vnd.oasis.opendocument.presentation"},
    {"docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {"xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
    {"pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
    {"mp3", "audio/mpeg"}, {"m4a", "audio/mp4"}, {"ogg", "audio/ogg"}, {"oga", "audio/ogg"}, {"opus", "audio/ogg"},
    {"wav", "audio/wave"}, {"flac", "audio/x-flac"}, {"mp4", "video/mp4"}, {"webm", "video/webm"}, {"ogv", "video/ogg"},
    {"mov", "video/quicktime"}, {"mpeg", "video/mpeg"}, {"mpg", "video/mpeg"}, {"avi", "video/x-msvideo"}};
// clang-format on

std::string_view extension_of(std::string_view path) {
  const std::size_t dot = path.find_last_of("./");
  return dot != npos && path[dot] == '.' ? path.substr(dot + 1) : "";
}

std::string decoded(std::string_view text) {
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(1)) {
    unsigned char byte = text[0];
    unsigned char escaped = 0;
    if (byte == '%' && text.size() > 2 && std::from_chars(&text[1], &text[2] + 1, escaped, 16).ptr == &text[2] + 1) {
      byte = escaped;
      text.remove_prefix(2);
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

// It starts with a slash, and has no empty part but the last.
std::string normalised(std::string_view path) {
  std::string result = "/";
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    const std::string_view with_slash = path.substr(0, part.size() + 1);
    path.remove_prefix(with_slash.size());
    if (part == ".." && result.size() > 1) result.resize(result.rfind('/', result.size() - 2) + 1);
    if (!part.empty() && part != "." && part != "..") result += with_slash;
  }
  return result;
}

// A proxy sends the whole URL.
std::optional<std::string_view> path_in(std::string_view target) {
  target = target.substr(0, target.find_first_of("?#"));
  if (target.starts_with('/') || target == "*") return target;
  const std::size_t scheme = target.find("://");
  if (scheme == npos) return std::nullopt;
  return target.substr(std::min(target.find('/', scheme + 3), target.size()));
}

// 0 if nothing is there.
mode_t type_of(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 ? file.st_mode & S_IFMT : 0;
}

}  // namespace

bool Document::is_script() const { return minphp::equals_ignoring_case(extension_of(file), "php"); }

std::string Document::media_type() const {
  for (const auto& [extension, type] : media_types) {
    if (minphp::equals_ignoring_case(extension, extension_of(file)))
      return minphp::concat(type, type.starts_with("text/") ? "; charset=UTF-8" : "");
  }
  return {};
}

std::optional<Document> find_document(const std::string& root, std::string_view target) {
  const std::optional<std::string_view> sent = path_in(target);
  const std::string path = normalised(decoded(sent.value_or("")));
  if (!sent || path.find('\0') != npos) return std::nullopt;
  // The longest start of the path that exists decides.
  std::size_t end = path.size() < PATH_MAX ? path.size() : path.rfind('/', PATH_MAX);
  mode_t type = 0;
  while ((type = type_of(root + path.substr(0, end))) == 0 && end > 0) end = path.rfind('/', end - 1);
  const std::string name = path.substr(0, end);
  if (type == S_IFREG) return Document{root + name, name, path.substr(end)};
  for (const std::string_view index : {"index.php", "index.html"}) {
    const std::string inside = minphp::concat(name, name.ends_with('/') ? "" : "/", index);
    if (type == S_IFDIR && type_of(root + inside) == S_IFREG) return Document{root + inside, inside, path.substr(end)};
  }
  return Document{.file = {}, .name = path, .path_info = {}};
}

}  // namespace cli::web_server
