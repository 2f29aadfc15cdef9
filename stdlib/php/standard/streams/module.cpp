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
constexpr std::array<const Builtins*, 7> parts{&stream_including_builtins,
                                               &stream_opening_builtins,
                                               &stream_transfer_builtins,
                                               &stream_option_builtins,
                                               &stream_select_builtins,
                                               &stream_context_builtins,
                                               &csv_builtins};
}  // namespace

extern constexpr Module streams_module{"standard", parts};

}  // namespace minphp
