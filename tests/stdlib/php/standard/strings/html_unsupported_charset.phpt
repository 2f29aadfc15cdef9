--TEST--
An encoding that only PHP has is refused, not misread
--FILE--
<?php
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
refused(fn() => htmlspecialchars('a', ENT_QUOTES, 'SJIS'));
--EXPECT--
ValueError: htmlspecialchars(): Argument #3 ($encoding) must be UTF-8, ISO-8859-1, ISO-8859-15 or Windows-1252, "SJIS" is not supported
