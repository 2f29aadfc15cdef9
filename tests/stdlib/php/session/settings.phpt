--TEST--
The settings of sessions are checked
--FILE--
<?php
ob_start();
var_dump(session_name('12'), session_name('a=b'), session_name('Shop'), session_name());
var_dump(session_module_name('none'), session_module_name('files'), ini_set('session.save_handler', 'user'));
var_dump(session_cache_limiter('public'), session_cache_limiter(), session_cache_expire(3), session_cache_expire());
var_dump(ini_set('session.serialize_handler', 'x'), ini_set('session.gc_divisor', '0'), ini_set('session.sid_length', '3'));
var_dump(session_set_cookie_params(-1), session_set_cookie_params(9, '/a', secure: true));
var_dump(session_set_cookie_params(['SameSite' => 'Lax', 'httponly' => 1, 'colour' => 1]));
echo json_encode(session_get_cookie_params()), "\n";
foreach ([fn() => session_set_cookie_params([]), fn() => session_set_cookie_params([], '/'), fn() => session_start([1]),
          fn() => session_start(['name' => []]), fn() => session_module_name('user'), fn() => session_set_save_handler('a'),
          fn() => session_set_save_handler(1, 2, 'trim'), fn() => new SessionHandler()->read('a')] as $call) {
    try {
        $call();
    } catch (Error $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}
ob_end_flush();
var_dump(session_start(), session_save_path('/'), ini_set('session.name', 'a'));
--EXPECTF--

Warning: session_name(): session.name "12" must not be numeric, empty, contain null bytes or any of the following characters "=,;.[ \t\r\n\013\014" in %s on line 3

Warning: session_name(): session.name "a=b" must not be numeric, empty, contain null bytes or any of the following characters "=,;.[ \t\r\n\013\014" in %s on line 3
string(9) "PHPSESSID"
string(9) "PHPSESSID"
string(9) "PHPSESSID"
string(4) "Shop"

Warning: session_module_name(): Session handler module "none" cannot be found in %s on line 4

Warning: ini_set(): Session save handler "user" cannot be set by ini_set() in %s on line 4
bool(false)
string(5) "files"
bool(false)
string(7) "nocache"
string(6) "public"
int(180)
int(3)

Warning: ini_set(): Serialization handler "x" cannot be found in %s on line 6

Warning: ini_set(): session.gc_divisor must be greater than 0 in %s on line 6

Deprecated: ini_set(): session.sid_length INI setting is deprecated in %s on line 6

Warning: ini_set(): session.configuration "session.sid_length" must be between 22 and 256 in %s on line 6
bool(false)
bool(false)
bool(false)

Warning: session_set_cookie_params(): CookieLifetime cannot be negative in %s on line 7
bool(false)
bool(true)

Warning: session_set_cookie_params(): Argument #1 ($lifetime_or_options) contains an unrecognized key "colour" in %s on line 8
bool(true)
{"lifetime":9,"path":"\/a","domain":"","secure":true,"partitioned":false,"httponly":true,"samesite":"Lax"}
ValueError: session_set_cookie_params(): Argument #1 ($lifetime_or_options) must contain at least 1 valid key
ValueError: session_set_cookie_params(): Argument #2 ($path) must be null when argument #1 ($lifetime_or_options) is an array
ValueError: session_start(): Argument #1 ($options) must be of type array with keys as string
TypeError: session_start(): Option "name" must be of type string|int|bool, array given
ValueError: session_module_name(): Argument #1 ($module) cannot be "user"
TypeError: session_set_save_handler(): Argument #1 ($open) must be of type SessionHandlerInterface, string given

Deprecated: session_set_save_handler(): Providing individual callbacks instead of an object implementing SessionHandlerInterface is deprecated in %s on line 12
ArgumentCountError: session_set_save_handler() expects at least 6 arguments, 3 given
Error: Session is not active

Warning: session_start(): Session cannot be started after headers have already been sent (sent from %s on line 19) in %s on line 20

Warning: session_save_path(): Session save path cannot be changed after headers have already been sent (sent from %s on line 19) in %s on line 20

Warning: ini_set(): Session ini settings cannot be changed after headers have already been sent (sent from %s on line 19) in %s on line 20
bool(false)
bool(false)
bool(false)
