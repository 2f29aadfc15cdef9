#include "stdlib/php/standard/user_streams/user_stream.h"

#include <sys/file.h>
#include <sys/stat.h>

#include "stdlib/io/layered_stream.h"
#include "stdlib/io/script_handler.h"

namespace minphp::user_streams {
namespace {

bool is_bool(const Value& value) { return value.is_true() || value.type() == Type::False; }

class UserStream final : public LayeredStream {
 public:
  UserStream(Vm& vm, ObjectRef handler, std::string_view open_mode)
      : LayeredStream(vm, label, open_mode),
        handler_(std::move(handler)),
        class_name_(vm.heap, handler_->klass().display_name()) {
    wrapper_data = handler_;
    is_seekable = is_reentrant_ = true;
  }

  void find_end(Call& call) { static_cast<void>(move_to(call, 0, SEEK_CUR)); }

  std::optional<bool> truncate(std::int64_t size) override {
    const Value done = ask("stream_truncate", {size});
    if (done.is_undefined()) return vm_.failed() ? std::optional(false) : std::nullopt;
    if (!is_bool(done)) warn("stream_truncate value must be of type bool, ", value_name(done), " given");
    return done.is_true();
  }

  bool status(struct stat& result) const override {
    return read_status(vm_, const_cast<UserStream*>(this)->require("stream_stat"), result);
  }

  bool lock(Call& /*call*/, int operation) override {
    const int kind = (operation & LOCK_SH) != 0 ? 1 : (operation & LOCK_EX) != 0 ? 2 : 3;
    const bool is_locked = require("stream_lock", {kind | ((operation & LOCK_NB) != 0 ? 4 : 0)}).is_true();
    errno = 0;
    return is_locked;
  }

  bool supports_lock(Call& /*call*/) override { return ask("stream_lock", {0}).type() != Type::False; }

  std::optional<bool> set_option(Call& /*call*/, StreamOption option, std::int64_t first,
                                 std::optional<std::int64_t> second) override {
    const Value done =
        require("stream_set_option", {static_cast<int>(option), first, second ? Value(*second) : Value(nullptr)});
    return !done.is_undefined() && to_bool(vm_, done);
  }

  Ref<Stream> underlying(Call& call, bool is_for_select) override {
    constexpr int for_select = 3;
    const bool is_quiet = call.frame().function->name == "stream_isatty";
    const Value kind = is_for_select ? for_select : 0;
    const Value given = is_quiet ? ask("stream_cast", {kind}) : require("stream_cast", {kind});
    if (given.is_undefined() || !to_bool(vm_, given)) return nullptr;
    const Ref<Stream> inner(as_stream(given));
    if (inner && inner.get() != this) {
      Ref<Stream> innermost = vm_.stack_guard.overflows() ? nullptr : inner->underlying(call, is_for_select);
      if (!innermost && !is_quiet && !call.failed()) {
        call.warning("Cannot represent a stream of type ", inner->transport_name, " as a ",
                     is_for_select ? "select()able descriptor" : "File Descriptor");
      }
      return innermost;
    }
    warn("stream_cast must ", inner ? "not return itself" : "return a stream resource");
    return nullptr;
  }

 private:
  Value ask(std::string_view method, std::initializer_list<Value> arguments = {}) {
    const KeptOpen kept(*this);
    return handler_ ? call_if_present(vm_, *handler_, method, arguments) : Value();
  }

  Value require(std::string_view method, std::initializer_list<Value> arguments = {}) {
    Value result = ask(method, arguments);
    if (result.is_undefined()) warn(method, " is not implemented!");
    return result;
  }

  template <typename... Pieces>
  void warn(const Pieces&... message) {
    if (!vm_.failed()) running_call(vm_).warning(class_name_, "::", message...);
  }

  String pull(Call& call, std::size_t wanted) override {
    const std::size_t most = chunk_size == 1 ? wanted : chunk_size;
    const Value given = ask("stream_read", {most});
    if (given.is_undefined() || given.type() == Type::False) return {};
    String bytes = to_string(vm_, given);
    if (bytes.size() > most) {
      warn("stream_read - read ", bytes.size() - most, " bytes more data than requested (", bytes.size(), " read, ",
           most, " max) - excess data will be lost");
      bytes = call.string(bytes.view().substr(0, most));
    }
    if (call.failed()) return {};
    const Value has_ended = ask("stream_eof");
    if (has_ended.is_undefined()) warn("stream_eof is not implemented! Assuming EOF");
    if (has_ended.is_undefined() || to_bool(vm_, has_ended)) at_end_ = true;
    return bytes;
  }

  bool peer_has_left() override {
    const Value has_ended = ask("stream_eof");
    if (is_bool(has_ended)) return has_ended.is_true();
    if (has_ended.is_undefined()) {
      warn("stream_eof is not implemented! Assuming EOF");
    } else {
      warn("stream_eof value must be of type bool, ", value_name(has_ended), " given");
    }
    return true;
  }

  void will_read_all(Call& /*call*/) override { require("stream_stat"); }

  std::optional<std::size_t> push(Call& call, std::string_view bytes) override {
    bytes = bytes.substr(0, chunk_size);
    const Value given = require("stream_write", {call.string(bytes)});
    const std::int64_t taken = given.is_undefined() || given.type() == Type::False ? -1 : to_int(vm_, given);
    if (taken < 0) return std::nullopt;
    const auto count = static_cast<std::size_t>(taken);
    if (count > bytes.size()) {
      warn("stream_write wrote ", count - bytes.size(), " bytes more data than requested (", count, " written, ",
           bytes.size(), " max)");
    }
    return std::min(count, bytes.size());
  }

  bool move_to(Call& call, std::int64_t offset, int whence) override {
    const Value has_moved = ask("stream_seek", {offset, whence});
    if (has_moved.is_undefined()) is_seekable = call.failed();
    if (has_moved.is_undefined() || !to_bool(vm_, has_moved)) return false;
    const Value place = require("stream_tell");
    if (place.is_int()) position_ = place.as_int();
    return place.is_int();
  }

  bool flush_transport(Call& /*call*/) override {
    const Value done = ask("stream_flush");
    return !done.is_undefined() && to_bool(vm_, done);
  }

  void finish(Call& /*call*/) override {
    ask("stream_close");
    handler_ = nullptr;
  }

  ObjectRef handler_;
  String class_name_;
};

class UserFolder final : public FolderStream {
 public:
  UserFolder(Vm& vm, ObjectRef handler) : FolderStream(vm), handler_(std::move(handler)) {
    transport_name = "user-space-dir";
    mode = String(vm.heap, "rb");
    wrapper_data = handler_;
    require_finalizing();
  }

 private:
  String read_name(Call& call) override {
    const KeptOpen kept(*this);
    const Value name = call_required(call, *handler_, "dir_readdir");
    return name.is_undefined() || is_bool(name) ? String() : to_string(vm_, name);
  }

  void restart(Call& /*call*/) override {
    const KeptOpen kept(*this);
    if (handler_) call_if_present(vm_, *handler_, "dir_rewinddir");
  }

  int closed() override {
    call_if_present(vm_, *std::exchange(handler_, nullptr), "dir_closedir");
    return 0;
  }

  ObjectRef handler_;
};

}  // namespace

Value call_required(Call& call, Object& handler, std::string_view method, std::initializer_list<Value> arguments) {
  const ObjectRef held(&handler);
  Value result = call_if_present(call.vm(), handler, method, arguments);
  if (result.is_undefined() && !call.failed()) {
    call.warning(handler.klass().display_name(), "::", method, " is not implemented!");
  }
  return result;
}

bool read_status(Vm& vm, const Value& given, struct stat& result) {
  if (!given.is_array()) return false;
  result = {};
  const auto read = [&]<typename Field>(std::string_view name, Field& field) {
    if (const Value* value = given.as_array()->find_text(name)) field = static_cast<Field>(to_int(vm, *value));
  };
  read("dev", result.st_dev);
  read("ino", result.st_ino);
  read("mode", result.st_mode);
  read("nlink", result.st_nlink);
  read("uid", result.st_uid);
  read("gid", result.st_gid);
  read("rdev", result.st_rdev);
  read("size", result.st_size);
  read("atime", result.st_atim.tv_sec);
  read("mtime", result.st_mtim.tv_sec);
  read("ctime", result.st_ctim.tv_sec);
  read("blksize", result.st_blksize);
  read("blocks", result.st_blocks);
  return !vm.failed();
}

Ref<Stream> make_stream(Call& call, ObjectRef handler, std::string_view mode) {
  Ref<UserStream> stream = make_resource<UserStream>(call.vm(), std::move(handler), mode);
  if (mode.find('a') != std::string_view::npos) stream->find_end(call);
  return stream;
}

Ref<FolderStream> make_folder(Vm& vm, ObjectRef handler) { return make_resource<UserFolder>(vm, std::move(handler)); }

}  // namespace minphp::user_streams
