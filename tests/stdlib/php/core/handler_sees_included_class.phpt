--TEST--
a handler that hears of a deprecation in a file can use the file's class
--FILE--
<?php
$path = tempnam(sys_get_temp_dir(), 'class');
file_put_contents($path, '<?php class Logger { static function log(string $text = null) { echo "logged\n"; } }');
set_error_handler(fn($level, $message) => Logger::log($message));
include $path;
unlink($path);
--EXPECT--
logged
