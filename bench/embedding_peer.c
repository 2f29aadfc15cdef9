// The work of embedding_cost.cpp through Lua's C API, for Lua 5.4 or LuaJIT.
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <time.h>

enum { engine_count = 5000, call_count = 5000000 };

static double nanoseconds_each(clock_t start, int count) {
  return (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / count;
}

static lua_State* engine_after(const char* code) {
  lua_State* lua = luaL_newstate();
  luaL_openlibs(lua);
  if (luaL_dostring(lua, code) != 0) lua_error(lua);
  return lua;
}

static int host_add(lua_State* lua) {
  const lua_Integer left = luaL_checkinteger(lua, 1);
  lua_pushinteger(lua, left + luaL_checkinteger(lua, 2));
  return 1;
}

// A protected call, since minphp's calls give errors back too.
static lua_Integer call(lua_State* lua, int function, lua_Integer first, lua_Integer second) {
  lua_pushvalue(lua, function);
  lua_pushinteger(lua, first);
  lua_pushinteger(lua, second);
  const lua_Integer result = lua_pcall(lua, 2, 1, 0) == 0 ? lua_tointeger(lua, -1) : 0;
  lua_pop(lua, 1);
  return result;
}

int main(void) {
  clock_t start = clock();
  for (int round = 0; round < engine_count; ++round) lua_close(engine_after("return 1 + 1"));
  printf("create_eval_destroy %.0f ns\n", nanoseconds_each(start, engine_count));

  lua_State* lua = engine_after(
      "return function(a, b) return a + b end,"
      "function(n, step) local sum = 0; for _ = 1, n do sum = host_add(sum, step) end; return sum end");
  printf("engine_heap %d bytes\n", 1024 * lua_gc(lua, LUA_GCCOUNT, 0));
  const int spin = lua_gettop(lua);
  lua_register(lua, "host_add", host_add);

  lua_Integer sum = 0;
  start = clock();
  for (int each = 0; each < call_count; ++each) sum = call(lua, spin - 1, sum, 1);
  printf("host_calls_script %.1f ns\n", nanoseconds_each(start, call_count));

  start = clock();
  sum -= call(lua, spin, call_count, 1);
  printf("script_calls_host %.1f ns\n", nanoseconds_each(start, call_count));
  return sum != 0;
}
