--TEST--
A handler for an undefined variable may free or move the array that is being written
--FILE--
<?php
$writes = [
    function (&$a) { $a[0][$key] = 1; },
    function (&$a) { $a[0][1] = $value; },
    function (&$a) { $a[0][] = $value; },
    function (&$a) { $a[0][0] .= $value; },
    function (&$a) { $a[0][$key][1] = 1; },
    function (&$a) { unset($a[0][$key]); },
];
foreach ([false, true] as $grows) {
    set_error_handler(function (int $level) use (&$a, $grows) {
        if ($level !== E_WARNING) return;
        if (!$grows) $a = 'gone';
        for ($i = 0; $grows && $i < 100; $i++) $a[] = $i;
    });
    foreach ($writes as $write) {
        $a = [[str_repeat('x', 2)]];
        $write($a);
        echo json_encode($grows ? $a[0] : $a), "\n";
    }
}
--EXPECT--
"gone"
"gone"
"gone"
"gone"
"gone"
"gone"
{"0":"xx","":1}
["xx",null]
["xx",null]
["xx"]
{"0":"xx","":{"1":1}}
["xx"]
