--TEST--
RegexIterator matches, splits and replaces
--FILE--
<?php
foreach (range(RegexIterator::MATCH, RegexIterator::REPLACE) as $mode) {
    $filter = new RegexIterator(new ArrayIterator(['a1b2', 'none']), '/\d/', $mode);
    $filter->replacement = '#';
    echo json_encode(iterator_to_array($filter)), "\n";
}
--EXPECT--
["a1b2"]
[["1"]]
[[["1","2"]]]
[["a","b",""]]
["a#b#"]
