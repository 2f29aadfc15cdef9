--TEST--
Top-level code sees what a call has done to a global
--FILE--
<?php
function meddle($i) {
    global $number;
    if ($i === 1500) $number = "$number";
    if ($i === 1600) $GLOBALS['number'] = 0.5;
}
$number = 0;
for ($i = 0; $i < 2000; $i++) { $number++; meddle($i); $number += 2; }
var_dump($number);
--EXPECT--
float(1199.5)
