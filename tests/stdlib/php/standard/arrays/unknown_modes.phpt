--TEST--
A mode that has no constant means what it does in PHP
--FILE--
<?php
foreach ([0, ARRAY_FILTER_USE_BOTH, ARRAY_FILTER_USE_KEY, 3, -1] as $mode) {
    array_filter(['k' => 'v'], function (...$given) { echo implode(',', $given), "\n"; }, $mode);
}
echo count(get_html_translation_table(2)), "\n";
--EXPECT--
v
v,k
k
v
v
253
