--TEST--
groups by number and by name, with offsets and nulls
--FILE--
<?php
foreach ([0, PREG_OFFSET_CAPTURE, PREG_UNMATCHED_AS_NULL] as $flags) {
    preg_match('/(a)(x)?(?<last>c)(y)?/', 'zac', $groups, $flags);
    echo json_encode($groups), "\n";
}
foreach ([PREG_PATTERN_ORDER, PREG_SET_ORDER] as $order) {
    echo preg_match_all('/(\w)(\d)?/', 'a1 b', $groups, $order), json_encode($groups), "\n";
}
echo json_encode([preg_grep('/^\d/', ['1', 'a', 2]), preg_quote("a.b#/\0", '/')]);
--EXPECT--
{"0":"ac","1":"a","2":"","last":"c","3":"c"}
{"0":["ac",1],"1":["a",1],"2":["",-1],"last":["c",2],"3":["c",2]}
{"0":"ac","1":"a","2":null,"last":"c","3":"c","4":null}
2[["a1","b"],["a","b"],["1",""]]
2[["a1","a","1"],["b","b"]]
[{"0":"1","2":2},"a\\.b\\#\\\/\\000"]
