// The server's engines. Each serves one request at a time, and keeps the code that it has compiled for the next.
#pragma once

#include <minphp/minphp.h>
#include <minphp/web.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

namespace cli::web_server {

class EnginePool {
 public:
  // It makes the first engine, and so throws if the options are refused.
  explicit EnginePool(minphp::Options options);

  // As minphp::web::serve(), on an engine that is free. Any thread may call it.
  minphp::Result<minphp::web::Response> serve(const minphp::web::Request& request, const minphp::web::Page& page,
                                              const minphp::web::Sink& sink);
  // The setting post_max_size in bytes, or 0 for no limit.
  [[nodiscard]] std::int64_t largest_post() const { return largest_post_; }
  [[nodiscard]] const std::string& php_version() const { return php_version_; }

 private:
  struct Member {
    explicit Member(const minphp::Options& options);

    const minphp::web::Request* request = nullptr;
    minphp::Engine engine;
    std::chrono::steady_clock::time_point idle_since;
  };

  std::unique_ptr<Member> take();
  void give_back(std::unique_ptr<Member> member);

  minphp::Options options_;
  std::int64_t largest_post_ = 0;
  std::string php_version_;
  unsigned cores_;
  std::mutex mutex_;
  std::condition_variable has_idle_;
  std::vector<std::unique_ptr<Member>> idle_;  // the warmest last
  unsigned busy_count_ = 0;
};

}  // namespace cli::web_server
