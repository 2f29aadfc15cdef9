--TEST--
A handler sees chunks and phases, and one that fails is disabled
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
ob_start(fn($text, $phase) => "<$phase:$text>", 4);
echo 'ab'; echo 'cd'; echo 'e';
ob_flush();
ob_end_flush();
ob_start(fn() => false);
echo "\nkept";
ob_flush();
echo ' ', ob_get_status()['flags'] & PHP_OUTPUT_HANDLER_DISABLED, "\n";
ob_end_clean();
ob_start(fn() => throw new Exception('thrown'));
echo "unchanged\n";
attempt(fn() => ob_end_flush());
ob_start(null, 0, PHP_OUTPUT_HANDLER_CLEANABLE);
var_dump(ob_end_clean());
--EXPECTF--
<1:abcd><4:e><8:>
kept 8192
unchanged
Exception: thrown

Notice: ob_end_clean(): Failed to discard buffer of default output handler (0) in %s on line 16
bool(false)
