// The classes, interfaces and settings that the language itself needs. Every engine's modules include this one.
#pragma once

#include "vm/model/tables.h"

namespace minphp {

extern const Module language_module;

}  // namespace minphp
