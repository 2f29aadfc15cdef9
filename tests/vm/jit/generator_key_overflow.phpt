--TEST--
A generator's automatic key wraps round after PHP_INT_MAX
--FILE--
<?php
function keyed(int $first) { yield $first => 0; for ($i = 0; $i < 1000; $i++) yield $i; }
function last_keys(int $first): array {
    $before = $last = null;
    foreach (keyed($first) as $key => $value) [$before, $last] = [$last, $key];
    return [$before, $last];
}
foreach ([0, 0, PHP_INT_MAX - 1000, PHP_INT_MAX - 999, PHP_INT_MAX] as $first) echo json_encode(last_keys($first)), "\n";
--EXPECT--
[999,1000]
[999,1000]
[9223372036854775806,9223372036854775807]
[9223372036854775807,-9223372036854775808]
[-9223372036854774810,-9223372036854774809]
