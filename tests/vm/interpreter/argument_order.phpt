--TEST--
The callee is found first, and each argument is read in its turn
--FILE--
<?php
function pair($a, $b) { return "$a,$b"; }
function check() {
    for ($i = 0; $i < 500; $i++) {
        $a = 1;
        $results = [pair($a, $a++), $a + $a++, pair($a++, $a)];
    }
    return $results;
}
echo json_encode(check()), "\n";
try { nope(print 'never'); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
["1,1",5,"3,4"]
Call to undefined function nope()
