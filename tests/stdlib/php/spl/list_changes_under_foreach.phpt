--TEST--
foreach follows a list that changes under it
--FILE--
<?php
foreach ([1, 4] as $removed) {
    $list = new SplDoublyLinkedList;
    foreach (range(0, 5) as $number) $list->push($number);
    foreach ($list as $number) {
        echo $number;
        if ($number === 2) unset($list[$removed]);
        if ($number === 3) $list->push(9);
    }
    echo "\n";
}
$list->setIteratorMode(SplDoublyLinkedList::IT_MODE_DELETE);
foreach ($list as $index => $number) echo "$index=$number ";
echo count($list), "\n";
--EXPECT--
0123459
012359
0=0 0=1 0=2 0=3 0=5 0=9 0
