--TEST--
Keys and passwords stay out of stack traces
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
foreach ([fn() => hash_hmac('none', 'data', 'secret'), fn() => password_hash('secret', 'none')] as $call) {
    try { $call(); } catch (ValueError $error) { show(array_map('get_debug_type', $error->getTrace()[0]['args'])); }
}
--EXPECT--
[["string","string","SensitiveParameterValue"]]
[["SensitiveParameterValue","string"]]
