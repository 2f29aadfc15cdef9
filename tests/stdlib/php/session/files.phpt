--TEST--
Sessions are kept in files, in each of PHP's formats
--FILE--
<?php
ob_start();
mkdir($folder = sys_get_temp_dir() . '/sessions-' . getmypid());
session_save_path($folder);
ini_set('session.gc_probability', '0');
foreach (['php', 'php_binary', 'php_serialize'] as $format) {
    session_id('oak');
    session_start(['serialize_handler' => $format]);
    $_SESSION = ['a' => 1, 'o' => new stdClass, 7 => 'x'];
    $_SESSION['b'] = &$_SESSION['a'];
    $_SESSION['p'] = $_SESSION['o'];
    session_commit();
    echo addcslashes(file_get_contents("$folder/sess_oak"), "\0..\37"), "\n";
    session_start();
    $_SESSION['a'] = 2;
    var_dump($_SESSION['b'], $_SESSION['o'] === $_SESSION['p'], session_reset(), $_SESSION['b']);
    session_destroy();
}

session_id('ash');
session_start(['serialize_handler' => 'php']);
var_dump(session_decode('n|i:1;'), session_encode(), session_regenerate_id(), file_get_contents("$folder/sess_ash"));
touch("$folder/sess_ash", 1);
var_dump(session_gc(), session_unset(), $_SESSION, session_start(), session_name('other'), session_id('x'));
var_dump(session_decode('n|i:'), session_status(), session_abort(), session_write_close(), glob("$folder/*"));

session_id('../x');
var_dump(session_start());
session_id('chosen');
var_dump(session_start(['use_strict_mode' => true, 'read_and_close' => true]), strlen(session_id()), session_status());
var_dump(strlen(session_create_id('a-')), session_create_id('a b'));
array_map(unlink(...), glob("$folder/*"));
rmdir($folder);
var_dump(session_start());
--EXPECTF--

Warning: session_commit(): Skipping numeric key 7 in %s on line 12
a|i:1;o|O:8:"stdClass":0:{}b|R:1;p|r:2;
int(2)
bool(true)
bool(true)
int(1)

Warning: session_commit(): Skipping numeric key 7 in %s on line 12
\001ai:1;\001oO:8:"stdClass":0:{}\001bR:1;\001pr:2;
int(2)
bool(true)
bool(true)
int(1)
a:5:{s:1:"a";i:1;s:1:"o";O:8:"stdClass":0:{}i:7;s:1:"x";s:1:"b";R:2;s:1:"p";r:3;}
int(2)
bool(true)
bool(true)
int(1)
bool(true)
string(6) "n|i:1;"
bool(true)
string(6) "n|i:1;"

Notice: session_start(): Ignoring session_start() because a session is already active (started from %s on line 21) in %s on line 24

Warning: session_name(): Session name cannot be changed when a session is active (started from %s on line 21) in %s on line 24

Warning: session_id(): Session ID cannot be changed when a session is active (started from %s on line 21) in %s on line 24
int(1)
bool(true)
array(0) {
}
bool(true)
bool(false)
bool(false)

Warning: session_decode(): Failed to decode session object. Session has been destroyed in %s on line 25
bool(false)
int(1)
bool(false)
bool(false)
array(0) {
}

Warning: session_start(): Session ID is too long or contains illegal characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed in %s on line 28

Warning: session_start(): Failed to read session data: files (path: %s) in %s on line 28
bool(false)
bool(true)
int(32)
int(1)

Warning: session_create_id(): Prefix cannot contain special characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed in %s on line 31
int(34)
bool(false)

Warning: session_start(): open(%s/sess_%s, O_RDWR) failed: No such file or directory (2) in %s on line 34

Warning: session_start(): Failed to read session data: files (path: %s) in %s on line 34
bool(false)
