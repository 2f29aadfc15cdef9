--TEST--
The cache of paths keeps to realpath_cache_size
--INI--
realpath_cache_size=8K
--FILE--
<?php
for ($i = 0; $i < 300; $i++) touch("file$i");
$largest = $right = 0;
for ($i = 0; $i < 300; $i++) {
    $right += realpath("file$i") === getcwd() . "/file$i";
    $largest = max($largest, realpath_cache_size());
}
var_dump($right, $largest > 4096, $largest <= 8192);
--EXPECT--
int(300)
bool(true)
bool(true)
