// From the target of a request to a file beneath the document root, by the rules of PHP's server.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cli::web_server {

struct Document {
  // Whether its name ends in ".php", in any case.
  [[nodiscard]] bool is_script() const;
  // For Content-Type; empty if the name does not tell.
  [[nodiscard]] std::string media_type() const;

  std::string file;       // empty if there is none
  std::string name;       // its path from the root, or else the whole path of the request
  std::string path_info;  // what follows that in the request
};

// The path is decoded, and then loses each "." and "..", before the file system sees it. So only a link that has been
// put beneath the root leads out of it. Nothing if the target is no path.
std::optional<Document> find_document(const std::string& root, std::string_view target);

}  // namespace cli::web_server
