// Running transfers on the event loop
//
// curl_easy_perform() would hold the thread. So every transfer belongs to a Driver, which is one of libcurl's multi
// handles: that of a CurlMultiHandle, or one that a CurlHandle keeps for curl_exec(). run() does what can be done
// without waiting. libcurl says meanwhile which sockets it needs, and wait() parks the coroutine until one is ready.
//
// A script's callbacks run inside libcurl, and may do anything there, even give way to other coroutines. While a Run
// lives the driver therefore stays, and no handle can join or leave it.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "stdlib/php/curl/library.h"
#include "vm/sdk/scheduling.h"

namespace minphp::curl {

class Easy;

class Driver {
 public:
  // A call into libcurl that may lead to callbacks.
  class Run {
   public:
    explicit Run(Driver& driver);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    // An exception ends its own transfer, but the others go on. So it is put aside until the run is over.
    void put_exception_aside();
    [[nodiscard]] bool is_current() const { return &coroutine_ == &driver_.vm_.coroutine(); }

    std::vector<Easy*> with_log;  // those that have lines to deliver

   private:
    Driver& driver_;
    ObjectRef owner_;
    Coroutine& coroutine_;
    PendingFailure exception_;
  };

  // `owner` is the object whose state has the driver.
  Driver(Vm& vm, Object& owner);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  [[nodiscard]] CURLM* handle() const { return handle_; }
  // Null unless libcurl is running for it.
  [[nodiscard]] Run* current_run() const { return run_; }

  CURLMcode add(Easy& easy);
  CURLMcode remove(Easy& easy);
  // For a handle that libcurl has added itself, or is about to.
  void enrol(Easy& easy);
  // As remove(), without the checks.
  void release(Easy& easy);

  CURLMcode run(int& unfinished);
  // Until libcurl has something to do, or for so long. False if the wait was cancelled or has failed.
  bool wait(double seconds);
  [[nodiscard]] bool has_sockets() const { return !sockets_.empty(); }
  [[nodiscard]] int count_ready_sockets() const;
  // Follows PHP code, which may have changed where a path leads.
  void check_files() const;

 private:
  static int note_socket(CURL* easy, curl_socket_t socket, int need, void* driver, void* own);

  Vm& vm_;
  Object& owner_;
  CURLM* handle_;
  Run* run_ = nullptr;
  std::unordered_set<Easy*> members_;
  std::vector<Easy*> newcomers_;          // the members that have not run yet
  std::unordered_map<int, int> sockets_;  // each with its CURL_POLL_ value
  WaitList waiters_;
};

}  // namespace minphp::curl
