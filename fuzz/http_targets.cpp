// The targets for what a server or a client reads from its peer.
#include <algorithm>
#include <vector>

#include "fuzz/targets.h"
#include "stdlib/servers/http/message_parser.h"
#include "stdlib/servers/http/websocket_codec.h"
#include "stdlib/support/multipart.h"

namespace minphp::fuzz {
namespace {

using namespace http;

// Bytes that arrive `step` at a time. Each offer is a block of its own, so that a read past its end is seen.
class Arrivals {
 public:
  Arrivals(std::string_view bytes, std::size_t step) : coming_(bytes), step_(step) {}

  bool receive() {
    const std::string_view more = coming_.substr(0, step_);
    coming_.remove_prefix(more.size());
    const std::string joined = std::string(offer()).append(more);
    held_ = std::vector(joined.begin(), joined.end());
    consumed_ = 0;
    return !more.empty();
  }
  [[nodiscard]] std::string_view offer() const {
    return std::string_view(held_.data(), held_.size()).substr(consumed_);
  }
  void consume(std::size_t count) {
    check(count <= offer().size(), "a reader consumes no more than it was offered");
    consumed_ += count;
  }

 private:
  std::string_view coming_;
  std::size_t step_;
  std::vector<char> held_;
  std::size_t consumed_ = 0;
};

std::size_t small_step(std::string_view input) { return 1 + (input.size() % 13); }

std::string frames_in(Arrivals arrivals, FrameReader::Sender sender) {
  constexpr std::size_t longest_message = 200;
  Heap heap;
  FrameReader reader(heap, sender, longest_message);
  std::string frames;
  while (arrivals.receive()) {
    for (;;) {
      const FrameReader::Step step = reader.read(arrivals.offer());
      if (step.violation) return frames + std::to_string(static_cast<int>(*step.violation));
      if (step.consumed == 0) break;
      arrivals.consume(step.consumed);
      if (!step.frame) continue;
      check(step.frame->payload.size() <= longest_message, "a message keeps to the limit");
      const String bytes = encode_frame(heap, *step.frame, Mask{'m', 'a', 's', 'k'});
      check(decode_frame(heap, bytes)->payload.view() == step.frame->payload.view(), "a frame survives a round trip");
      frames += bytes.view();
    }
  }
  return frames;
}

// Only whole messages count: a fault may show sooner when more has arrived.
std::string messages_in(Arrivals arrivals, MessageParser::Kind kind) {
  MessageParser parser(kind, {.head_size = 400, .field_count = 8, .body_size = 200});
  std::string messages;
  std::string message;
  while (arrivals.receive()) {
    for (bool wants_more = false; !wants_more;) {
      const MessageParser::Step step = parser.parse(arrivals.offer());
      if (step.has_failed()) return messages;
      arrivals.consume(step.consumed);
      wants_more = step.outcome == MessageParser::Outcome::NeedsMore;
      if (step.outcome == MessageParser::Outcome::Head) {
        message.assign(parser.head().method).append(parser.head().target).append(parser.head().reason);
        for (const Field& field : parser.head().fields) message.append(field.name).append(field.value);
      }
      message += step.body;
      if (!wants_more && parser.is_done()) messages += message + '\n';
    }
  }
  return messages;
}

}  // namespace

void read_multipart(std::string_view input) {
  const std::string_view first_line = input.substr(std::min(input.find("--"), input.size()));
  if (first_line.empty()) return;
  MultipartReader reader(input, first_line.substr(2, first_line.find('\r', 2) - 2));
  const char* reached = input.data();
  while (const std::optional<Part> part = reader.next()) {
    check(part->content.begin() >= reached && part->content.end() <= input.end(), "parts lie in the body, in order");
    reached = part->content.end();
  }
}

void read_websocket(std::string_view input) {
  for (const FrameReader::Sender sender : {FrameReader::Sender::Client, FrameReader::Sender::Server}) {
    check(frames_in({input, input.size()}, sender) == frames_in({input, small_step(input)}, sender),
          "frames do not depend on how the bytes arrive");
  }
  Heap heap;
  decode_frame(heap, input);
}

void read_http(std::string_view input) {
  for (const MessageParser::Kind kind : {MessageParser::Kind::Request, MessageParser::Kind::Response}) {
    check(messages_in({input, input.size()}, kind) == messages_in({input, small_step(input)}, kind),
          "messages do not depend on how the bytes arrive");
  }
}

}  // namespace minphp::fuzz
