// Where sessions are kept between requests: in files, or by the script's own handler. Any method may warn, and so run
// PHP code. Each takes its strings by value, since that code may end the session that they belong to.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "stdlib/io/owned_descriptor.h"
#include "vm/sdk/builtin.h"

namespace minphp::session {

inline constexpr std::size_t longest_id = 256;

// As the settings describe one. Null on failure.
String random_id(Vm& vm);
// Letters, digits, commas and hyphens.
bool is_valid_id(std::string_view id);

class Store {
 public:
  [[nodiscard]] virtual bool is_open() const = 0;
  virtual bool open(Vm& vm, String path, String name) = 0;
  virtual bool close(Vm& vm) = 0;
  // Empty for a new session, and null on failure.
  virtual String read(Vm& vm, String id) = 0;
  virtual bool write(Vm& vm, String id, String data) = 0;
  // In place of write(), for data that has not changed.
  virtual bool touch(Vm& vm, String id, String data) = 0;
  virtual bool destroy(Vm& vm, String id) = 0;
  // Removes the sessions that have lain idle for longer, and gives their number. Negative on failure.
  virtual std::int64_t collect(Vm& vm, std::int64_t most_seconds) = 0;
  // Null on failure.
  virtual String create_id(Vm& vm) = 0;
  // Nothing if the store cannot tell.
  virtual std::optional<bool> has(Vm& vm, String id) = 0;

 protected:
  ~Store() = default;
};

// One file for each session, named sess_ID. It is locked from the first read until the close, as PHP locks it.
class FileStore final : public Store {
 public:
  [[nodiscard]] bool is_open() const override { return !folder_.empty(); }
  bool open(Vm& vm, String path, String name) override;
  bool close(Vm& vm) override;
  String read(Vm& vm, String id) override;
  bool write(Vm& vm, String id, String data) override;
  bool touch(Vm& vm, String id, String data) override;
  bool destroy(Vm& vm, String id) override;
  std::int64_t collect(Vm& vm, std::int64_t most_seconds) override;
  String create_id(Vm& vm) override;
  std::optional<bool> has(Vm& vm, String id) override;

 private:
  // Empty if the id cannot name a file.
  [[nodiscard]] std::string path_of(std::string_view id) const;
  // Nothing, with errno set, if the script may not write there.
  std::optional<std::string> granted(Vm& vm, std::string_view path, bool follow_last = false) const;
  // Opens and locks the session's file, unless it is the one in hand.
  bool take(Vm& vm, const String& id);

  std::string folder_;
  bool is_hosts_choice_ = false;  // then open_basedir does not apply
  std::size_t depth_ = 0;         // of the folders that are named after the id's first letters
  mode_t mode_ = 0;
  OwnedDescriptor file_;
  String id_of_file_;
  std::size_t size_of_file_ = 0;  // at most
};

// What session_set_save_handler() was given.
struct UserHandler final : PlainState<UserHandler> {
  struct Functions {
    Callable open;
    Callable close;
    Callable read;
    Callable write;
    Callable destroy;
    Callable collect;
    Callable create_id;  // these three may be empty
    Callable validate_id;
    Callable touch;
    std::string class_name;  // if they are the methods of an object
  };

  Functions functions;
};

class UserStore final : public Store {
 public:
  [[nodiscard]] bool is_open() const override { return is_open_; }
  bool open(Vm& vm, String path, String name) override;
  bool close(Vm& vm) override;
  String read(Vm& vm, String id) override;
  bool write(Vm& vm, String id, String data) override;
  bool touch(Vm& vm, String id, String data) override;
  bool destroy(Vm& vm, String id) override;
  std::int64_t collect(Vm& vm, std::int64_t most_seconds) override;
  String create_id(Vm& vm) override;
  std::optional<bool> has(Vm& vm, String id) override;

  [[nodiscard]] bool is_running() const { return is_running_; }

 private:
  using Function = Callable UserHandler::Functions::*;

  Value call(Vm& vm, Function function, std::initializer_list<Value> arguments);
  bool ask(Vm& vm, Function function, std::initializer_list<Value> arguments);

  bool is_open_ = false;
  bool is_running_ = false;
};

}  // namespace minphp::session
