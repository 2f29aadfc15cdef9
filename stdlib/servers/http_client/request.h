// From what a script has set to the bytes of a request. No text of the script's can add a line to a head, and the
// framing is always this code's own.
#pragma once

#include <string>
#include <vector>

#include "stdlib/io/stream.h"
#include "stdlib/servers/http_client/connection.h"

namespace minphp::http_client {

// Bytes, or else a range of a file.
struct Piece {
  [[nodiscard]] std::int64_t size() const { return bytes ? static_cast<std::int64_t>(bytes.size()) : length; }

  String bytes;
  Ref<Stream> file;
  std::int64_t offset = 0;
  std::int64_t length = 0;
};

struct Upload {
  String name;
  String file_name;  // null for a plain field
  String type;       // may be null
  Piece content;
};

struct Draft {
  struct Field {
    std::string_view name;
    std::string value;
  };

  String method;  // null to go by the body
  String target;
  Array headers;                // the script's
  std::vector<Field> defaults;  // those of the same names replace these
  std::vector<Field> fixed;     // these replace those
  Value data;                   // a string, a form's array, or not set
  std::vector<Upload> uploads;
};

struct Request {
  // Each may run PHP code, and fails with a ValueError for what cannot be sent.
  static Request of(Call& call, const Draft& draft);
  static String format_headers(Call& call, const Array& headers, const std::vector<Draft::Field>& fixed = {});

  // Whether it may be sent again when it is not known to have arrived.
  [[nodiscard]] bool is_idempotent() const;
  bool send(Call& call, Connection& connection, Patience patience, std::size_t most_input) const;

  String method;
  String head;
  std::vector<Piece> body;
};

}  // namespace minphp::http_client
