--TEST--
extract follows its policy, and compact takes nested names
--FILE--
<?php
function run(int $flags) {
    $a = 'old';
    $source = ['a' => 1, 'b' => 2, 3, 'no name' => 4];
    echo extract($source, $flags, 'p'), ' ';
    $b = 'changed';
    echo json_encode([@compact('a', ['p_a', ['p_0']]), $source['b']]), "\n";
}
foreach ([EXTR_OVERWRITE, EXTR_SKIP, EXTR_PREFIX_SAME, EXTR_PREFIX_INVALID, EXTR_IF_EXISTS, EXTR_REFS] as $flags) run($flags);
--EXPECT--
2 [{"a":1},2]
1 [{"a":"old"},2]
2 [{"a":"old","p_a":1},2]
3 [{"a":1,"p_0":3},2]
1 [{"a":1},2]
2 [{"a":1},"changed"]
