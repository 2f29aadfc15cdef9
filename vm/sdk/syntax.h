// For a module that reads PHP source itself, or that the compiler calls.
#pragma once

#include "grammar/characters.h"
#include "grammar/lexer.h"
#include "grammar/parse.h"
#include "grammar/token_table.h"
#include "lang/compiler/attribute_targets.h"
#include "lang/compiler/race_hooks.h"
