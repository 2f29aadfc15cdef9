// The work of embedding_data.cpp through Lua's C API, for Lua 5.4 or LuaJIT. What comes out is put where the C++
// containers put it: a block from malloc for each vector, long string and node of a map. No tree or table is built.
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#include "embedding_timer.h"

enum { most_keys = 500, vector_bytes = 24, string_bytes = 32 };

// A kind of data. `size` is its number of bytes or elements; `read` takes it from the top of the stack.
struct Kind {
  void (*write)(lua_State* lua, int size);
  void (*read)(lua_State* lua);
};

struct Product {
  lua_Integer id;
  char name[16];
  double price;
  int in_stock;
};

static char player_names[most_keys][16];

static int length_of_top(lua_State* lua) {
#if LUA_VERSION_NUM >= 502
  return (int)lua_rawlen(lua, -1);
#else
  return (int)lua_objlen(lua, -1);
#endif
}

static void discard(void* block) {
  KEEP(block);
  free(block);
}

// Each element of `list` starts with a pointer to a block.
static void discard_all(char* list, size_t element_bytes, int count) {
  for (int each = 0; each < count; ++each) discard(*(void**)(list + (each * element_bytes)));
  free(list);
}

// Lua would only look up a text that it already has, so each is new.
static void write_text(lua_State* lua, int size) {
  static union {
    long count;
    char bytes[8192];
  } text;
  ++text.count;
  lua_pushlstring(lua, text.bytes, size);
}

static void* copy_text(lua_State* lua) {
  size_t size = 0;
  const char* text = luaL_checklstring(lua, -1, &size);
  return memcpy(malloc(size + 1), text, size + 1);
}

static void write_list(lua_State* lua, int size, void (*write_element)(lua_State*, int), int element_size) {
  lua_createtable(lua, size, 0);
  for (int position = 1; position <= size; ++position) {
    write_element(lua, element_size);
    lua_rawseti(lua, -2, position);
  }
}

// Gives each element in turn to `read_element`, with its place in a new block.
static inline void* copy_list(lua_State* lua, size_t element_bytes, void (*read_element)(lua_State*, void*)) {
  const int size = length_of_top(lua);
  char* const block = malloc(size * element_bytes);
  for (int position = 1; position <= size; ++position) {
    lua_rawgeti(lua, -1, position);
    read_element(lua, block + ((position - 1) * element_bytes));
    lua_pop(lua, 1);
  }
  return block;
}

static void write_float(lua_State* lua, int unused) { lua_pushnumber(lua, 0.25); }
static void place_float(lua_State* lua, void* place) { *(double*)place = luaL_checknumber(lua, -1); }
static void write_floats(lua_State* lua, int size) { write_list(lua, size, write_float, 0); }
static void place_floats(lua_State* lua, void* place) { *(void**)place = copy_list(lua, sizeof(double), place_float); }
static void read_floats(lua_State* lua) { discard(copy_list(lua, sizeof(double), place_float)); }

static void write_grid(lua_State* lua, int size) { write_list(lua, size, write_floats, size); }
static void read_grid(lua_State* lua) {
  discard_all(copy_list(lua, vector_bytes, place_floats), vector_bytes, length_of_top(lua));
}

static void read_text(lua_State* lua) { discard(copy_text(lua)); }
static void place_text(lua_State* lua, void* place) { *(void**)place = copy_text(lua); }
static void write_texts(lua_State* lua, int size) { write_list(lua, size, write_text, 24); }
static void read_texts(lua_State* lua) {
  discard_all(copy_list(lua, string_bytes, place_text), string_bytes, length_of_top(lua));
}

static void write_scores(lua_State* lua, int size) {
  lua_createtable(lua, 0, size);
  for (int player = 0; player < size; ++player) {
    lua_pushinteger(lua, player);
    lua_setfield(lua, -2, player_names[player]);
  }
}

static void read_scores(lua_State* lua) {
  struct Score {
    char name[48];
    lua_Integer points;
  }* scores[most_keys];
  int count = 0;
  lua_pushnil(lua);
  while (lua_next(lua, -2) != 0) {
    struct Score* const score = scores[count++] = malloc(sizeof *score);
    score->points = luaL_checkinteger(lua, -1);
    lua_pop(lua, 1);
    strcpy(score->name, lua_tostring(lua, -1));
  }
  while (count > 0) discard(scores[--count]);
}

static void write_product(lua_State* lua, int unused) {
  lua_createtable(lua, 0, 4);
  lua_pushinteger(lua, 7);
  lua_setfield(lua, -2, "id");
  lua_pushstring(lua, "a kettle");
  lua_setfield(lua, -2, "name");
  lua_pushnumber(lua, 19.5);
  lua_setfield(lua, -2, "price");
  lua_pushboolean(lua, 1);
  lua_setfield(lua, -2, "in_stock");
}

static void place_product(lua_State* lua, void* place) {
  struct Product* const product = place;
  lua_getfield(lua, -1, "id");
  lua_getfield(lua, -2, "name");
  lua_getfield(lua, -3, "price");
  lua_getfield(lua, -4, "in_stock");
  product->id = luaL_checkinteger(lua, -4);
  strcpy(product->name, luaL_checkstring(lua, -3));
  product->price = luaL_checknumber(lua, -2);
  product->in_stock = lua_toboolean(lua, -1);
  lua_pop(lua, 4);
}

static void read_product(lua_State* lua) {
  struct Product product;
  place_product(lua, &product);
  KEEP(&product);
}
static void write_products(lua_State* lua, int size) { write_list(lua, size, write_product, 0); }
static void read_products(lua_State* lua) { discard(copy_list(lua, sizeof(struct Product), place_product)); }

// Where the script's results lie on the stack.
enum { accept_at = 1, kept_at, totals_at, naturals_at, timer_at };

// A protected call, since minphp's calls give errors back too.
static void call(lua_State* lua, int arguments) {
  if (lua_pcall(lua, arguments, 1, 0) != 0) lua_error(lua);
}

static void cross(lua_State* lua, const char* name, struct Kind kind, int size) {
  char row[40];
  kind.write(lua, size);
  lua_setglobal(lua, "kept");
  sprintf(row, "%s_in", name);
  REPORT_TIME(row, lua_pushvalue(lua, accept_at); kind.write(lua, size); call(lua, 1); lua_pop(lua, 1));
  sprintf(row, "%s_out", name);
  REPORT_TIME(row, lua_pushvalue(lua, kept_at); call(lua, 0); kind.read(lua); lua_pop(lua, 1));
}

static void resume(lua_State* coroutine, int arguments) {
#if LUA_VERSION_NUM >= 504
  int yielded = 0;
  const int status = lua_resume(coroutine, NULL, arguments, &yielded);
#else
  const int status = lua_resume(coroutine, arguments);
#endif
  if (status != LUA_YIELD) abort();
  KEEP(lua_tointeger(coroutine, -1));
  lua_pop(coroutine, 1);
}

int main(void) {
  for (int player = 0; player < most_keys; ++player) sprintf(player_names[player], "player%d", player);
  lua_State* const lua = luaL_newstate();
  luaL_openlibs(lua);
  const char* const script =
      "local yield, Timer = coroutine.yield, {}\n"
      "function Timer:tick(seconds) self.left = self.left - seconds end\n"
      "return function(data) return true end, function() return kept end,\n"
      "  coroutine.create(function() local total = 0; while true do total = total + yield(total) end end),\n"
      "  coroutine.create(function() for n = 1, math.huge do yield(n) end end),\n"
      "  setmetatable({left = 0.0}, {__index = Timer})";
  if (luaL_dostring(lua, script) != 0) lua_error(lua);

  const struct Kind text = {write_text, read_text};
  const struct Kind floats = {write_floats, read_floats};
  const struct Kind scores = {write_scores, read_scores};
  cross(lua, "text_60", text, 60);
  cross(lua, "text_8k", text, 8192);
  cross(lua, "floats_6", floats, 6);
  cross(lua, "floats_5000", floats, 5000);
  cross(lua, "grid_30x30", (struct Kind){write_grid, read_grid}, 30);
  cross(lua, "texts_100", (struct Kind){write_texts, read_texts}, 100);
  cross(lua, "sorted_map_10", scores, 10);
  cross(lua, "hash_map_500", scores, most_keys);
  cross(lua, "record", (struct Kind){write_product, read_product}, 0);
  cross(lua, "records_200", (struct Kind){write_products, read_products}, 200);

  lua_State* const totals = lua_tothread(lua, totals_at);
  REPORT_TIME("generator_send", lua_pushinteger(totals, 2); resume(totals, 1));
  lua_State* const naturals = lua_tothread(lua, naturals_at);
  REPORT_TIME("generator_item", resume(naturals, 0));
  REPORT_TIME("method_by_name", lua_getfield(lua, timer_at, "tick"); lua_pushvalue(lua, timer_at);
              lua_pushnumber(lua, 0.016); call(lua, 2); lua_pop(lua, 1));
  return 0;
}
