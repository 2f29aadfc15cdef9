// Streams: opening, reading and writing them, and waiting for them.
#include <array>

#include "stdlib/io/opening.h"
#include "stdlib/support/appending_offer.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/resources.h"

namespace minphp {

extern const SourceOpeners stream_including_builtins;
extern const Builtins stream_opening_builtins;
extern const Builtins stream_transfer_builtins;
extern const Builtins stream_option_builtins;
extern const Builtins stream_select_builtins;
extern const Builtins stream_context_builtins;
extern const Builtins csv_builtins;

namespace {

bool append_to_file(Call& call, std::string_view path, std::string_view bytes) {
  const Ref<Stream> file = open_stream(call, path, "a");
  if (!file) return false;
  const bool written = file->write(call, bytes) == bytes.size();
  file->close();
  return written;
}

constexpr AppendingOffer appending{{}, append_to_file};

// The engine looks for the first and the last in those places.
constexpr std::array<const Builtins*, 8> parts{&stream_including_builtins,
                                               &stream_opening_builtins,
                                               &stream_transfer_builtins,
                                               &stream_option_builtins,
                                               &stream_select_builtins,
                                               &stream_context_builtins,
                                               &csv_builtins,
                                               &appending};

}  // namespace

extern constexpr Module streams_module{"standard", parts};

}  // namespace minphp
