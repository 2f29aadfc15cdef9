--TEST--
compact() and extract() before and after a function needs its variables by name
--FILE--
<?php
set_error_handler(function ($level, $message) { echo $message, "\n"; });
function gather($a, &$b, ...$rest) {
    static $kept = 3;
    $gone = 1;
    unset($gone);
    echo json_encode(compact('a', ['b', 'rest'], 'kept', 'gone', 'never')), "\n";
    echo extract(['a' => 5, 'b' => 6, 'gone' => 7]), $a, $gone, ' ';
    echo extract(['a' => 0, 'fresh' => 8], EXTR_SKIP), ' ';
    echo json_encode(compact('a', 'fresh')), "\n";
    return function () use ($a) { return compact('a'); };
}
$b = 2;
echo json_encode(gather(1, $b, 9)()), $b, "\n";
--EXPECT--
compact(): Undefined variable $gone
compact(): Undefined variable $never
{"a":1,"b":2,"rest":[9],"kept":3}
357 1 {"a":5,"fresh":8}
{"a":5}6
