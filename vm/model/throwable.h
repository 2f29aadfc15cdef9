// Where an Exception or an Error keeps its properties.
#pragma once

#include "vm/model/object.h"

namespace minphp {

// The slots that Exception and Error share.
enum class ThrowableSlot : std::uint8_t { Message, Text, Code, File, Line, Trace, Previous };

inline Value& slot_of(Object& throwable, ThrowableSlot slot) {
  return throwable.slot(static_cast<std::size_t>(slot)).dereferenced();
}

// Puts `previous` at the end of the chain, unless that would make a loop.
void chain_previous(Object& throwable, ObjectRef previous);

}  // namespace minphp
