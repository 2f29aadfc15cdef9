// The Debug Adapter Protocol's messages on a pair of descriptors
//
// Each is a header such as "Content-Length: 119\r\n\r\n", and then that many bytes of JSON. One thread receives, and
// any may send.
#pragma once

#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "minphp/result.h"

namespace minphp::api::detail {

using Json = nlohmann::json;

class Wire {
 public:
  // It takes over the bell (base/platform/bell.h).
  Wire(int input, int output, int bell) : input_(input), output_(output), bell_(bell) {}
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire();

  // The next message's body, or nothing at the end. After an error there is no telling where the next one starts.
  Result<std::optional<std::string>> receive();
  // It numbers the message, and replaces what is not UTF-8. If nobody reads any more, the message is dropped.
  void send(Json message);

  // Ends every wait, in any thread, from now on.
  void close();
  // For other waits: it is readable after close().
  [[nodiscard]] int bell() const { return bell_; }

 private:
  [[nodiscard]] bool wait_for(int descriptor, short event) const;
  bool read_more();

  int input_;
  int output_;
  int bell_;
  std::string received_;
  std::mutex sending_;
  std::int64_t sent_count_ = 0;
};

}  // namespace minphp::api::detail
