--TEST--
A script's own handler is called in PHP's order, and last at shutdown
--FILE--
<?php
ob_start();
mkdir($folder = sys_get_temp_dir() . '/sessions-' . getmypid());
session_save_path($folder);
ini_set('session.gc_probability', '0');

class Logged extends SessionHandler implements SessionUpdateTimestampHandlerInterface
{
    private int $count = 0;
    function open($path, $name): bool { echo "open $name\n"; return parent::open($path, $name); }
    function close(): bool { echo "close\n"; return parent::close(); }
    function read($id): string|false { echo "read $id\n"; return parent::read($id); }
    function write($id, $data): bool { echo "write $id $data\n"; return parent::write($id, $data); }
    function destroy($id): bool { echo "destroy $id\n"; return parent::destroy($id); }
    function gc($seconds): int|false { echo "gc $seconds\n"; return parent::gc($seconds); }
    function create_sid(): string { return 'id' . strlen(parent::create_sid()) . ++$this->count; }
    function validateId($id): bool { echo "validate $id\n"; return $id === 'id321'; }
    function updateTimestamp($id, $data): bool { echo "touch $id\n"; return false; }
}

session_set_save_handler(new Logged);
session_id('chosen');
session_start(['use_strict_mode' => 1]);
$_SESSION['n'] = 1;
session_write_close();
session_start();
session_write_close();
session_start();
var_dump(session_module_name(), session_gc(), session_regenerate_id(true), session_destroy());
rmdir($folder);

$yes = fn() => true;
session_set_save_handler(fn() => 'yes', $yes, $yes, $yes, $yes, $yes);
try {
    session_start();
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
session_set_save_handler($yes, $yes, fn() => 'n|i:5;', fn($id, $data) => (bool) print "write $data\n", $yes, $yes);
session_start();
session_register_shutdown();
++$_SESSION['n'];
--EXPECTF--
open PHPSESSID
validate chosen
read id321
write id321 n|i:1;
close
open PHPSESSID
validate id321
read id321
touch id321

Warning: session_write_close(): Failed to write session data using user defined save handler. (session.save_path: %s, handler: Logged::updateTimestamp) in %s on line 27
close
open PHPSESSID
validate id321
read id321
gc 1440
destroy id321
close
open PHPSESSID
validate id322
read id322
destroy id322
close
string(4) "user"
int(0)
bool(true)
bool(true)

Deprecated: session_set_save_handler(): Providing individual callbacks instead of an object implementing SessionHandlerInterface is deprecated in %s on line 33
Session callback must have a return value of type bool, string returned

Deprecated: session_set_save_handler(): Providing individual callbacks instead of an object implementing SessionHandlerInterface is deprecated in %s on line 39
write n|i:6;
