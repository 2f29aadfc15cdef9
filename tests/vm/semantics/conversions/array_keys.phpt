--TEST--
Keys are normalised, and a list turns into a hash in a hot loop
--FILE--
<?php
function fill(array $keys) {
    $table = [];
    foreach ($keys as $key) $table[$key] = ($table[$key] ?? 0) + 1;
    $table[] = 'next';
    return $table;
}
echo json_encode(array_slice(fill([...range(0, 999), '999', '0999', -5, true, 2000]), 998, preserve_keys: true)), "\n";
--EXPECT--
{"998":1,"999":2,"0999":1,"-5":1,"2000":1,"2001":"next"}
