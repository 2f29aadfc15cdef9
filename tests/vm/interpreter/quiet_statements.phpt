--TEST--
What PHP does not evaluate or compile raises nothing
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
$undefined;
var_dump(false && strlen(string: 'a', 'b'));
eval('?><?php declare(strict_types=1); echo "declared\n";');
attempt(fn() => eval('declare(encoding=[]);'));
eval('if (false) `true`;');
--EXPECTF--
bool(false)
declared
CompileError: Encoding must be a literal

Deprecated: The backtick (`) operator is deprecated, use shell_exec() instead in %s(7) : eval()'d code on line 1
