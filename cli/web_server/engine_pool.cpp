#include "cli/web_server/engine_pool.h"

#include <map>
#include <thread>

namespace cli::web_server {

using minphp::Result;
using minphp::web::Response;
using std::chrono::milliseconds;

// The three functions that PHP has only in a server.
EnginePool::Member::Member(const minphp::Options& options) : engine(options) {
  const auto request_headers = [this](minphp::Engine& caller) -> Result<minphp::Value> {
    Result<minphp::Value> headers = caller.array();
    std::map<std::string, std::string> joined;
    for (const auto& [name, value] : request->headers) {
      std::string& all = joined[name];
      all += all.empty() ? value : ", " + value;
      if (headers && !headers->set(name, all)) break;
    }
    return headers;
  };
  *engine.define("getallheaders(): array", request_headers);
  *engine.define("apache_request_headers(): array", request_headers);
  *engine.define("apache_response_headers(): array", [](minphp::Engine& caller) {
    return caller.eval(R"php(return (function (array $headers = []): array {
      foreach (headers_list() as $line) {
        if (count($parts = explode(':', $line, 2)) === 2) $headers[rtrim($parts[0])] = ltrim($parts[1]);
      }
      return $headers;
    })();)php");
  });
}

EnginePool::EnginePool(minphp::Options options)
    : options_(std::move(options)), cores_(std::thread::hardware_concurrency()) {
  auto first = std::make_unique<Member>(options_);
  largest_post_ = *first->engine.eval<std::int64_t>("return @ini_parse_quantity(ini_get('post_max_size'));");
  php_version_ = *first->engine.eval<std::string>("return PHP_VERSION;");
  idle_.push_back(std::move(first));
}

Result<Response> EnginePool::serve(const minphp::web::Request& request, const minphp::web::Page& page,
                                   const minphp::web::Sink& sink) {
  std::unique_ptr<Member> member = take();
  member->request = &request;
  Result<Response> response = minphp::web::serve(member->engine, request, page, sink);
  give_back(std::move(member));
  return response;
}

// A new engine must compile everything again, so a short wait for a warm one pays. It is longer once each core has
// work.
std::unique_ptr<EnginePool::Member> EnginePool::take() {
  std::unique_lock lock(mutex_);
  has_idle_.wait_for(lock, milliseconds(busy_count_ < cores_ ? 2 : 50), [this] { return !idle_.empty(); });
  ++busy_count_;
  if (idle_.empty()) {
    lock.unlock();
    return std::make_unique<Member>(options_);
  }
  std::unique_ptr<Member> member = std::move(idle_.back());
  idle_.pop_back();
  return member;
}

void EnginePool::give_back(std::unique_ptr<Member> member) {
  constexpr std::chrono::seconds longest_idle{30};
  const auto now = member->idle_since = std::chrono::steady_clock::now();
  std::vector<std::unique_ptr<Member>> unneeded;  // they are destroyed after the lock is released
  const std::scoped_lock lock(mutex_);
  --busy_count_;
  idle_.push_back(std::move(member));
  while (idle_.size() > cores_ && now - idle_.front()->idle_since > longest_idle) {
    unneeded.push_back(std::move(idle_.front()));
    idle_.erase(idle_.begin());
  }
  has_idle_.notify_one();
}

}  // namespace cli::web_server
