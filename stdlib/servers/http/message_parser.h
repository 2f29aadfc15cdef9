// Reads HTTP/1.x messages as their bytes come, and refuses any whose framing two readers could disagree on.
// It copies nothing, waits for nothing and needs no engine.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace minphp::http {

struct Field {
  std::string_view name;
  std::string_view value;
};

// The views are of the bytes that the head was parsed from.
struct Head {
  // The value of the first field of that name, in any case.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;

  std::string_view method;  // of a request
  std::string_view target;
  int status = 0;  // of a response
  std::string_view reason;
  bool is_version_1_1 = true;
  std::vector<Field> fields;
  std::optional<std::uint64_t> content_length;
  bool is_chunked = false;
  bool keeps_alive = false;
  bool asks_for_upgrade = false;  // Connection names it
};

class MessageParser {
 public:
  enum class Kind : std::uint8_t { Request, Response, ResponseToHead };
  struct Limits {
    std::size_t head_size = 64 << 10;  // also of a chunk's first line, and of the trailer
    std::size_t field_count = 256;
    std::uint64_t body_size = UINT64_MAX;
  };
  enum class Outcome : std::uint8_t {
    NeedsMore,
    Head,  // head() is ready
    Body,  // `body` is its next part, which may be empty
    // After these, the connection is of no more use.
    Malformed,
    HeadTooLarge,
    BodyTooLarge,
    UnknownCoding,  // a Transfer-Encoding before the chunked one
  };
  struct Step {
    [[nodiscard]] bool has_failed() const { return outcome >= Outcome::Malformed; }

    Outcome outcome = Outcome::NeedsMore;
    std::size_t consumed = 0;  // even if it needs more
    std::string_view body;
  };

  MessageParser(Kind kind, Limits limits);
  ~MessageParser();

  // Offer again what it did not consume, with whatever has followed. After the end of a message it starts on the next:
  // a 1xx response is a message of its own. Trailers are checked and dropped.
  Step parse(std::string_view bytes);
  // Whether the last step ended its message. A head may do so.
  [[nodiscard]] bool is_done() const { return is_done_; }
  // Whether the message is whole if the connection ends here: it is done, or is a response that states no length.
  [[nodiscard]] bool may_end_here() const;
  [[nodiscard]] const Head& head() const { return head_; }

 private:
  class Grammar;
  template <bool is_request>
  class GrammarOf;

  Step parse_head(std::string_view bytes);
  [[nodiscard]] Outcome check_framing() const;

  std::unique_ptr<Grammar> grammar_;
  Head head_;
  Limits limits_;
  std::size_t searched_ = 0;  // for the end of the head
  Kind kind_;
  bool is_in_body_ = false;
  bool is_done_ = false;
};

}  // namespace minphp::http
