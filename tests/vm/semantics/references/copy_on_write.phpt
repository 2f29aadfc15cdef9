--TEST--
Copies of an array part at a write, but share its references
--FILE--
<?php
function run() {
    $shared = 0;
    $original = ['list' => [1, 2], 'shared' => &$shared];
    for ($i = 0; $i < 1000; $i++) {
        $copy = $original;
        $copy['list'][] = $i;
        $copy['shared']++;
    }
    return [$original, $copy];
}
echo json_encode(run()), "\n";
--EXPECT--
[{"list":[1,2],"shared":1000},{"list":[1,2,999],"shared":1000}]
