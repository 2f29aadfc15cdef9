// Wrappers
//
// A wrapper is PHP's word for a kind of file that has names: what the scheme of a URL stands for. Every built-in that
// takes a file's name asks locate() for the wrapper, and then calls one of its methods. A wrapper checks the host's
// grants in its own way. The built-ins serve local files themselves, so for those see Location::is_file().
//
// A module offers a wrapper, and is loaded when a script first uses the scheme, in three steps:
//
//   struct Gzip final : Wrapper { constexpr Gzip() : Wrapper("ZLIB") {}  Ref<Stream> open(...) const override; };
//   constexpr Gzip gzip;
//   constexpr std::array wrappers{WrapperOffer{"compress.zlib", &gzip}};
//   constexpr StreamOffers offers{{.functions = functions}, wrappers};   // the first of the module's parts
//
// and a row that names the module in offers.cpp. Its streams usually derive from LayeredStream.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stdlib/io/folder_stream.h"
#include "stdlib/io/offers.h"
#include "stdlib/io/stream.h"

namespace minphp {

struct OpenOptions {
  Ref<Resource> context;  // a StreamContext, or null
  bool uses_include_path = false;
  bool is_for_include = false;
  bool is_quiet = false;  // a failure gets no warning
};

// One try at opening a stream or a folder.
struct Opening {
  std::string_view url;  // with its scheme, unless that is file://
  std::string_view mode;
  const OpenOptions& options;
  std::string problem = {};      // a wrapper that fails says why, in the words after "Failed to open stream: "
  std::string opened_path = {};  // the one name by which include_once is to know the file, if that is not the URL
};

// The bits of url_stat's flags.
namespace status_flag {
inline constexpr int of_link = 1;
inline constexpr int quiet = 2;
inline constexpr int uncached = 4;
}  // namespace status_flag

// The STREAM_META_ constants.
enum class Metadata : std::uint8_t { Times = 1, OwnerName, Owner, GroupName, Group, Permissions };

// What a wrapper leaves out fails, with PHP's warning. Any method may wait and may run PHP code.
class Wrapper {
 public:
  // `label` is the "wrapper_type" of its streams. allow_url_fopen and allow_url_include govern one that `is_remote`.
  explicit constexpr Wrapper(std::string_view label, bool is_remote = false) : label(label), is_remote(is_remote) {}

  // The caller fills in the stream's wrapper_name and uri.
  virtual Ref<Stream> open(Call& call, Opening& opening) const;
  virtual Ref<FolderStream> open_folder(Call& call, Opening& opening) const;
  virtual bool status(Call& call, std::string_view url, int flags, const Ref<Resource>& context,
                      struct stat& result) const;
  virtual bool unlink(Call& call, std::string_view url, const Ref<Resource>& context) const;
  // If so, rename() is called only with two of its own URLs.
  [[nodiscard]] virtual bool can_rename() const { return false; }
  virtual bool rename(Call& call, std::string_view from, std::string_view to, const Ref<Resource>& context) const;
  virtual bool make_folder(Call& call, std::string_view url, std::int64_t permissions, bool is_recursive,
                           const Ref<Resource>& context) const;
  virtual bool remove_folder(Call& call, std::string_view url, const Ref<Resource>& context) const;
  // For touch, chmod, chown and chgrp. Nothing if the wrapper has no such thing.
  virtual std::optional<bool> change_metadata(Call& call, std::string_view url, Metadata kind,
                                              const Value& value) const;

  std::string_view label;
  bool is_remote;

 protected:
  ~Wrapper() = default;
};

// The wrappers that every engine has.
const Wrapper& file_wrapper();
const Wrapper& php_wrapper();
const Wrapper& data_wrapper();

struct Location {
  // Whether it is a local file's, which the built-in reaches through local_files.h.
  [[nodiscard]] bool is_file() const { return wrapper == &file_wrapper(); }

  const Wrapper* wrapper = nullptr;  // null if the URL is refused
  std::string_view path;             // the URL, without the scheme if that is file://
  std::shared_ptr<const Wrapper> hold = {};
};

// Warns of a scheme that it does not know, and then takes the whole as a file's name, as PHP does. It warns of a
// refusal too, unless `is_quiet`.
Location locate(Call& call, std::string_view url, bool is_quiet = true, bool is_for_include = false);

// As stat() or lstat(), through any wrapper, without the cache.
bool status_of_url(Call& call, std::string_view url, int flags, const Ref<Resource>& context, struct stat& result);

// What a script has registered and unregistered. Reach it by vm.state<ChangedWrappers>().
struct ChangedWrappers final : PlainState<ChangedWrappers> {
  struct Change {
    std::string scheme;
    std::shared_ptr<const Wrapper> wrapper;  // null if the scheme has none now
  };
  std::vector<Change> changes;
  // Gives the wrapper that serves a relative name in place of file://, or null. Phar::interceptFileFuncs() sets it.
  const Wrapper* (*claim_relative_name)(Call& call, std::string_view name) = nullptr;
  int running_includes = 0;  // of local user wrappers, which must not get round allow_url_include
};

// The engine's own wrapper for exactly this scheme, whatever the script has done with it. Or null.
const Wrapper* builtin_wrapper(Vm& vm, std::string_view scheme);
// As stream_get_wrappers. It loads no module.
std::vector<std::string> wrapper_schemes(Vm& vm);

}  // namespace minphp
