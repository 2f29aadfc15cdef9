--TEST--
patterns leave the cache one at a time, and a match leaves no working memory behind
--INI--
memory_limit=4M
--FILE--
<?php
$start = memory_get_usage();
$found = 0;
$least = PHP_INT_MAX;
for ($i = 0; $i < 1500; $i++) {
    $found += preg_match('/^' . str_repeat('(a|b)', 20) . "|$i$/", "x$i");
    if ($i >= 500) $least = min($least, memory_get_usage() - $start);
}
var_dump($found, $least > 1 << 20);

ini_set('pcre.jit', '0');
$before = memory_get_usage();
var_dump(preg_match('/^(?:(a)|b)*$/', str_repeat('a', 2000), $groups), $groups[1], memory_get_usage() - $before < 100000);

ini_set('pcre.jit', '1');
preg_match('/' . str_repeat('(', 50) . '.*' . str_repeat(')', 50) . './', str_repeat('a', 500000), $groups);
--EXPECTF--
int(1500)
bool(true)
int(1)
string(1) "a"
bool(true)

Fatal error: Allowed memory size of 4194304 bytes exhausted (tried to allocate 24999950 bytes) in %s on line %d
